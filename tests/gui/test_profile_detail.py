import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtWidgets import QComboBox


def test_the_matrix_follows_the_method_tried_and_a_pair_shows_its_regions(user):
    user.window.page.show_workspace("Distances")
    view = user.window.page.workspace("Distances")
    chart = view.panes[0].chart
    switch = next(box for box in view.findChildren(QComboBox) if box.accessibleName() == "Method")
    for method in ("pa", "kpa", "cp"):
        switch.setCurrentIndex(switch.findData(method))
        switch.activated.emit(switch.currentIndex())
        user.wait(lambda method=method: chart.picture and chart.picture.measured.measure == method)
        user.settle()
    user.settle().click(chart.plane.viewport(), chart.plane.box.mapViewToScene(QPointF(6.5, 1.5)).toPoint())
    user.wait(lambda: view.pair.detail)
    detail = view.pair.detail
    assert detail.pair.why.distance == pytest.approx(view.pair.pair.distance, 1e-3)
    regions = detail.accessibleDescription().split(", ")
    assert ["dropped" in text for text in regions] == [place == detail.pair.why.dropped for place in range(5)]
    before = detail.grab().toImage()
    user.click(detail, QPoint(20, 80))
    assert detail.region == 2
    assert detail.grab().toImage() != before
