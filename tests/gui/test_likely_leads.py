import threading

import castviewer
from castviewer.engine import leads, scan
from castviewer.gui.cast.likely_leads import LikelyLeads


def test_they_show_before_the_scan_reaches_them_and_change_nothing(launch, fresh_film, demo_project, monkeypatch):
    may_scan, scan_chunk = threading.Event(), scan.scan_chunk
    monkeypatch.setattr(leads, "LEAST_FILM_SECONDS", 0)
    monkeypatch.setattr(scan, "scan_chunk", lambda *arguments: may_scan.wait() and scan_chunk(*arguments))
    try:
        user = launch().open(fresh_film)
        user.wait(user.cast_view.findChild(LikelyLeads).isVisible)
        _, second = user.document.analysis.leads
        assert not user.document.cast.tracks
        user.click_button("Likely lead 2")
        assert user.document.playhead.time == second.time > 0
    finally:
        may_scan.set()
    cast = user.settle().document.cast
    assert not user.cast_view.findChild(LikelyLeads).isVisible()
    assert cast.people[1].id in [cast.owner(track.id) for track in cast.tracks_at(1, second.time)]
    with castviewer.open(demo_project) as plain:
        assert [(each.screen_time, [track.id for track in each.tracks]) for each in cast.people] == [
            (each.screen_time, [track.id for track in each.tracks]) for each in plain.cast.people
        ]
