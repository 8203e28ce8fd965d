"""The ways to ask for a fix: menus, keys and the gallery's buttons, and dropping people or tracks."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from castviewer.api import Editor
from castviewer.common.wording import counted
from castviewer.gui.cast.dialogs import DetailsDialog, DiscardedDialog, HideExtrasDialog, discarded_faces
from castviewer.gui.cast.dragging import Cargo, Drop, DropTarget
from castviewer.gui.cast.fields import CastListDialog, FieldsDialog
from castviewer.gui.cast.fixes import Fixes
from castviewer.gui.cast.gallery_panel import GalleryPanel
from castviewer.gui.cast.people_panel import PeoplePanel
from castviewer.gui.commands import Commands
from castviewer.gui.state.document import Document
from castviewer.gui.state.selection import EXTRAS, owner
from castviewer.gui.widgets.parts import Label, Panel, column, row

_ANYWHERE = ("people", "tracks", "player")
_ON_TRACKS = ("tracks", "player")


def add_edit_commands(workspace: QWidget, commands: Commands, document: Document, fixes: Fixes) -> dict[str, QAction]:
    """Gives those that deserve a button, by its word."""

    def chosen() -> Collection[int]:
        return document.selection.tracks

    def subject() -> str:
        """What an edit of tracks would act on."""
        people = document.selection.people
        if chosen() or not people:
            return counted(len(chosen()), "Track") if len(chosen()) > 1 else "Track"
        return "Extras" if people == (EXTRAS,) else "Person" if len(people) == 1 else f"{len(people)} People"

    def on_tracks(act: Callable[[list[int]], None]) -> Callable[[], None]:
        return lambda: act([track.id for track in fixes.tracks()])

    def one_person() -> bool:
        return len(document.selection.people) == len(fixes.people) == 1

    def can_split() -> bool:
        return one_person() and len(fixes.people[0].tracks) > 1

    name = partial(commands.add, "People/name", owner=workspace)
    name(
        "Role and Notes…",
        lambda: DetailsDialog(workspace, document, fixes.people[0]),
        "Shift+F2",
        enabled=one_person,
        contexts=["people"],
    )
    name(
        "Fields…",
        lambda: FieldsDialog(workspace, document, fixes.people),
        "Shift+F",
        enabled=lambda: fixes.people,
        contexts=["people"],
    )
    name(
        "Use as Portrait",
        fixes.choose_shown_portrait,
        "P",
        enabled=lambda: len(chosen()) == 1 and one_person(),
        contexts=_ON_TRACKS,
    )
    name("Cast List…", lambda: CastListDialog(workspace, document), "Ctrl+Shift+V")

    people = partial(commands.add, "People/edit", owner=workspace, enabled=lambda: fixes.people, contexts=["people"])
    merge = people(
        lambda: f"Merge {len(fixes.people)} People" if len(fixes.people) > 1 else "Merge With…",
        fixes.merge_chosen,
        "M",
        "git-merge",
    )
    compare = people(
        "Compare Side by Side…", fixes.compare, "Shift+C", "columns", enabled=lambda: len(fixes.people) in (1, 2)
    )
    propose = people("Propose a Split…", fixes.propose_split, "Shift+S", "arrows-out", enabled=can_split)
    people(
        "Hide Minor People…",
        lambda: HideExtrasDialog(workspace, document),
        "Shift+E",
        enabled=lambda: document.cast.people,
        contexts=(),
    )

    tracks = partial(
        commands.add, "Tracks/place", owner=workspace, enabled=lambda: document.selection.people, contexts=_ANYWHERE
    )
    confirm = tracks(lambda: f"Confirm {subject()}", fixes.confirm, "C", "check-circle")
    move = tracks(lambda: f"Move {subject()} To…", fixes.move_chosen, "V", "arrow-square-right", contexts=_ON_TRACKS)
    tracks(
        "Split Off as a New Person",
        on_tracks(partial(fixes.move, person=None)),
        "S",
        enabled=chosen,
        contexts=_ON_TRACKS,
    )
    tracks("Not This Person", fixes.reject, "X", enabled=lambda: chosen() and one_person(), contexts=_ON_TRACKS)
    tracks(
        lambda: f"Move {subject()} to Extras",
        on_tracks(partial(fixes.move, person=EXTRAS)),
        "E",
        enabled=lambda: fixes.people and fixes.people[0].tracks[0].origin != "object",
    )
    faces = partial(commands.add, "Tracks/faces", owner=workspace)
    faces(
        "Not a Face",
        on_tracks(partial(fixes.take_away, Editor.not_a_face)),
        ["Delete", "Backspace"],
        "prohibit",
        enabled=lambda: document.selection.people,
        contexts=_ANYWHERE,
    )
    faces(
        "Bring Back Faces…",
        lambda: DiscardedDialog(workspace, document),
        "Shift+R",
        enabled=lambda: discarded_faces(document.cast),
    )
    faces(
        "Cut Track at Playhead",
        fixes.cut,
        "Ctrl+K",
        enabled=lambda: document.cast.tracks,
        contexts=["player", "timeline"],
    )
    return {"Merge": merge, "Split": propose, "Compare": compare, "Move": move, "Confirm": confirm}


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
