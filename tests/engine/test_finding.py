import shutil

import pytest
from PIL import Image
from skimage import data, io

from castviewer import CastviewerError, Job
from castviewer.engine.finding import ROUGH, SeveralFacesError

pytest_plugins = ["tests.photos"]


def test_a_photo_finds_its_person_without_a_model(session, demo_photos):
    collins, hopper = session.cast.people
    job = Job()
    matches = session.find.person([demo_photos / "Grace_Hopper" / "1.png"], job)
    assert [(match.person, match.is_alike) for match in matches] == [(hopper, True), (collins, False)]
    assert job.notices == [ROUGH]


def test_several_faces_need_a_choice(session, demo_photos):
    with pytest.raises(SeveralFacesError) as raised:
        session.find.person([demo_photos / "both.png"])
    assert [session.find.person([face])[0].person for face in raised.value.faces] == list(session.cast.people)


def test_strangers_are_like_nobody_with_an_embedder_even_in_a_cast_of_one(session, demo_photos, shared):
    collins, hopper = session.analyze(shared / "models").people
    for _ in range(2):
        best = session.find.person([demo_photos / "Eileen Collins" / "1.png"])[0]
        assert (best.person.id, best.is_alike) == (collins.id, True)
        assert not session.find.person([shared / "stills" / "lfw" / "s01" / "01.jpg"])[0].is_alike
        session.edit.set_aside(track.id for track in hopper.tracks)


def test_a_folder_suggests_names_that_wait_to_be_confirmed(session, demo_photos, tmp_path):
    folder = shutil.copytree(demo_photos, tmp_path / "names")
    (folder / "Grace_Hopper" / "broken.jpg").write_text("no")
    job = Job()
    suggestions = session.find.names(folder, job)
    assert "broken.jpg" in job.notices[0]
    assert not session.cast.history.done
    session.find.confirm(suggestions)
    assert [person.name for person in session.cast.people] == ["Eileen Collins", "Grace Hopper"]


def test_a_name_that_the_user_gave_is_left_alone(session, demo_photos):
    session.edit.rename(session.cast.people[0].id, "The astronaut")
    assert [suggestion.name for suggestion in session.find.names(demo_photos)] == ["Grace Hopper"]


def test_what_cannot_be_searched_for_is_refused(session, tmp_path):
    io.imsave(tmp_path / "bricks.png", data.brick())
    with pytest.raises(CastviewerError, match=r"No face was found in bricks\.png"):
        session.find.person([tmp_path / "bricks.png"])
    with pytest.raises(CastviewerError, match="from 1 to 10 photos"):
        session.find.person([])
    with pytest.raises(CastviewerError, match="a subfolder for each name"):
        session.find.names(tmp_path)


def test_a_phones_photos_suggest_names_and_camera_raw_is_named(session, demo_photos, tmp_path):
    (folder := tmp_path / "names" / "Grace").mkdir(parents=True)
    (folder / "IMG_2.DNG").write_bytes(b"II*\0")
    with pytest.raises(CastviewerError, match=r"IMG_2\.DNG\. Convert them to JPEG"):
        session.find.names(folder.parent)
    Image.open(demo_photos / "Grace_Hopper" / "1.png").save(folder / "IMG_1.HEIC", quality=90)
    (folder / "IMG_1.DNG").write_bytes(b"II*\0")  # its copy is read
    (suggestion,) = session.find.names(folder.parent, job := Job())
    assert (suggestion.name, suggestion.match.person) == ("Grace", session.cast.people[1])
    assert "1, such as IMG_2.DNG" in job.notices[0]


def test_the_folders_of_unnamed_people_in_an_export_of_crops_are_no_names(session, demo_photos, tmp_path):
    folder = shutil.copytree(demo_photos, tmp_path / "names")
    (folder / "Grace_Hopper").rename(folder / "Person 55")
    assert [suggestion.name for suggestion in session.find.names(folder, possible=True)] == ["Eileen Collins"]
