"""A view may paint, or its worker may run, just after what it shows has gone."""

from PySide6.QtWidgets import QApplication

from castviewer.gui.widgets.keyed_list import KeyedList, RowPainter


def test_an_erased_film_leaves_no_broken_portrait_and_no_error_about_its_subtitles(user):
    document, lead = user.document, user.document.cast.people[0]
    user.wait(lambda: document.thumbnails.portrait(lead))
    document.session.erase.film(1)
    captions, reads = user.cast_view.player.captions, []
    captions.load()  # the window still has the old cast
    captions._worker.submit(lambda: True, reads.append)
    user.settle().wait(lambda: reads)
    assert not user.window.banner.texts

    reads.clear()
    document.thumbnails.portrait(lead)
    document.thumbnails.loaded.connect(lambda: reads.append(True))
    user.wait(lambda: reads)
    assert document.thumbnails.portrait(lead) is None


def test_rows_that_cannot_be_painted_are_reported_and_crash_nothing(qtbot):
    class Failing(RowPainter):
        height = 20

        def paint_row(self, painter, option, item):
            raise ValueError(item)

    view = KeyedList("Numbers", str)
    qtbot.addWidget(view)
    Failing(view)
    view.show_items({key: key for key in range(3)}, ())
    with qtbot.captureExceptions() as raised:
        view.grab()
        QApplication.processEvents()
    assert [error.args for _, error, _ in raised] == [(0,), (1,), (2,)]
