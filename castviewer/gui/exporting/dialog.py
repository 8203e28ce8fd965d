"""What to export: first what it is for, then its form and options, beside a preview."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QLineEdit, QWidget

from castviewer.api import CHARTS, DEFAULT_GAP, DEFAULT_HANDLES, FORMATS, METHODS, Choices, Format, find_format
from castviewer.gui.exporting.preview import PreviewPane
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.choices import TOGETHER_TITLES, Choice, field_titles, icon_list
from castviewer.gui.widgets.dialog import Dialog
from castviewer.gui.widgets.parts import STRETCH, Label, column, named, row


class Purpose(NamedTuple):
    icon: str
    question: str
    formats: dict[str, str]  # each with its answer


PURPOSES = {
    "A timeline": Purpose(
        "film-strip",
        "For",
        {
            "xml": "Premiere Pro or Resolve",
            "fcpxml": "Final Cut Pro",
            "ale": "Media Composer (ALE)",
            "otio": "OpenTimelineIO",
            "edl": "Markers in Resolve",
            "avid": "Markers in Media Composer",
            "keywords": "Keywords in Resolve",
        },
    ),
    "A video": Purpose("monitor-play", "As", {"mp4": "A reel (MP4)", "vtt": "Subtitles of who is on screen"}),
    "A table": Purpose(
        "table",
        "A row for",
        {
            "summary": "Each person",
            "per-film": "Each person in each film",
            "groups": "Each value of a field",
            "together": "Each two people",
            "csv": "Each appearance",
            "shots": "Each shot",
            "table": "Each figure in a chart",
        },
    ),
    "A chart": Purpose("chart-bar", "As", {"pdf": "PDF", "svg": "SVG", "png": "PNG", "graphml": "A network (GraphML)"}),
    "A report": Purpose("browser", "As", {"html": "A web page", "png": "A cast sheet (PNG)"}),
    "Research data": Purpose(
        "brackets-curly",
        "As",
        {"json": "JSON", "eaf": "ELAN annotations", "crops": "Face crops", "npz": "Distances (NumPy)"},
    ),
}
_MOST_SECONDS = 3600


class ExportDialog(Dialog):
    def __init__(
        self, parent: QWidget, document: Document, chosen: Callable[[str, Choices], None], start: Choices, format: str
    ) -> None:
        """It starts on `format`, or else on the last one. With `start.shots`, it offers the formats that take them."""
        is_search = start.shots is not None
        super().__init__(parent, "Export These Shots" if is_search else "Export", "", "Export…")
        self._document, self._start = document, start
        self._group = "export shots" if is_search else "export"  # of the preferences
        self._offered = {
            title: formats
            for title, purpose in PURPOSES.items()
            if (formats := {k: v for k, v in purpose.formats.items() if not is_search or "shots" in FORMATS[k].choices})
        }
        self.purposes = icon_list("Export", {title: PURPOSES[title].icon for title in self._offered})
        self.purposes.setFixedWidth(self.purposes.sizeHintForColumn(0) + 36)
        self.formats, self._question = Choice("Format"), Label(role="muted")
        self.people = self._people_choice()
        self.options = self._options()
        self._form = QFormLayout(horizontalSpacing=14, verticalSpacing=8)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._form.addRow(self._question, self.formats)
        for field in (*self.options.values(), self.people):
            field.setFixedHeight(self.people.sizeHint().height())
            self._form.addRow(Label(field.accessibleName(), "muted"), field)
        self._form.setRowVisible(self.people, not is_search and self.people.count() > 1)
        self._description, self.shape = Label(role="muted", wrap=True), Label(role="caption", wrap=True)
        self.preview = PreviewPane(document)
        details = QWidget()
        details.setLayout(column(self._form, self._description, STRETCH, self.shape, spacing=12))
        details.setFixedWidth(340)
        self._choose_first(format)
        self.purposes.currentRowChanged.connect(lambda: self._show_purpose())
        for choice in (self.formats, self.people):
            choice.activated.connect(self._show_format)
        self.finished.connect(self.preview.stop)
        self.accepted.connect(lambda: chosen(self.format, self._remembered()))
        body = row(column(self.purposes, STRETCH), details, self.preview, spacing=18)
        body.setStretch(2, 1)
        self.show_parts(body, focus=self.purposes, width=1120, height=540)

    @property
    def purpose(self) -> str:
        return self.purposes.currentItem().text()

    @property
    def format(self) -> str:
        return self.formats.value

    def _options(self) -> dict[str, Any]:
        """By the name of its choice, each option's widget."""
        start, document = self._start, self._document
        options: dict[str, Any] = {
            "chart": Choice("Chart", CHARTS, start.chart or "groups"),
            "by": Choice("Count by", field_titles(document.cast), start.by),
            "together": Choice("Together", TOGETHER_TITLES, start.together),
            "whole_shots": named(QCheckBox("From cut to cut"), "Whole shots"),
            "gap": self._seconds("Join gaps up to", "gap", DEFAULT_GAP),
            "handles": self._seconds("Handles", "handles", DEFAULT_HANDLES if start.shots is None else 0.0),
            "timeline_start": named(QLineEdit(placeholderText="The clip's own timecode"), "Timeline starts at"),
            "method": Choice("Method", {name: each.title for name, each in METHODS.items()}, document.session.method),
            "burn_in": named(QCheckBox("Names and timecode"), "Burn in"),
        }
        options["gap"].setToolTip("Appearances this close together count as one. Screen time never includes the gaps.")
        options["handles"].setToolTip("Spare footage before and after each appearance")
        options["timeline_start"].setValidator(
            QRegularExpressionValidator(QRegularExpression(r"((\d\d:){2}\d\d[:;]\d\d)?"))
        )
        for field in options.values():
            _reading(field)[1].connect(self._show_format)
        return options

    def _people_choice(self) -> Choice:
        """A click on a person is also how one browses, so only several chosen people are taken to be meant."""
        chosen = self._document.selection.persons(self._document.shown)
        ids, titles = tuple(person.id for person in chosen), dict[tuple[int, ...], str]({(): "Everyone"})
        if chosen:
            titles[ids] = f"Only {chosen[0].name if len(chosen) == 1 else f'the {len(chosen)} selected'}"
        is_meant = len(chosen) > 1 and self._start.shots is None and self._start.chart is None
        return Choice("People", titles, ids if is_meant else ())

    def _seconds(self, name: str, key: str, default: float) -> QDoubleSpinBox:
        field = named(QDoubleSpinBox(suffix=" s", decimals=1, singleStep=0.5, maximum=_MOST_SECONDS), name)
        field.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        field.setValue(self._document.preferences.get(f"{self._group}/{key}", default))
        return field

    def _choose_first(self, format: str) -> None:
        preferences, titles = self._document.preferences, list(self._offered)
        last = "" if format else preferences.get(f"{self._group}/purpose", "")
        format = format or preferences.get(f"{self._group}/format", "html" if self._start.shots is None else "xml")
        holding = [title for title in titles if format in self._offered[title]] or titles
        self.purposes.setCurrentRow(titles.index(last if last in holding else holding[0]))
        self._show_purpose(format)

    def _show_purpose(self, format: str = "") -> None:
        self._question.setText(PURPOSES[self.purpose].question)
        self.formats.offer(self._offered[self.purpose], format)
        self._show_format()

    def _details(self) -> Format:
        return find_format(self.format, self.options["chart"].value if self.purpose == "A chart" else None)

    def _heeded(self) -> list[str]:
        """The options that make a difference as things stand."""
        heeded = self._details().choices
        moot = {"shots"}
        if self._start.shots is not None:
            moot |= {"whole_shots", "gap"}
        elif "whole_shots" in heeded and self.options["whole_shots"].isChecked():
            moot |= {"gap", "handles"}
        if "chart" in heeded and self.options["chart"].value != "network":
            moot.add("together")
        if self.format == "html":
            moot.add("by")  # it has a chart for each field
        return [name for name in heeded if name not in moot]

    def _choices(self) -> Choices:
        values = {name: _reading(self.options[name])[0] for name in self._heeded()}
        return Choices(self.people.value, self._start.films, shots=self._start.shots, **values)

    def _remembered(self) -> Choices:
        seconds = {key: self.options[key].value() for key in ("gap", "handles")}
        for key, value in {"purpose": self.purpose, "format": self.format, **seconds}.items():
            self._document.preferences.setValue(f"{self._group}/{key}", value)
        return self._choices()

    def _show_format(self) -> None:
        format, heeded, document, by = self._details(), self._heeded(), self._document, self.options["by"]
        if self.format == "groups" and by.value is None and self.sender() is not by:
            by.setCurrentIndex(min(1, by.count() - 1))
        self._description.setText(f"{format.description}.")
        for name, field in self.options.items():
            self._form.setRowVisible(field, name in heeded)
        if not format.is_folder(document.cast.films, self._start.films):
            shape = f"One {format.suffix} file"
        else:
            shape = f"A new folder, with one {format.suffix} file for each film" if format.suffix else "A new folder"
        self.shape.setText(f"{shape}. Only from {document.scope_title}." if self._start.films else f"{shape}.")
        self.yes.setEnabled("timeline_start" not in heeded or self.options["timeline_start"].hasAcceptableInput())
        self.preview.ask(self.format, self._choices())


def _reading(field: QWidget) -> tuple[Any, Any]:
    """An option's value, and the signal that it has changed."""
    match field:
        case Choice():
            return field.value, field.activated
        case QCheckBox():
            return field.isChecked(), field.toggled
        case QDoubleSpinBox():
            return field.value(), field.valueChanged
    assert isinstance(field, QLineEdit)
    return field.text() or None, field.textChanged
