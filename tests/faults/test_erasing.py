import shutil
import sqlite3
from contextlib import closing

import av
import numpy as np
import pytest

from castviewer import CastviewerError, Session
from castviewer.common.folders import cache_folder
from castviewer.people.cache import cached


def traces(project, tracks):
    """Pieces of each crop and descriptor of the tracks' faces, short enough to lie in one page of the file."""
    faces = [face.id for track in tracks for face in track.faces if track.covers(face.time)]
    with closing(sqlite3.connect(project)) as database:
        query = "SELECT jpeg, embedding, outfit FROM crops JOIN descriptions USING (face) WHERE face = ?"
        blobs = [blob for face in faces for blob in database.execute(query, [face]).fetchone() if blob]
    pieces = [blob[at : at + 48] for blob in blobs for at in (len(blob) // 2, len(blob) - 48)]
    return [piece for piece in pieces if len(set(piece)) > 24 and piece in project.read_bytes()]


def on_disk(project, pieces):
    files = [path for folder in (project.parent, cache_folder()) for path in folder.rglob("*") if path.is_file()]
    content = b"".join(path.read_bytes() for path in files)
    return [piece for piece in pieces if piece in content]


def test_an_erased_person_leaves_nothing_and_the_others_stay(demo_project):
    with Session(demo_project) as session:
        gone = session.cast.people[0]
        split_off = session.edit.move([session.cast.tracks_at(1, 4.0)[0].id])
        other = session.cast.person(split_off)
        session.edit.set_cast_list("SECRET NAME ... Spy\nKept Name ... Host")
        session.edit.rename(gone.id, "First Alias")
        session.edit.rename(other.id, "Kept Name")
        session.edit.rename(gone.id, "Secret Name")
        session.edit.describe(gone.id, notes="Secret notes")
        session.edit.keep_apart(gone.id, other.id)
        session.edit.rename(gone.id, "Undone Alias")
        session.edit.undo()
        texts = [b"Secret Name", b"SECRET NAME", b"First Alias", b"Secret notes", b"Undone Alias", b"Cached descriptor"]
        cached(session.project, "test", 1, lambda: {"rows": np.frombuffer(texts[-1], np.uint8)})
        secrets = [*traces(demo_project, gone.tracks), *texts]
        assert len(secrets) > 20 and on_disk(demo_project, secrets) == secrets

        session.erase.person(gone.id)

        assert on_disk(demo_project, secrets) == []
    with Session(demo_project) as session:
        kept = session.cast.person(other.id)
        assert (kept.name, kept.role, kept.screen_time) == ("Kept Name", "Host", other.screen_time)
        assert not session.cast.tracks.keys() & {track.id for track in gone.tracks}
        assert session.edit.redo() is None
        assert session.edit.undo() == f"Rename {other.name} to Kept Name"


def test_the_other_half_of_a_cut_track_survives(demo_project):
    with Session(demo_project) as session:
        owner = session.cast.people[0]
        whole = max(owner.tracks, key=lambda track: track.duration)
        middle = (whole.start + whole.end) / 2
        second = session.edit.cut_track(whole.id, middle)
        newcomer = session.edit.move([second])
        secrets = traces(demo_project, session.cast.person(newcomer).tracks)
        session.erase.person(newcomer)
        assert secrets and on_disk(demo_project, secrets) == []
        left = session.regroup().person(owner.id)
        assert left.screen_time == pytest.approx(owner.screen_time - (whole.end - middle))
        assert all(session.crop(face.id) for track in left.tracks for face in track.faces)


def test_an_erased_film_takes_only_its_own(demo_project, demo_film, tmp_path_factory):
    twin = tmp_path_factory.mktemp("films") / "Secret Film.mkv"
    with av.open(demo_film) as source, av.open(twin, "w") as copy:
        stream = copy.add_stream_from_template(source.streams.video[0])
        for packet in source.demux(video=0):
            if packet.size and packet.dts * packet.time_base < 2.5:
                packet.stream = stream
                copy.mux(packet)
    with Session(demo_project) as session:
        before = {person.id: person.screen_time for person in session.cast.people}
        session.edit.rename(lead := session.cast.people[0].id, "In Both")
        film = session.add_film(twin)
        guest = [track.id for track in session.analyze().tracks.values() if track.film == film]
        session.edit.rename(session.edit.move(guest), "Secret Guest")
        session.edit.set_aside(guest)  # the name now lives only in the history
        session.edit.leave_out(film, 0, 0.5)
        session.erase.film(film)
        assert on_disk(demo_project, [b"Secret Film", b"Secret Guest", b"In Both"]) == [b"In Both"]
        assert {person.id: person.screen_time for person in session.regroup().people} == before
        assert session.cast.person(lead).name == "In Both" and not session.cast.verdicts.left_out
        assert twin.exists()
        with pytest.raises(CastviewerError, match="no film with the id"):
            session.erase.film(film)


def test_the_cache_from_before_a_project_was_moved_goes_too(demo_project):
    with Session(demo_project) as session:
        cached(session.project, "test", 1, lambda: {"rows": np.ones(3)})
    with Session(shutil.move(demo_project, demo_project.with_name("moved.cast"))) as session:
        session.erase.film(1)
        assert not session.cast.films and not session.cast.tracks
    assert not list(cache_folder().rglob("*.npz"))
