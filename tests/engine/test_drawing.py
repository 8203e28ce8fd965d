import av
import cv2
import numpy as np
import pytest

import castviewer
from castviewer import Cancelled, CastviewerError, Job
from castviewer.common.boxes import Box
from castviewer.people.evidence import Evidence

WIDTH, HEIGHT, SIDE, RATE = 320, 180, 48, 24


def place(frame):
    """Each shot lasts 36 frames. In the third, the thing leaves on the right."""
    shot, step = divmod(frame, 36)
    return 30 + (12 if shot == 2 else 4) * step, 40 + step


def box_at(frame):
    x, y = place(frame)
    return Box(x / WIDTH, y / HEIGHT, SIDE / WIDTH, SIDE / HEIGHT)


@pytest.fixture(scope="module")
def things_film(tmp_path_factory):
    """A ring, a chequerboard and the ring again, each crossing another backdrop."""
    y, x = np.indices((SIDE, SIDE)) - SIDE / 2
    ring, board = 128 + 120 * np.cos(np.hypot(x, y) / 2.5), 255 * ((x // 16 + y // 16) % 2)
    path = tmp_path_factory.mktemp("things") / "things.mp4"
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", RATE, width=WIDTH, height=HEIGHT, options={"g": "20"})
        for frame in range(108):
            backdrop = np.random.default_rng(frame // 36).uniform(20, 230, (3, 4, 3))
            picture = cv2.resize(backdrop, (2 * WIDTH, HEIGHT))
            x, y = place(frame)
            picture[y : y + SIDE, x : x + SIDE] = (ring, board, ring)[frame // 36][..., None]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture[:, :WIDTH].astype(np.uint8), "bgr24")))
        container.mux(stream.encode())
    return path


@pytest.fixture
def things(things_film, tmp_path):
    with castviewer.Session(tmp_path / "things.cast", create=True) as session:
        session.add_film(things_film)
        session.analyze("none")
        yield session


@pytest.fixture
def missed(demo_project):
    """The demo as if the scan had missed its last face: the session, that track, and whose it was."""
    with castviewer.open(demo_project) as session:
        track = list(session.cast.tracks.values())[-1]
        person = session.cast.person_of(track.id).id
        session.project.database.write("DELETE FROM tracks WHERE id = ?", [track.id])
    with castviewer.open(demo_project) as session:
        yield session, track, person


def draw_object(session, frame):
    id = session.draw.object(1, frame / RATE, box_at(frame))
    return session.cast.track(id)


def test_an_object_is_followed_both_ways_to_the_cuts(things):
    track = draw_object(things, 55)
    assert (track.start, track.end) == pytest.approx((1.5, 3.0))
    assert min(track.box_at(frame / RATE).iou(box_at(frame)) for frame in range(36, 72)) > 0.7
    assert track.best_face.time == pytest.approx(55 / RATE)


def test_a_track_ends_where_the_object_leaves(things):
    assert 90 < draw_object(things, 75).end * RATE < 99


def test_objects_are_grouped_by_look_and_never_listed_as_people(things):
    people = [person.id for person in things.cast.people]
    ring, board, again = (draw_object(things, frame).id for frame in (10, 50, 80))
    cast = things.regroup()
    assert {tuple(track.id for track in each.tracks) for each in cast.objects} == {(ring, again), (board,)}
    assert [person.id for person in cast.people] == people
    things.edit.undo()
    assert again not in things.cast.tracks


def test_a_drawn_face_joins_its_person_and_an_object_on_it_does_not(missed):
    session, track, person = missed
    drawn = session.draw.face(1, track.best_face.time, track.best_face.box)
    thing = session.draw.object(1, track.best_face.time, track.best_face.box)
    cast = session.regroup()
    assert cast.person_of(drawn).id == person
    assert (cast.track(drawn).start, cast.track(drawn).end) == pytest.approx((track.start, track.end), abs=0.1)
    assert cast.objects == (cast.person_of(thing),)
    assert cast.objects[0].id not in {each.id for each in cast.people}


def test_a_face_can_be_drawn_where_a_box_was_called_not_a_face(missed):
    session = missed[0]
    wrong = next(iter(session.cast.tracks.values()))
    session.edit.not_a_face([wrong.id])
    drawn = session.draw.face(1, wrong.best_face.time, wrong.best_face.box)
    assert drawn in session.regroup().tracks


def test_other_models_describe_drawn_faces_again_even_if_undone(missed, shared):
    session, track, _ = missed
    drawn = session.draw.face(1, track.best_face.time, track.best_face.box)
    session.edit.undo()
    session.analyze(shared / "models", live=True)
    session.edit.redo()
    cast = session.regroup()
    assert Evidence(session.project, cast, list(cast.tracks.values())).described("embedding")[2].ndim == 2
    assert cast.person_of(drawn) is cast.person_of(next(iter(cast.tracks)))


@pytest.mark.parametrize(
    ("film", "time", "box", "message"),
    [
        (2, 1, (0.1, 0.1, 0.2, 0.2), "no film"),
        (1, 99, (0.1, 0.1, 0.2, 0.2), "time must be"),
        (1, float("nan"), (0.1, 0.1, 0.2, 0.2), "time must be"),
        (1, 1, (100, 80, 40, 40), "fractions"),
        (1, 1, (0.1, float("nan"), 0.2, 0.2), "fractions"),
        (1, 1, (0.1, 0.1, 0.001, 0.2), "at least 8 pixels"),
        (1, 1.5, (0.34, 0.25, 0.14, 0.3), "has a box already"),
    ],
)
def test_a_bad_box_is_refused_and_nothing_is_kept(missed, film, time, box, message):
    with pytest.raises(CastviewerError, match=message):
        missed[0].draw.face(film, time, box)
    assert not missed[0].cast.history.done


def test_cancelling_keeps_nothing(things):
    job = Job(lambda progress: progress.share > 0.2 and job.cancel())
    with pytest.raises(Cancelled):
        things.draw.object(1, 2.0, box_at(48), job)
    assert not things.cast.history.done


def test_a_lost_faces_name_never_goes_to_an_object_in_its_place(demo_project):
    with castviewer.open(demo_project) as session:
        person = session.cast.people[0]
        face = person.tracks[0].best_face
        thing = session.draw.object(1, face.time, face.box._replace(x=face.box.x + face.box.w / 4))
        session.edit.rename(person.id, "Eileen")
        session.project.start_scan(1, "another detector", "another embedder")
        assert thing in session.cast.tracks and session.cast.find_person(person.id) is None


def test_a_drawn_track_never_crosses_a_cut_that_the_scan_missed(tmp_path):
    shots = [range(12), range(12, 13), range(13, 25), range(25, 28), range(28, 30), range(30, 42)]
    y, x = np.indices((SIDE, SIDE)) - SIDE / 2
    with av.open(tmp_path / "quick.mp4", "w") as container:
        stream = container.add_stream("libx264", RATE, width=WIDTH, height=HEIGHT)
        for seed, frames in enumerate(shots):
            picture = cv2.resize(np.random.default_rng(seed).uniform(20, 230, (3, 4, 3)), (WIDTH, HEIGHT))
            picture[40 : 40 + SIDE, 30 : 30 + SIDE] = (128 + 120 * np.cos(np.hypot(x, y) / 2.5))[..., None]
            for _ in frames:
                container.mux(stream.encode(av.VideoFrame.from_ndarray(picture.astype(np.uint8), "bgr24")))
        container.mux(stream.encode())
    with castviewer.open(tmp_path / "quick.mp4") as session:
        session.analyze("none")
        with session.project.changing():
            session.project.database.write("UPDATE chunks SET cuts = '[]'")
            session.project.reload()
        for frames in shots:
            drawn = session.draw.object(1, frames[len(frames) // 2] / RATE, box_at(0))
            track = session.cast.track(drawn)
            assert range(round(track.start * RATE), round(track.end * RATE)) == frames
