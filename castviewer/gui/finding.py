"""Finding people from photos: which face is meant, who is like it, and which names to take."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QFileDialog, QListView, QListWidget, QListWidgetItem, QWidget

from castviewer.api import Job, PhotoFace, require_few
from castviewer.api.review import PHOTO_SUFFIXES, Known, Match, Suggestion
from castviewer.common.wording import counted, duration_text
from castviewer.gui.commands import Commands
from castviewer.gui.look.painting import SMOOTH, paint_face
from castviewer.gui.look.wording import file_kinds
from castviewer.gui.state.document import Document
from castviewer.gui.state.thumbnails import array_image
from castviewer.gui.widgets.dialog import Dialog
from castviewer.gui.widgets.parts import Label, Part, named

Portraits = list[bytes | None]
Offers = tuple[Sequence[Suggestion | Known], Portraits]

_SIDE = 56
_LARGE_SIDE = 96
_GAP = 6
_ROWS = 6
_RANKED = 20


class _ListDialog(Dialog):
    def __init__(self, owner: QWidget, title: str, heading: str, advice: str, verb: str, beside: Part = 0) -> None:
        super().__init__(owner, heading, advice, verb, beside)
        self.setWindowTitle(title)
        self.list = named(QListWidget(), title)
        self.list.setProperty("role", "faces")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def _add(self, text: str, images: Sequence[QImage], side: int = _SIDE) -> QListWidgetItem:
        pixmap, icon = _strip(images, side, self.devicePixelRatioF()), QIcon()
        for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):  # or the chosen face would be tinted
            icon.addPixmap(pixmap, mode)
        item = QListWidgetItem(icon, text, self.list)
        self.list.setIconSize(pixmap.deviceIndependentSize().toSize())
        self.list.setCurrentRow(0)
        return item

    def _show(self, rows: int) -> None:
        self.list.setFixedHeight(min(rows, _ROWS) * self.list.sizeHintForRow(0) + 12)
        self.show_parts(self.list, focus=self.list, width=520)


class FaceChoice(_ListDialog):
    def __init__(self, owner: QWidget, faces: list[PhotoFace], chosen: Callable[[PhotoFace], object]) -> None:
        advice = f"{faces[0].photo.name} shows {len(faces)} faces, here from left to right."
        super().__init__(owner, "Find a Person", "Which face do you mean?", advice, "Find")
        self.list.setViewMode(QListView.ViewMode.IconMode)
        self.list.setMovement(QListView.Movement.Static)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        for number, face in enumerate(faces, 1):
            self._add(f"Face {number}", [_image(face)], _LARGE_SIDE)
        self._show(1 if len(faces) <= 4 else 2)
        self.list.itemDoubleClicked.connect(self.accept)
        self.accepted.connect(lambda: chosen(faces[self.list.currentRow()]))


class Ranking(_ListDialog):
    def __init__(
        self,
        owner: QWidget,
        faces: list[PhotoFace],
        matches: list[Match],
        portraits: Portraits,
        show: Callable[[Match], object],
    ) -> None:
        best = matches[0]
        heading, advice = {
            "sure": (f"This is {best.person.name}", "A sure match. The rest of the cast follows, most alike first."),
            "possible": (f"Possibly {best.person.name}", "Strangers are sometimes this alike: look for yourself."),
            "no": ("Nobody like this", "These come nearest, but none is a match."),
        }[best.certainty]
        sought = named(Label(), "The face that you are looking for")
        sought.setPixmap(_strip([_image(face) for face in faces[:3]], _SIDE, owner.devicePixelRatioF()))
        super().__init__(owner, "Find a Person", heading, advice, "Show", sought)
        for match, portrait in zip(matches, portraits, strict=True):
            facts = f"{_likeness_text(match)}  ·  {duration_text(match.person.screen_time)} on screen"
            self._add(f"{match.person.name}\n{facts}", [QImage.fromData(portrait or b"")])
        self._show(len(matches))
        self.list.itemDoubleClicked.connect(self.accept)
        self.accepted.connect(lambda: show(matches[self.list.currentRow()]))


class SuggestedNames(_ListDialog):
    """Only the sure ones are ticked at first."""

    def __init__(
        self, owner: QWidget, document: Document, offers: Sequence[Suggestion | Known], portraits: Portraits
    ) -> None:
        advice = "The known face, then the film's. Tick those that are the same person."
        super().__init__(owner, "Suggested Names", counted(len(offers), "name") + " to confirm", advice, "Confirm")
        self._offers = offers
        for offer, portrait in zip(offers, portraits, strict=True):
            known = QImage.fromData(offer.portrait or b"") if isinstance(offer, Known) else _image(offer.face)
            text = f"{offer.name}\nNow {offer.match.person.name}  ·  {_likeness_text(offer.match)}"
            item = self._add(text, [known, QImage.fromData(portrait or b"")])
            item.setCheckState(Qt.CheckState.Checked if offer.match.is_alike else Qt.CheckState.Unchecked)
        self._show(len(offers))
        self.yes.setEnabled(bool(self._ticked()))
        self.list.itemChanged.connect(lambda: self.yes.setEnabled(bool(self._ticked())))
        self.accepted.connect(lambda: self._confirm(document, self._ticked()))

    def _confirm(self, document: Document, offers: list[Suggestion | Known]) -> None:
        document.edit(lambda _: document.session.find.confirm(offers))

    def _ticked(self) -> list[Suggestion | Known]:
        states = (self.list.item(place).checkState() for place in range(self.list.count()))
        return [each for each, state in zip(self._offers, states, strict=True) if state == Qt.CheckState.Checked]


def _likeness_text(match: Match) -> str:
    return {"sure": "Sure", "possible": "Possible", "no": "No match"}[match.certainty]


def _image(face: PhotoFace) -> QImage:
    return array_image(face.crop[..., ::-1])


def _strip(images: Sequence[QImage], side: int, pixel_ratio: float) -> QPixmap:
    """Square faces side by side."""
    pixmap = QPixmap(QSize(len(images) * (side + _GAP), side) * pixel_ratio)
    pixmap.setDevicePixelRatio(pixel_ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHints(SMOOTH)
        for place, image in enumerate(images):
            area = QRectF(place * (side + _GAP) + _GAP / 2, 0, side, side)
            paint_face(painter, area, None if image.isNull() else image, 8)
    return pixmap


def add_finding_commands(owner: QWidget, document: Document, commands: Commands) -> None:
    finding = PhotoSearch(owner, document)
    add = partial(commands.add, "People/find", owner=owner, enabled=lambda: document.cast.people)
    add("Find a Person from Photos…", finding.choose_photos, "Ctrl+Shift+F")
    add("Suggest Names from a Folder…", finding.choose_folder)
    add("Suggest Names from Other Projects…", finding.choose_projects)
    document.analysis.scanned.connect(finding.offer_doubts)


class PhotoSearch:
    def __init__(self, owner: QWidget, document: Document) -> None:
        self._document = document
        self._start = document.jobs.start
        self._owner = owner

    def choose_photos(self) -> None:
        kinds = file_kinds("Photos", PHOTO_SUFFIXES)
        if names := QFileDialog.getOpenFileNames(self._owner, "Photos of One Person", self._folder(), kinds)[0]:
            self._document.preferences.remember_folder(names[0], "photos")
            self._start("Reading photos", partial(self._read, names), partial(self._ask_which, []))

    def choose_folder(self) -> None:
        title = "A Folder with a Subfolder of Photos for Each Name"
        if folder := QFileDialog.getExistingDirectory(self._owner, title, self._folder()):
            self._document.preferences.remember_folder(folder, "photos")
            self._start("Reading photos", partial(self._suggest, folder), self._show_suggestions)

    def choose_projects(self) -> None:
        kinds, start = file_kinds("Projects", [".cast"]), self._document.preferences.folder()
        if projects := QFileDialog.getOpenFileNames(self._owner, "Projects with Known People", start, kinds)[0]:
            self._start("Comparing", partial(self._recognise, projects, None), self._show_suggestions)

    def offer_doubts(self, films: Collection[int]) -> None:
        """The analysis has named the sure ones, and has said if a project cannot be read."""

        def offer(found: Offers) -> None:
            if found[0]:
                text = f"{counted(len(found[0]), 'person', 'people')} may be known from your other projects."
                self._document.notices.tell(text, ("Check…", partial(self._show_suggestions, found)))

        if projects := self._document.preferences.known:
            self._start("Comparing", lambda _: self._recognise(projects, films, Job()), offer)

    def _recognise(self, projects: list[str], films: Collection[int] | None, job: Job) -> Offers:
        known = self._document.session.find.known(projects, films, job)
        return known, self._portraits([each.match for each in known])

    def _folder(self) -> str:
        return self._document.preferences.folder("photos")

    def _read(self, photos: list[str], job: Job) -> list[list[PhotoFace]]:
        require_few(photos)
        return [self._document.session.find.faces_in(photo) for photo in photos]

    def _ask_which(self, chosen: list[PhotoFace], waiting: list[list[PhotoFace]]) -> None:
        if not waiting:
            self._start("Comparing", partial(self._rank, chosen), lambda found: self._show_ranking(chosen, *found))
        elif len(waiting[0]) == 1:
            self._ask_which(chosen + waiting[0], waiting[1:])
        else:
            FaceChoice(self._owner, waiting[0], lambda face: self._ask_which([*chosen, face], waiting[1:]))

    def _rank(self, faces: list[PhotoFace], job: Job) -> tuple[list[Match], Portraits]:
        matches = self._document.session.find.person(faces, job)[:_RANKED]
        return matches, self._portraits(matches)

    def _suggest(self, folder: str, job: Job) -> Offers:
        suggestions = self._document.session.find.names(folder, job, possible=True)
        return suggestions, self._portraits([each.match for each in suggestions])

    def _portraits(self, matches: list[Match]) -> Portraits:
        return [self._document.session.crop(match.person.portrait.id) for match in matches]

    def _show_ranking(self, faces: list[PhotoFace], matches: list[Match], portraits: Portraits) -> None:
        Ranking(self._owner, faces, matches, portraits, self._show_person)

    def _show_person(self, match: Match) -> None:
        if person := self._document.cast.find_person(match.person.id):
            self._document.select([person.id])
            self._document.show_person(person)
            self._document.person_page_asked.emit(person.id)

    def _show_suggestions(self, found: Offers) -> None:
        if found[0]:
            SuggestedNames(self._owner, self._document, *found)
        else:
            self._document.notices.tell("Nobody who is still unnamed is like those people.")
