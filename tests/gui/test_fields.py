from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from castviewer.gui.cast.fields import CastListDialog, FieldsDialog


def opened(user, kind, key):
    user.activate()
    user.press(key)
    dialog = user.window.findChildren(kind)[-1]
    user.wait(dialog.isActiveWindow)
    return dialog


def test_fields_come_from_the_keyboard_and_from_a_corrected_list(user):
    document = user.document
    document.edit(lambda edit: edit.rename(1, "Ann Lee"))
    document.select([1, 2])
    opened(user, FieldsDialog, "Shift+F")
    user.type("side")
    user.press("Tab")
    user.type("court")
    user.press("Return")
    user.wait(lambda: document.cast.person(2).fields == {"side": "court"})

    dialog = opened(user, CastListDialog, "Ctrl+Shift+V")
    dialog.text.setPlainText("Name,Role,Gender\nMum,Ann Lee,F")
    QTest.keyClick(dialog.kinds[1], Qt.Key_Home)
    assert [kind.currentText() for kind in dialog.kinds] == ["Role", "Name", "Field"]
    user.click_button("Use This List")
    lead = user.settle().document.cast.person(1)
    assert (lead.role, lead.fields) == ("Mum", {"side": "court", "Gender": "F"})

    opened(user, FieldsDialog, "Shift+F")  # they differ in gender, which must stay so
    user.press("Tab", "Ctrl+A")
    user.type("rebels")
    user.press("Return")
    user.wait(lambda: document.cast.person(1).fields == {"side": "rebels", "Gender": "F"})
    assert document.cast.person(2).fields == {"side": "rebels"}
