"""The dialogs that give people fields: by hand for those selected, and from a cast list."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFileDialog, QGridLayout, QLineEdit, QPlainTextEdit, QTreeWidgetItem, QWidget

from castviewer.api import COLUMN_KINDS, MAX_NAME, CastList, Person, credits_text, field_values, read_list
from castviewer.common.wording import counted
from castviewer.errors import CastviewerError
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.dialog import Dialog
from castviewer.gui.widgets.parts import STRETCH, Label, Table, button, column, named, row, scroller, well

_PREVIEWED = 200
_COLUMNS_IN_A_ROW = 5


class FieldsDialog(Dialog):
    """Only the values that the user changes are set, so people who differ keep theirs."""

    def __init__(self, parent: QWidget, document: Document, people: Sequence[Person]) -> None:
        who = people[0].name if len(people) == 1 else f"{len(people)} People"
        advice = "A field is anything that you want to count screen time by, such as gender, age band or faction."
        super().__init__(parent, f"Fields of {who}", advice, "Save")
        self._document, self._people = document, people
        self.rows: list[tuple[QLineEdit, QComboBox]] = []
        self._changed: set[QComboBox] = set()
        self._grid = QGridLayout()
        for place, heading in enumerate(("Field", "Value")):
            self._grid.addWidget(Label(heading, "caption"), 0, place)
            self._grid.setColumnStretch(place, 1)
        self._problem = Label(role="caption", wrap=True)
        self.body.addWidget(well(scroller(column(self._grid, STRETCH, margins=(12, 10, 12, 10)))), 1)
        for field, values in field_values(document.cast).items():
            self._add_row(field, values)
        first = self.rows[0][1] if self.rows else self._add_row()
        self.choices.addWidget(button("New Field", lambda: self._add_row().setFocus(), icon_name="plus"))
        self.show_parts(self._problem, focus=first, width=480, height=360)

    def accept(self) -> None:
        """The dialog stays open after an error, with what was typed."""
        people = [person.id for person in self._people]
        fields = {name.text(): value.currentText() for name, value in self.rows if value in self._changed}
        close, tell = super().accept, self._problem.setText
        self._document.edit(lambda edit: edit.tag(people, fields), lambda _: close(), lambda error: tell(str(error)))

    def _add_row(self, field: str = "", values: Sequence[str] = ()) -> QLineEdit:
        name = named(QLineEdit(field, maxLength=MAX_NAME, readOnly=bool(field), placeholderText="gender"), "Field")
        if field:
            name.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        value = named(QComboBox(editable=True, minimumContentsLength=12), field or "Value")
        value.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        value.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        value.setCompleter(None)  # type: ignore[arg-type]  # it would turn "f" into "female"
        value.addItems(["", *values])
        theirs = {person.fields.get(field, "") for person in self._people}
        typed = value.lineEdit()
        assert typed
        typed.setPlaceholderText("They differ" if len(theirs) > 1 else "No value")
        value.setCurrentText(theirs.pop() if len(theirs) == 1 else "")
        for signal in (value.editTextChanged, value.activated):
            signal.connect(lambda: self._changed.add(value))
        before = self.rows[-1][1] if self.rows else self.cancel
        self.rows.append((name, value))
        for place, widget in enumerate((name, value)):
            self._grid.addWidget(widget, len(self.rows), place)
        for order in ((before, name), (name, value)):
            self.setTabOrder(*order)
        return name


class CastListDialog(Dialog):
    """The text, what each of its columns is taken for, and the list that follows."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        advice = "Paste a list or open a file. Names are then completed as you type, and bring their roles and fields."
        super().__init__(parent, "Cast List", advice, "Use This List")
        self._document = document
        self.text = named(QPlainTextEdit(tabChangesFocus=True), "Cast list")
        self.text.setPlaceholderText("Actor ... Role\nActor as Role\nor rows from a spreadsheet")
        self.table = Table("Names and roles", {"Name": "", "Role": ""})
        self.verdict = Label(role="caption", wrap=True)
        self.kinds: list[QComboBox] = []  # one for each column
        self._columns = QGridLayout()
        self._column_choices = QWidget(self)
        self._list = CastList("")
        self._corrected: list[str] | None = None
        self.choices.addWidget(button("Open a File…", self._browse))
        self.text.textChanged.connect(self._read)
        self.text.setPlainText(credits_text(document.cast.credits))
        self.accepted.connect(self._keep)
        self.yes.setShortcut("Ctrl+Return")
        halves = row(self.text, well(self.table), spacing=12)
        for half in range(2):
            halves.setStretch(half, 1)
        for place in range(_COLUMNS_IN_A_ROW):
            self._columns.setColumnStretch(place, 1)
        columns = well(scroller(column(self._columns, STRETCH, margins=(8, 6, 8, 6))))
        columns.setFixedHeight(140)
        self._column_choices.setLayout(column(Label("What each column holds", "heading"), columns))
        self._column_choices.setVisible(bool(self.kinds))
        self.show_parts(halves, self._column_choices, self.verdict, focus=self.text, width=860, height=620)

    def load(self, path: Path) -> None:
        try:
            self.text.setPlainText(read_list(path))
        except CastviewerError as error:
            self.verdict.setText(str(error))

    def _browse(self) -> None:
        kinds = "Cast lists (*.txt *.csv *.tsv);;All files (*)"
        if file := QFileDialog.getOpenFileName(self, "Open a Cast List", filter=kinds)[0]:
            self.load(Path(file))

    def _read(self) -> None:
        headings = self._list.headings
        try:
            self._list = CastList(self.text.toPlainText())
        except CastviewerError as error:
            self._refuse(error)
            return
        if self._list.headings != headings:
            self._corrected = None
        self._show_columns(self._corrected or self._list.columns)
        self._preview()

    def _show_columns(self, kinds: Sequence[str]) -> None:
        while item := self._columns.takeAt(0):
            if widget := item.widget():
                widget.deleteLater()
        self.kinds = []
        for at, (heading, kind) in enumerate(zip(self._list.headings, kinds, strict=True)):
            choice = named(QComboBox(), f"The column {heading}")
            choice.addItems([each.capitalize() for each in COLUMN_KINDS])
            choice.setCurrentIndex(COLUMN_KINDS.index(kind))
            choice.activated.connect(lambda _, at=at: self._correct(at))
            line, place = divmod(at, _COLUMNS_IN_A_ROW)
            self._columns.addWidget(Label(heading[:24], "caption"), 2 * line, place)
            self._columns.addWidget(choice, 2 * line + 1, place)
            self.kinds.append(choice)
        self._column_choices.setVisible(bool(self.kinds))

    def _correct(self, at: int) -> None:
        """There is one column of names and one of roles, so the one that had that part takes this one's."""
        kinds = list(self._corrected or self._list.columns)
        chosen = COLUMN_KINDS[self.kinds[at].currentIndex()]
        if chosen in ("name", "role") and chosen in kinds:
            other = kinds.index(chosen)
            kinds[other] = kinds[at]
            self.kinds[other].setCurrentIndex(COLUMN_KINDS.index(kinds[at]))
        kinds[at] = chosen
        self._corrected = kinds
        self._preview()

    def _preview(self) -> None:
        try:
            credits = self._list.credits(self._corrected)
        except CastviewerError as error:
            self._refuse(error)
            return
        fields = list(dict.fromkeys(field for credit in credits for field, _ in credit.fields))
        self.table.clear()
        self.table.setColumnCount(2 + len(fields))
        self.table.setHeaderLabels(["Name", "Role", *fields])
        for name, role, values in credits[:_PREVIEWED]:
            QTreeWidgetItem(self.table, [name, role, *(dict(values).get(field, "") for field in fields)])
        with_fields = f", with {counted(len(fields), 'field')}" if fields else ""
        self.verdict.setText(counted(len(credits), "name") + with_fields if credits else "")
        self.yes.setEnabled(True)

    def _refuse(self, error: CastviewerError) -> None:
        self.table.clear()
        self.verdict.setText(str(error))
        self.yes.setEnabled(False)

    def _keep(self) -> None:
        text, columns = self.text.toPlainText(), self._corrected
        self._document.edit(lambda edit: edit.set_cast_list(text, columns))
