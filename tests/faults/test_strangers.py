import json
import os
import shutil
import socketserver
import sqlite3
from contextlib import closing
from threading import Thread

import av
import pytest

import castviewer
from castviewer import CastviewerError, Session
from castviewer.project.migrations import FORMAT_VERSION
from castviewer.project.models import _chosen_in_this_run, project_models
from castviewer.video.film import fingerprint


def change(project, script):
    with closing(sqlite3.connect(project)) as database:
        database.executescript(script)


def require_refusal(project, words):
    before = project.read_bytes()
    for create in (False, True):
        with pytest.raises(CastviewerError, match=rf"Demo\.cast {words}"):
            Session(project, create)
    assert project.read_bytes() == before and list(project.parent.iterdir()) == [project]


def test_a_newer_project_is_refused_and_left_untouched(demo_project):
    change(demo_project, f"PRAGMA user_version = {FORMAT_VERSION + 1}; CREATE TABLE future (x)")
    require_refusal(demo_project, "was made by a newer castviewer")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda content: content[: len(content) // 2],
        lambda content: content[:200],
        lambda content: content[:-40_960] + bytes(20_480) + content[-20_480:],  # among the crops
        lambda content: content[:100] + bytes(len(content) - 100),
    ],
)
def test_a_damaged_file_is_refused_and_left_untouched(demo_project, spoil):
    demo_project.write_bytes(spoil(demo_project.read_bytes()))
    require_refusal(demo_project, "is damaged")


@pytest.mark.parametrize(
    "script",
    [
        "DROP TABLE crops",
        "CREATE TRIGGER wipe AFTER INSERT ON edits BEGIN DELETE FROM tracks; END",
        "DROP TABLE settings; CREATE VIEW settings AS WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x FROM n)"
        " SELECT x, x FROM n",
        "UPDATE settings SET value = '{'",
        "UPDATE tracks SET boxes = x'00'",
        "UPDATE tracks SET boxes = x''",
        "UPDATE tracks SET start = 'soon'",
        "UPDATE tracks SET film = 7",
        "DELETE FROM faces",
        "UPDATE films SET clip = '[]'",
        """INSERT INTO edits (title, decisions) VALUES ('x', '[{"kind": "os.system", "command": "id"}]')""",
    ],
)
def test_contents_that_make_no_sense_are_refused(demo_project, script):
    change(demo_project, script)
    require_refusal(demo_project, "is damaged")


@pytest.mark.parametrize("length", [7, 8])
@pytest.mark.parametrize(
    "place", ["descriptions.embedding", "descriptions.outfit", "descriptions.landmarks", "maps.levels"]
)
def test_a_description_that_is_cut_short_is_reported_as_damage(demo_project, place, length):
    table, column = place.split(".")
    first = "(SELECT min(face) FROM maps)"
    change(demo_project, f"UPDATE {table} SET {column} = substr({column}, 1, {length}) WHERE face = {first}")
    with castviewer.open(demo_project) as session, pytest.raises(CastviewerError, match="is damaged"):
        session.proposals.preview("cp")


def test_a_project_cannot_choose_the_models_that_run(demo_project, shared, tmp_path):
    planted = shutil.copytree(shared / "models", tmp_path / "planted")
    change(demo_project, f"UPDATE settings SET value = '{json.dumps(str(planted))}' WHERE name = 'models'")
    change(demo_project, "UPDATE films SET detector = 'yunet-x'; DELETE FROM chunks WHERE stop = 20")
    with Session(demo_project) as session:
        for use in (session.analyze, lambda: project_models(session.project)):
            with pytest.raises(CastviewerError, match="planted, a folder that you have not chosen"):
                use()
        session.analyze(planted)
        _chosen_in_this_run.remove(str(planted))  # as on the next day
        assert project_models(session.project).detector.name == session.analyze().films[1].detector


@pytest.fixture
def server():
    """Its address, and a list that grows with every connection."""
    visits = []

    class Visit(socketserver.BaseRequestHandler):
        def handle(self):
            visits.append(self.request.recv(999))
            self.request.sendall(b"HTTP/1.0 200 OK\r\n\r\n")

    with socketserver.TCPServer(("127.0.0.1", 0), Visit) as listening:
        (thread := Thread(target=listening.serve_forever, args=[0.01])).start()
        yield f"http://127.0.0.1:{listening.server_address[1]}/a.mp4", visits
        listening.shutdown()
        thread.join()


PLAYLISTS = {
    "list.m3u8": "#EXTM3U\n#EXT-X-TARGETDURATION:20\n#EXTINF:20,\n{}\n#EXT-X-ENDLIST\n",
    "master.m3u8": "#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=1\n{}\n",
    "list.ffconcat": "ffconcat version 1.0\nfile '{}'\n",
    "list.mpd": '<MPD profiles="urn:mpeg:dash:profile:isoff-on-demand:2011" type="static"><Period><AdaptationSet'
    ' contentType="video"><Representation id="1"><BaseURL>{}</BaseURL></Representation></AdaptationSet></Period></MPD>',
}


@pytest.mark.parametrize("name", PLAYLISTS)
def test_a_playlist_reaches_no_server_and_no_other_file(name, server, own_film):
    url, visits = server
    for target in (url, own_film.name, own_film):
        for path in (own_film.with_name(name), own_film.with_name("disguised.mp4")):
            path.write_text(PLAYLISTS[name].format(target))
            with pytest.raises(CastviewerError, match="is not a film"):
                castviewer.open(path)
    assert not visits


def test_ffmpeg_by_itself_would_follow_those_playlists(server, own_film):
    url, visits = server
    (playlist := own_film.with_name("list.m3u8")).write_text(PLAYLISTS["list.m3u8"].format(url))
    with pytest.raises(av.FFmpegError):
        av.open(playlist, options={"protocol_whitelist": "file,http,tcp"})
    (playlist := own_film.with_name("list.ffconcat")).write_text(PLAYLISTS["list.ffconcat"].format(own_film.name))
    with av.open(playlist) as container:
        assert visits and container.streams.video


def test_a_projects_film_cannot_be_a_server_a_playlist_or_a_pipe(demo_project, server, tmp_path):
    url, visits = server
    os.mkfifo(pipe := tmp_path / "pipe.mp4")
    (playlist := tmp_path / "list.m3u8").write_text(PLAYLISTS["list.m3u8"].format(url))
    for path in (url, pipe, playlist):
        change(demo_project, f"UPDATE films SET path = '{path}', relative_path = '{path}'")
        change(demo_project, f"UPDATE films SET fingerprint = '{fingerprint(playlist)}'")
        with Session(demo_project) as session, pytest.raises(CastviewerError, match=r"no longer at|not a film"):
            session.video(1)  # the player's only way to a film
    assert not visits


def test_a_name_that_is_not_unicode_is_refused_clearly(own_film):
    film = own_film.rename(own_film.with_name(os.fsdecode(b"caf\xe9.mp4")))
    with pytest.raises(CastviewerError, match="not Unicode: rename it"):
        castviewer.open(film)
