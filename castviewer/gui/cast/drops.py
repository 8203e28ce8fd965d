"""What dropping people or tracks does, and where."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtCore import QPoint, Qt

from castviewer.gui.cast.dragging import Cargo, Drop, DropTarget
from castviewer.gui.cast.fixes import Fixes
from castviewer.gui.cast.gallery_panel import GalleryPanel
from castviewer.gui.cast.people_panel import PeoplePanel
from castviewer.gui.state.document import Document
from castviewer.gui.state.selection import EXTRAS, owner
from castviewer.gui.widgets.parts import Label, Panel, column, row
from castviewer.project.editor import Editor


def accept_drops(document: Document, fixes: Fixes, people: PeoplePanel, gallery: GalleryPanel) -> None:
    def tracks(cargo: Cargo) -> list[int]:
        return [track.id for track in fixes.tracks(cargo.selection)]

    def on_person(cargo: Cargo, point: QPoint) -> Drop | None:
        target, dragged = people.list.key_at(point), cargo.selection
        if target is None or all(owner(document.cast, track) == target for track in tracks(cargo)):
            return None
        if dragged.tracks or target == EXTRAS or EXTRAS in dragged.people:
            return partial(fixes.move, tracks(cargo), target)
        return partial(fixes.merge, [target, *dragged.people])

    def on_portrait(cargo: Cargo, _point: QPoint) -> Drop | None:
        dragged = list(cargo.selection.tracks)
        return partial(fixes.choose_portrait, dragged[0], cargo.face) if len(dragged) == 1 else None

    def bin(words: str, take: Callable[[Collection[int]], None]) -> Panel:
        label = Label(words, "caption")
        label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        panel = Panel(column(label, margins=(2, 14, 2, 14)), "card")
        panel.setAccessibleName(words)
        DropTarget(panel, lambda cargo, _: partial(take, tracks(cargo)))
        return panel

    DropTarget(people.list.viewport(), on_person).hovered.connect(people.list.show_drop)
    DropTarget(gallery.portrait, on_portrait)
    new = bin("New person", partial(fixes.move, person=None))
    aside = bin("Extras", partial(fixes.move, person=EXTRAS))
    not_a_face = bin("Not a face", partial(fixes.take_away, Editor.not_a_face))
    people.bins.setLayout(row(new, aside, not_a_face, margins=(8, 0, 8, 0), spacing=4))
    gallery.tiles.dragging.connect(new.setVisible)
    people.list.dragging.connect(new.setHidden)
    for view in (people.list, gallery.tiles):
        view.dragging.connect(people.bins.setVisible)
