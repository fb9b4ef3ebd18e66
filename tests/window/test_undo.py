from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.dataset.edits import Correction, Edits
from resources import EXAMPLE_CORPUS

FIRST = Edits().corrected(Correction(("a", 100), excluded=True))
SECOND = FIRST.coded("r", [(("a", 200), "tap")])


def test_edits_are_undone_and_redone_in_order_and_settings_stay(new_window):
    window = new_window(EXAMPLE_CORPUS)
    workspace, menus = window.opened.workspace, window.menus
    assert not menus.undo.isEnabled()
    workspace.edit(FIRST, "exclude a token")
    workspace.edit(SECOND, "code as R&B")
    workspace.edit(SECOND, "nothing")
    workspace.set("seed", 5)
    assert menus.undo.text() == "&Undo code as R&&B"
    QTest.keyClick(window, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert (workspace.settings.edits, workspace.settings.seed) == (FIRST, 5)
    menus.undo.trigger()
    assert workspace.settings.edits == Edits() and not menus.undo.isEnabled()
    menus.redo.trigger()
    assert workspace.settings.edits == FIRST and menus.redo.isEnabled()
    workspace.set_settings(replace(workspace.settings, edits=Edits()))
    assert not menus.redo.isEnabled()
    menus.undo.trigger()
    assert workspace.settings.edits == FIRST
    window.close_project()
    assert not menus.undo.isEnabled() and not menus.redo.isEnabled()
