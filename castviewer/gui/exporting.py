"""The Export command: ask what, ask where, and write in the background."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRegularExpression, QSize, Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QRegularExpressionValidator
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from castviewer.api import DEFAULT_GAP, DEFAULT_HANDLES, FORMATS, METHODS, Choices, Query, file_names
from castviewer.gui.commands import Commands
from castviewer.gui.look.icons import icon
from castviewer.gui.look.theme import font
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.parts import STRETCH, Dialog, Label, column, named, row

_SECTIONS = {
    "To read and share": {"html": "browser", "png": "image", "mp4": "monitor-play"},
    "To a spreadsheet": dict.fromkeys(("company", "summary", "per-film", "together", "csv", "shots"), "table"),
    "To edit": dict.fromkeys(("xml", "fcpxml", "otio", "ale"), "film-strip")
    | {"edl": "map-pin", "avid": "map-pin", "keywords": "tag"},
    "To annotate and study": {
        "eaf": "rows",
        "vtt": "closed-captioning",
        "json": "brackets-curly",
        "crops": "user-square",
        "npz": "grid-four",
    },
}
"""Each format with its icon."""
_NAME = Qt.ItemDataRole.UserRole
_MOST_SECONDS = 3600
_OPTIONS = ("whole_shots", "gap", "handles", "timeline_start", "method", "burn_in")
_FOLDER = "export/folder"


class ExportDialog(Dialog):
    def __init__(
        self, parent: QWidget, document: Document, chosen: Callable[[str, Choices], None], shots: Query | None
    ) -> None:
        """With `shots`, it offers the formats that take a search."""
        super().__init__(parent, "Export These Shots" if shots else "Export", "", "Export…")
        self._document = document
        self._shots = shots
        self._group = "export shots" if shots else "export"  # of the preferences
        self.formats = _format_list(
            document.preferences.get(f"{self._group}/format", "xml" if shots else "html"), shots
        )
        self.people = self._people_choice()
        self.whole_shots = named(QCheckBox("From cut to cut"), "Whole shots")
        self.burn_in = named(QCheckBox("Names and timecode"), "Burn in")
        self.films = self._film_choice()
        self.gap = self._seconds("Join gaps up to", "gap", DEFAULT_GAP)
        self.handles = self._seconds("Handles", "handles", 0.0 if shots else DEFAULT_HANDLES)
        self.gap.setToolTip("Appearances this close together count as one. Screen time never includes the gaps.")
        self.handles.setToolTip("Spare footage before and after each appearance")
        self.timeline_start = named(QLineEdit(placeholderText="The clip's own timecode"), "Timeline starts at")
        self.timeline_start.setValidator(QRegularExpressionValidator(QRegularExpression(r"((\d\d:){2}\d\d[:;]\d\d)?")))
        self.method = named(QComboBox(), "Method")
        for name, listing in METHODS.items():
            self.method.addItem(listing.title, name)
        self.method.setCurrentIndex(self.method.findData(document.session.method))
        self._options = {name: getattr(self, name) for name in _OPTIONS}
        self._form = QFormLayout(horizontalSpacing=14, verticalSpacing=10)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for field in (self.people, self.films, *self._options.values()):
            field.setFixedHeight(self.people.sizeHint().height())
            self._form.addRow(Label(field.accessibleName(), "muted"), field)
        self._form.setRowVisible(self.people, not shots)
        self._form.setRowVisible(self.films, not shots and len(document.cast.films) > 1)
        self._title, self._description = Label(role="heading"), Label(role="muted", wrap=True)
        self._description.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 6)
        self._description.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.shape = Label(role="caption", wrap=True)
        details = column(4, self._title, self._description, self._form, STRETCH, self.shape, spacing=6)
        for signal in (
            self.formats.currentRowChanged,
            self.films.activated,
            self.timeline_start.textChanged,
            self.whole_shots.toggled,
        ):
            signal.connect(self._show_format)
        self.formats.itemDoubleClicked.connect(lambda item: self.yes.click() if item.data(_NAME) else None)
        self.accepted.connect(lambda: chosen(*self._remembered()))
        self._show_format()
        self.show_parts(row(self.formats, details, spacing=22), focus=self.formats, width=700)

    @property
    def format(self) -> str:
        return self.formats.currentItem().data(_NAME)

    def _remembered(self) -> tuple[str, Choices]:
        for key, value in (("format", self.format), ("gap", self.gap.value()), ("handles", self.handles.value())):
            self._document.preferences.setValue(f"{self._group}/{key}", value)
        start = self.timeline_start.text() if self.timeline_start.hasAcceptableInput() else ""
        scope = (self.people.currentData() or (), self.films.currentData() or ())
        return self.format, Choices(
            *scope,
            self.gap.value(),
            self.handles.value(),
            start or None,
            self.method.currentData(),
            self.whole_shots.isChecked(),
            self._shots,
            self.burn_in.isChecked(),
        )

    def _people_choice(self) -> QComboBox:
        """A click on a person is also how one browses, so only several chosen people are taken to be meant."""
        choice = _choice("People", "Everyone")
        if chosen := self._document.selection.persons(self._document.cast):
            words = chosen[0].name if len(chosen) == 1 else f"the {len(chosen)} selected"
            choice.addItem(f"Only {words}", [person.id for person in chosen])
            choice.setCurrentIndex(int(len(chosen) > 1 and not self._shots))
        return choice

    def _film_choice(self) -> QComboBox:
        choice = _choice("Films", "Every film")
        if film := self._document.film:
            choice.addItem(f"Only {film.name}", [film.id])
        return choice

    def _seconds(self, name: str, key: str, default: float) -> QDoubleSpinBox:
        field = named(QDoubleSpinBox(suffix=" s", decimals=1, singleStep=0.5, maximum=_MOST_SECONDS), name)
        field.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        field.setValue(self._document.preferences.get(f"{self._group}/{key}", default))
        return field

    def _show_format(self) -> None:
        format = FORMATS[self.format]
        self._title.setText(format.title)
        self._description.setText(f"{format.description}.")
        is_cut_to_cut = "whole_shots" in format.choices and self.whole_shots.isChecked()
        moot = ("whole_shots", "gap") if self._shots else ("gap", "handles") if is_cut_to_cut else ()
        for name, field in self._options.items():
            self._form.setRowVisible(field, name in format.choices and name not in moot)
        if not format.is_folder(len(self.films.currentData() or self._document.cast.films)):
            self.shape.setText(f"One {format.suffix} file.")
        else:
            self.shape.setText(
                f"A new folder, with one {format.suffix} file for each film." if format.suffix else "A new folder."
            )
        self.yes.setEnabled("timeline_start" not in format.choices or self.timeline_start.hasAcceptableInput())


def _choice(name: str, everything: str) -> QComboBox:
    choice = named(QComboBox(minimumContentsLength=16), name)
    choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    choice.addItem(everything)
    return choice


def _format_list(current: str, shots: Query | None) -> QListWidget:
    formats = named(QListWidget(), "Format")
    formats.setProperty("role", "faces")
    formats.setProperty("dense", True)
    formats.setIconSize(QSize(22, 18))
    for title, icons in _SECTIONS.items():
        heading = QListWidgetItem(title, formats)
        heading.setFlags(Qt.ItemFlag.NoItemFlags)
        heading.setFont(font(0.85, bold=True))
        for name, icon_name in icons.items():
            if shots and "shots" not in FORMATS[name].choices:
                continue
            item = QListWidgetItem(icon(icon_name), FORMATS[name].title, formats)
            item.setData(_NAME, name)
            if name == current or not formats.currentItem():
                formats.setCurrentItem(item)
    formats.ensurePolished()
    formats.setFixedWidth(formats.sizeHintForColumn(0) + 40)
    formats.setMinimumHeight(sum(map(formats.sizeHintForRow, range(formats.count()))) + 14)
    return formats


def ask_to_export(owner: QWidget, document: Document, shots: Query | None = None, label: str = "") -> None:
    """The cast, or the shots that a search finds. `label` says what they are, in the file's name."""
    ExportDialog(owner, document, partial(_ask_where, owner, document, label), shots)


def add_export_commands(owner: QWidget, document: Document, commands: Commands) -> QAction:
    """Gives Export, for a button."""
    add, ask = partial(commands.add, "File/export", owner=owner), partial(ask_to_export, owner, document)

    def ask_for_their_shots() -> None:
        people = document.selection.persons(document.cast)
        ask(Query(people=[people[0].id]), people[0].name)

    action = add("Export…", ask, "Ctrl+E", "export", enabled=lambda: document.cast.tracks)
    add(
        "Export Their Shots…",
        ask_for_their_shots,
        "Ctrl+Shift+E",
        enabled=lambda: len(document.selection.persons(document.cast)) == 1,
        contexts=["people"],
    )
    return action


def _ask_where(owner: QWidget, document: Document, label: str, name: str, choices: Choices) -> None:
    format = FORMATS[name]
    is_folder = format.is_folder(len(choices.films or document.cast.films))
    suffix = "" if is_folder else format.suffix
    folder = document.preferences.get(_FOLDER, str(document.session.path.absolute().parent))
    chooser = QFileDialog(owner, "Export to a New Folder" if is_folder else "Export", folder)
    chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    if suffix:
        chooser.setNameFilter(f"{format.title.partition(' (')[0]} (*{suffix})")
        chooser.setDefaultSuffix(suffix)
    chooser.selectFile(_suggested_name(document, label, name, choices) + suffix)
    chooser.fileSelected.connect(lambda path: _write(document, name, choices, Path(path)))
    chooser.open()


def _suggested_name(document: Document, label: str, name: str, choices: Choices) -> str:
    """Such as "Drama - Anna - Selects", so that one export does not offer to replace another."""
    films = [film.stem for film in document.cast.films.values() if film.id in choices.films] or [document.title]
    people = [each.name for each in (*document.cast.people, *document.cast.objects) if each.id in choices.people]
    who = [label] if label else people if len(people) <= 2 else [f"{len(people)} people"]
    return file_names({0: " - ".join([*films, *who, FORMATS[name].title.partition(" (")[0]])})[0]


def _write(document: Document, name: str, choices: Choices, path: Path) -> None:
    def show() -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(path if path.is_dir() else path.parent))

    document.preferences.remember_folder(path, _FOLDER)
    document.sync(  # a name that was just typed belongs in the export
        lambda: document.jobs.start(
            "Exporting",
            lambda job: document.session.export(name, path, job, **choices._asdict()),
            lambda _: document.notices.tell(f"Exported {path.name}.", ("Show in Folder", show), "export"),
        )
    )
