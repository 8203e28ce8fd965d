import bisect
import itertools

import numpy as np
import pytest
from scipy.special import expit

import castviewer
from benchmarks import accuracy, films, fitting, footage
from castviewer.common.boxes import Box
from castviewer.faces.embedder import unit
from castviewer.faces.found import FoundChunk, FoundFace, FoundTrack
from castviewer.faces.outfit import outfit
from castviewer.people.auto import AUTO
from castviewer.people.auto.adaptation import mean_face, without_setting
from castviewer.people.auto.scenes import scene_links
from castviewer.people.evidence import Evidence

MODELS = ("yunet-made-up", "onnx-made-up")
LOOKS = unit(np.random.default_rng(1).normal(size=(40, 128)))
SIDE_OF_0, BACK_OF_1 = 37, 39


def resembling(look, like, cosine):
    """The looks, with one turned towards another."""
    looks, own = LOOKS.copy(), unit(LOOKS[look] - LOOKS[look] @ LOOKS[like] * LOOKS[like])
    looks[look] = cosine * LOOKS[like] + (1 - cosine**2) ** 0.5 * own
    return looks


for each in ((SIDE_OF_0, 0, 0.85), (BACK_OF_1, 1, 0.2)):
    LOOKS[:] = resembling(*each)
TWO_LEADS = np.isin(np.arange(40), (0, 3))
CLOTHES = np.random.default_rng(2).integers(20, 240, (40, 3, 1, 3)).repeat([9, 13, 18], axis=1).repeat(24, axis=2)


def sighting(look, clothes=None, quality=0.8, score=0.92, size=1):
    """`look` None is a face that tells nothing."""
    return look, look if clothes is None else clothes, quality, score, size


@pytest.fixture
def grouped(demo_film, tmp_path):
    """Stages shots, each a list of sightings, and gives each one's person. Those after `first_film` are in another."""
    numbers, other_film = itertools.count(), tmp_path / "Other.mp4"
    other_film.write_bytes(demo_film.read_bytes() + b"\0\0\0\x08free")

    def group(shots, people=None, confidence=False, uncut=False, looks=LOOKS, links=False, first_film=99):
        random, length, tracks = np.random.default_rng(0), 20 / len(shots), []
        for number, shot in enumerate(shots):
            for place, (look, clothes, quality, score, size) in enumerate(shot):
                box, times = (
                    Box(0.05 + 0.3 * place, 0.3, 0.15 * size, 0.25 * size),
                    (number + np.array([0, 0.4, 0.8])) * length,
                )
                faces = [FoundFace(time, box, quality, b"") for time in times]
                for face in faces:
                    face.embedding = unit((0 if look is None else looks[look]) + random.normal(0, 0.07, 128))
                    face.outfit = outfit((CLOTHES[clothes] + random.integers(0, 12, (40, 24, 3))).astype(np.uint8))
                boxes = np.array([(time, *box) for time in times])
                tracks.append(FoundTrack(number * length, (number + 1) * length, score, boxes, faces))
        with castviewer.Session(tmp_path / f"{next(numbers)}.cast", create=True) as session:
            cuts = [] if uncut else [n * length for n in range(1, len(shots))]
            for path, its_tracks in ((demo_film, tracks[:first_film]), (other_film, tracks[first_film:])):
                if its_tracks:
                    session.project.start_scan(film := session.add_film(path), *MODELS)
                    session.project.add_chunk(film, MODELS, FoundChunk(0, 20, cuts, its_tracks))
            session.choose_method("auto", people)
            cast = session.regroup()
            if links:
                source, target, odds = scene_links(Evidence(session.project, cast, list(cast.tracks.values())))
                return dict(zip(zip(source, target, strict=True), odds, strict=True))
        if confidence:
            return [cast.confidence(track) for track in sorted(cast.tracks)]
        return [person.id if (person := cast.person_of(track)) else None for track in sorted(cast.tracks)]

    return group


def partition(labels):
    return [labels.index(label) for label in labels]


@pytest.mark.parametrize("who", [[0], [0] * 9, [0, 1, 2, 0, 1, 0], list(range(8))])
def test_people_are_told_apart_though_nobody_shares_a_frame(grouped, who):
    people = grouped([[sighting(look)] for look in who])
    assert None not in people and partition(people) == partition(who)


def test_twins_in_one_frame_are_two_people(grouped):
    people = grouped([[sighting(0), sighting(0)], [sighting(1)]])
    assert len(set(people)) == 3


def test_a_mirror_does_not_split_a_lead(grouped):
    """Half of the shots show one side of the face, as does the mirror."""
    shots = [[sighting(0 if shot % 2 else SIDE_OF_0)] for shot in range(12)] + [[sighting(0), sighting(SIDE_OF_0)]]
    assert len(set(grouped(shots)[:12])) == 1


def test_a_head_in_the_foreground_is_the_other_person_of_the_scene(grouped):
    pair, head = [sighting(0), sighting(1)], sighting(BACK_OF_1, 8, quality=0.2, score=0.8)
    people = grouped([pair, pair, [sighting(0), head], pair])
    assert people[5] == people[1]


def test_a_head_that_turns_up_where_a_face_was_lost_is_surer_to_be_that_persons_if_no_cut_lies_between(grouped):
    pair, head = [sighting(0), sighting(1)], sighting(9, 8, quality=0.2)
    shots = [pair, pair, [sighting(0), head], pair]
    people = grouped(shots, uncut=True)
    assert people[5] == people[1]
    assert grouped(shots, links=True, uncut=True)[3, 5] > grouped(shots, links=True).get((3, 5), 0) + 1


def likeness_needed(grouped, shots, **options):
    """The least cosine with which the last sighting, of look 20, goes to the person of look 0, who is the first."""

    def is_placed(step):
        people = grouped(shots, looks=resembling(20, 0, step / 64), **options)
        return people[-1] == people[0]

    return bisect.bisect(range(64), False, key=is_placed) / 64


def test_a_poor_face_in_the_background_needs_more_likeness(grouped):
    pairs = [[sighting(0), sighting(1)]] * 4
    near, far = ([*pairs, [sighting(1), sighting(20, 36, quality=0.25, size=size)]] for size in (1, 0.4))
    assert likeness_needed(grouped, near) < likeness_needed(grouped, far) < 1


def test_a_doubtful_merge_leaves_all_its_tracks_unsure(grouped):
    shots = [[sighting(0)]] * 8 + [[sighting(1), sighting(2)]] * 3 + [[sighting(20, 5)]] * 3
    looks = resembling(20, 0, likeness_needed(grouped, shots))
    people, confidence = grouped(shots, looks=looks), grouped(shots, looks=looks, confidence=True)
    assert len({*people[:8], *people[-3:]}) == 1
    assert max(confidence[-3:]) + 0.1 < min(confidence[:8])


def test_a_poor_face_goes_to_whoever_is_left_once_the_people_in_frame_are_ruled_out(grouped):
    """All three are in uniform."""
    first, second, third = (sighting(look, 5) for look in range(3))
    shots = [[first, second, third]] * 4 + [[first, second, sighting(9, 5, quality=0.3)]]
    people = grouped(shots)
    assert people[-1] == people[2]


def test_a_glimpse_needs_more_likeness_in_a_film_that_has_nobody_in_common(grouped):
    first = [[sighting(0), sighting(1)]] * 4
    episode, other = ([*first, *[[sighting(company)]] * 4, [sighting(20, 5)]] for company in (1, 2))
    assert likeness_needed(grouped, episode, first_film=8) < likeness_needed(grouped, other, first_film=8) < 0.5


def test_the_near_head_in_a_shot_over_a_shoulder_makes_no_person(grouped):
    """The same head is somebody if nobody outshines it."""
    head = sighting(7, quality=0.3)
    assert grouped([[sighting(0)]] * 6 + [[sighting(0), head]] * 2)[-1] is None
    assert grouped([[sighting(0)]] * 8 + [[head]] * 2)[-1] is not None


def test_a_face_turned_away_goes_by_its_clothes(grouped):
    pair = [sighting(0), sighting(1)]
    people = grouped([pair, pair, [sighting(None, 1, quality=0.15, score=0.8)], pair])
    assert people[4] == people[1] != people[0]


def test_clear_faces_outrank_the_same_uniform(grouped):
    who = [0, 1, 2, 3] * 3
    people = grouped([[sighting(a, 9), sighting(b, 9)] for a, b in zip(who, who[1:] + who[:1], strict=True)][::3] * 2)
    assert len(set(people)) == 4


def test_clutter_is_set_aside_and_one_clear_scene_is_listed(grouped):
    people = grouped([[sighting(0)], [sighting(0), sighting(None, 7, quality=0.1, score=0.55)], [sighting(1)]])
    assert people[2] is None and None not in (people[0], people[3]) and people[0] != people[3]


def test_scraps_do_not_make_a_person_though_one_of_them_looks_clear(grouped):
    scraps = [[sighting(0), sighting(7, quality=0.45 if shot == 0 else 0.08, score=0.9)] for shot in range(5)]
    people = grouped(scraps + [[sighting(0)]] * 35)
    assert people[1:10:2] == [None] * 5


@pytest.mark.parametrize("wanted", [2, 3, 5])
def test_the_number_of_people_can_be_given(grouped, wanted):
    people = grouped([[sighting(look)] for look in [0, 0, 0, 1, 1, 1, 2, 2]], wanted)
    assert len(set(people) - {None}) == wanted


@pytest.mark.parametrize(("film", "least"), [("sitcom-a", 0.97), ("sitcom-b", 0.98)])
def test_a_real_cast_is_right_whatever_the_embedders_scale(shared, tmp_path, film, least):
    with castviewer.api.open_films([films.film_path(film)], tmp_path / "p.cast") as session:
        session.analyze(shared / "sface")
        plain = films.score(session, film)
        accuracy.squeeze_cosines(session, 0.12, 0.88)
        session.regroup()
        squeezed = films.score(session, film)
    for result in (plain, squeezed):
        assert result["cast"] >= least and result["precision"] >= 0.99 and result["stray"] <= 0.12
        assert result["listed"] == result["labelled_people"]


def test_a_lead_does_not_become_the_mean_face():
    who = [0] * 60 + [1, 2, 3, 4, 5, 6] * 3
    faces = unit(2 * LOOKS[10] + LOOKS[who] + np.random.default_rng(0).normal(0, 0.06, (len(who), 128)))
    mean = mean_face(faces, np.ones(len(who))) - mean_face(faces[60:], np.ones(18))
    assert mean @ LOOKS[0] < 0.6 * (faces.mean(axis=0) - faces[60:].mean(axis=0)) @ LOOKS[0]


def test_what_faces_in_one_frame_share_is_played_down():
    who = np.random.default_rng(0).permutation(np.arange(200) % 20)
    faces = unit(LOOKS[who] + 0.7 * np.repeat([1, -1], 100)[:, None] * LOOKS[30]).astype(np.float32)
    cleared = unit(without_setting(faces, np.arange(200).reshape(-1, 2), np.ones(200)))
    same, of_one_scene = who[:100, None] == who[100:], np.s_[:100, :100]
    assert (cleared @ cleared.T)[of_one_scene].mean() < 0.6 * (faces @ faces.T)[of_one_scene].mean()
    assert (cleared[:100] @ cleared[100:].T)[same].mean() > 0.2 + (faces[:100] @ faces[100:].T)[same].mean()


def test_two_leads_who_look_alike_and_never_meet_stay_two(grouped):
    """In a cast whose faces all resemble each other, as an embedder sees people of a kind that it knows less well."""
    who = [0, 1] * 8 + [1, 2] * 8 + [3, 1] * 8
    shots = [[sighting(look), sighting(other)] for look, other in zip(who[::2], who[1::2], strict=True)]
    assert partition(grouped(shots, looks=unit(LOOKS + 0.6 * LOOKS[30] + 0.45 * np.outer(TWO_LEADS, LOOKS[31])))) == (
        partition(who)
    )


def test_a_pair_is_explained_by_shares_that_add_up_to_its_distance(staged):
    evidence = Evidence(staged.project, staged.cast, list(staged.cast.tracks.values()))
    distances = AUTO.distances(evidence, lambda _: None)
    assert np.array_equal(distances, distances.T)
    for other in (2, 3):
        odds = sum(AUTO.explain(evidence, 0, other).values())
        assert distances[0, other] == pytest.approx(expit(-odds / 4), abs=1e-4)
    assert distances[0, 2] < 0.5 < distances[0, 3]


def test_fitting_finds_the_weights_that_made_the_answers():
    random = np.random.default_rng(0)
    cues = {"prior": np.ones(4000), "telling": random.normal(size=4000), "idle": random.normal(size=4000)}
    examples = fitting.Examples(cues, random.random(4000) < expit(3 * cues["telling"] - 1), np.ones(4000))
    lessons = {"one": examples, "lying": examples._replace(is_right=~examples.is_right)}
    weights = fitting.regression(lessons, cues, without="lying")
    assert weights == pytest.approx({"prior": -1, "telling": 3, "idle": 0}, abs=0.25)


def test_without_models_no_clutter_is_listed_and_nobody_is_mixed_up(shared, tmp_path):
    with castviewer.api.open_films([films.film_path("sitcom-b")], tmp_path / "p.cast") as session:
        session.analyze("none")
        result = films.score(session, "sitcom-b")
    assert result["listed"] == result["people"] and result["precision"] >= 0.98
    assert result["cast"] >= 0.92 and result["stray"] <= 0.1


def test_people_of_like_colouring_do_not_snowball_into_one(shared, tmp_path):
    (tmp_path / "yunet.onnx").symlink_to(shared / "models" / "face_detection_yunet_2023mar.onnx")
    with castviewer.api.open_films([films.film_path("drama")], tmp_path / "p.cast") as session:
        session.analyze(tmp_path)
        assert films.score(session, "drama")["precision"] >= 0.9


def test_somebody_seen_once_is_not_left_in_a_group_that_they_do_not_fit(shared, tmp_path):
    """Without colour, outfits look alike, and such a face joins somebody early."""
    film = footage.black_and_white("steel")
    with castviewer.api.open_films([film.path], tmp_path / "p.cast") as session:
        session.analyze(shared / "sface")
        assert films.score(session, "steel")["precision"] >= 0.99
