import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from castviewer.people.constraints import constrain
from castviewer.people.evidence import Evidence
from castviewer.people.methods import Groups
from tests.staging import actor, in_shot, person_playing


def constrained(session, label_of, confidence_of=lambda track: 0.8):
    """By track, its owner and its confidence."""
    tracks = list(session.cast.tracks.values())
    groups = Groups(np.array([label_of(track) for track in tracks]), np.array([confidence_of(t) for t in tracks]))
    result = constrain(groups, Evidence(session.project, session.cast, tracks))
    return dict(zip(tracks, result.owners, strict=True)), dict(zip(tracks, result.confidence, strict=True))


def rightly(track):
    return ord(actor(track))


def test_right_groups_pass_unchanged(staged):
    owners, confidence = constrained(staged, rightly)
    assert len({(actor(track), owner) for track, owner in owners.items()}) == len(set(owners.values())) == 4
    assert set(confidence.values()) == {0.8}


def test_a_shared_frame_outranks_the_number_of_people_and_the_less_sure_face_gives_way(staged):
    left, right = in_shot(staged.cast, 0, 0), in_shot(staged.cast, 0, 1)
    owners, confidence = constrained(staged, lambda _: 0, lambda track: 0.9 if track is right else 0.6)
    assert owners[left] != owners[right]
    assert len(set(owners.values())) == 2
    assert (confidence[left], confidence[right]) == (0.3, 0.9)


def test_a_forced_merge_outranks_a_shared_frame(staged):
    kept = staged.edit.merge([person_playing(staged.cast, who).id for who in "AB"], force=True)
    owners, _ = constrained(staged, rightly)
    assert {owner for track, owner in owners.items() if actor(track) in "AB"} == {kept}


def test_undecided_tracks_follow_most_of_their_groups_decided_ones(staged):
    a, c = (person_playing(staged.cast, who) for who in "AC")
    staged.edit.confirm([a.tracks[0].id, a.tracks[1].id, in_shot(staged.cast, 2, 1).id])
    stray = in_shot(staged.cast, 2, 1)
    owners, _ = constrained(staged, lambda track: rightly(a.tracks[0] if track is stray else track))
    assert {owners[track] for track in a.tracks} == {a.id}
    assert owners[stray] == c.id


def test_a_rejected_track_leaves_whatever_the_method_says(staged):
    a = person_playing(staged.cast, "A")
    staged.edit.judge(a.id, different=[a.tracks[2].id])
    owners, _ = constrained(staged, rightly)
    assert owners[a.tracks[2]] not in (a.id, None)


def test_the_user_outranks_the_method_on_who_is_an_extra(staged):
    a, b = (person_playing(staged.cast, who) for who in "AB")
    staged.edit.set_aside([a.tracks[0].id])
    staged.edit.confirm([b.tracks[0].id])
    owners, _ = constrained(staged, lambda track: -1 if actor(track) == "B" else rightly(track))
    assert (owners[a.tracks[0]], owners[b.tracks[0]], owners[b.tracks[-1]]) == (None, b.id, None)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(labels=st.lists(st.integers(0, 2), min_size=16, max_size=16))
def test_nobody_is_twice_in_a_frame(staged, labels):
    staged.edit.rename(person_playing(staged.cast, "C").id, "Cleo")
    owners, _ = constrained(staged, lambda track: labels[track.id - 1])
    assert all(owners[in_shot(staged.cast, shot, 0)] != owners[in_shot(staged.cast, shot, 1)] for shot in range(8))


def test_confirming_an_odd_track_leaves_the_others_with_their_person(staged):
    a = person_playing(staged.cast, "A")
    odd = next(track for track in a.tracks if a.portrait not in track.faces)
    staged.edit.confirm([odd.id])
    owners, _ = constrained(staged, lambda track: 0 if track is odd else rightly(track))
    assert {owners[track] for track in a.tracks} == {a.id}
