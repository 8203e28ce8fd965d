"""The commands that draw a missed face, follow an object and adjust a box."""

from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QWidget

from castviewer.boxes import Box
from castviewer.engine.job import Job
from castviewer.gui.drawing.tool import BoxTool, Request
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.parts import tool_button
from castviewer.gui.window import Window

if TYPE_CHECKING:
    from castviewer.gui.cast.workspace import CastWorkspace

_TOPIC = "drawing"


def install(window: Window, owner: QWidget) -> None:
    assert window.page
    document, player = window.document, cast("CastWorkspace", window.page.workspace("Cast")).player
    tool = BoxTool(player.view)
    add = partial(window.commands.add, "Tracks/draw", owner=player, contexts=["player"])

    def is_asking(name: str) -> bool:
        return tool.request is not None and tool.request.name == name

    def toggle(what: str) -> None:
        hint = f"Drag a box round the {what}, or press an arrow key. Esc cancels."
        tool.ask(None if is_asking(what) else Request(what, hint, partial(_follow, document, what)))

    for place, (what, title, key, icon) in enumerate(
        (("face", "Draw a Missed Face", "Shift+D", "user-focus"), ("object", "Follow an Object", "Shift+O", "cube"))
    ):
        has_film, is_on = lambda: player.playback.video, partial(is_asking, what)
        action = add(title, partial(toggle, what), key, icon, enabled=has_film, checked=is_on)
        player.tools.insertWidget(place, tool_button(action))
    add("Adjust the Box", tool.adjust, "Shift+B", enabled=lambda: document.selection.tracks)
    tool.changed.connect(window.commands.refresh)


def _follow(document: Document, what: str, film: int, time: float, box: Box) -> None:
    session, is_scanning = document.session, document.analysis.is_running

    def work(job: Job) -> int:
        track = (session.draw.face if what == "face" else session.draw.object)(film, time, box, job)
        if not is_scanning:  # a scan regroups as it goes
            session.regroup(job)
        return track

    document.jobs.start(f"Following the {what}", work, lambda id: document.sync(partial(_announce, document, what, id)))


def _announce(document: Document, what: str, id: int) -> None:
    if id not in document.cast.tracks:
        return
    document.select(tracks=[id])
    person, told = document.cast.person_of(id), f"The {what} was followed for {document.cast.tracks[id].duration:.1f} s"
    if person and len(person.tracks) > 1:

        def confirm() -> None:
            document.notices.withdrawn.emit(_TOPIC)
            document.edit(lambda edit: edit.judge(person.id, same=[id]))

        document.notices.tell(f"{told}, and looks like {person.name}.", ("Confirm", confirm), _TOPIC)
    else:
        document.notices.tell(f"{told}, and is listed under {person.name if person else 'Extras'}.", topic=_TOPIC)
