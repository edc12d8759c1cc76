"""Themes, projector mode, small screens, the keyboard and screen readers."""

import pytest
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QStyleHints
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QLineEdit, QScrollArea, QSlider, QWidget

from app.driving import Driver, built
from app.legibility import faults
from evocore.base import plugins
from evocore.base.version import VERSION
from evocore.model.catalogue import descriptors, presets
from evogui.widgets.basic import em

CONTROL = Qt.KeyboardModifier.ControlModifier
CONTROLS = QAbstractButton | QComboBox | QLineEdit | QSlider


def own_controls(window):
    parts = (window.transport, window.controls, window.timeline)
    return [
        each for part in parts for each in part.findChildren(QWidget) if isinstance(each, CONTROLS) and each.isVisible()
    ]


def unfold(window, qtbot):
    window.workspace.show_controls(True)
    for fold in window.controls.folds.values():
        fold.button.setChecked(True)
    qtbot.wait(20)


def clipped(window):
    """Whatever is narrower than it needs, or sticks out of what holds it."""
    found = []
    parts = (window.transport, window.controls, window.timeline)
    for widget in (each for part in parts for each in (part, *part.findChildren(QWidget)) if each.isVisible()):
        parent = widget.parentWidget()
        scrolled = isinstance(parent.parentWidget(), QScrollArea)
        room = QRect(0, widget.y(), parent.width(), widget.height()) if scrolled else parent.rect()
        if isinstance(widget, QLabel) and widget.wordWrap():
            needed = max(map(widget.fontMetrics().horizontalAdvance, widget.text().split()), default=0)
        else:
            needed = widget.minimumSizeHint().width() if isinstance(widget, CONTROLS | QLabel) else 0
        if widget.width() and (not room.contains(widget.geometry()) or widget.width() < needed):
            found.append(f"{type(widget).__name__} {widget.accessibleName() or widget.property('text')}")
    return found


@pytest.fixture(params=[9, 13.5, 18])
def system_text(request, prepared_app):
    before = QApplication.font()
    font = QFont(before)
    font.setPointSizeF(request.param)
    QApplication.setFont(font)
    yield
    QApplication.setFont(before)


def test_nothing_is_clipped_at_1280_by_720(system_text, window, drive, qtbot):
    window.session.fork("A branch with a very long name " * 5)
    drive.type(window.controls.rows["architecture_mutation_rate"].editor, "0.000123")
    drive.settle()
    for projector in (False, True):
        window.appearance.projector = projector  # Full screen would take the size of the test's screen.
        window.appearance.apply()
        unfold(window, qtbot)
        assert (window.width(), window.height()) == (1280, 720)
        assert clipped(window) == []


def test_the_opening_screen_is_simple(window):
    assert 0 < sum(row.isVisible() for row in window.controls.rows.values()) <= 6
    assert (window.workspace.page, window.workspace.panel, window.workspace.built) == (None, None, {})
    assert window.transport.play.isVisible()


def test_projector_mode_is_full_screen_larger_and_simpler(window, drive, qtbot):
    type_size, panels = em(window.transport), len(window.views.shown)
    qtbot.keyClick(window, Qt.Key.Key_F5)
    assert window.isFullScreen()
    assert em(window.transport) > type_size
    assert len(window.views.shown) < panels
    assert not window.controls.isVisible()
    drive.click(window.transport.settings)
    assert window.controls.isVisible()
    qtbot.keyClick(window, Qt.Key.Key_Escape)
    assert (window.isFullScreen(), em(window.transport), len(window.views.shown)) == (False, type_size, panels)


def test_any_view_can_be_enlarged_from_the_keyboard(window, qtbot):
    for number, view in enumerate(window.views.available, 1):
        qtbot.keyClick(window, str(number), CONTROL)
        assert window.views.shown == [view.key]
    qtbot.keyClick(window, Qt.Key.Key_Escape)
    assert window.views.enlarged is None


def test_the_colours_follow_the_system_until_one_is_chosen(window, drive, monkeypatch, open_window):
    def is_dark(shown):
        return shown.grab().toImage().pixelColor(2, 300).lightness() < 128

    assert not is_dark(window)
    monkeypatch.setattr(QStyleHints, "colorScheme", lambda _: Qt.ColorScheme.Dark)
    QApplication.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert is_dark(window)
    drive.choose("View", "Light")
    assert not is_dark(window)
    assert not is_dark(open_window())


def test_tab_reaches_every_control_in_reading_order(window, drive, qtbot):
    drive.start("plasticity-ss", population=4)
    unfold(window, qtbot)
    window.transport.settings.setFocus()
    reached = []
    while window.focusWidget() not in reached:
        reached.append(window.focusWidget())
        qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
    assert [each.accessibleName() for each in own_controls(window) if each.isEnabled() and each not in reached] == []
    parts = (window.transport, window.controls, window.views, window.timeline)
    order = [index for each in reached for index, part in enumerate(parts) if part.isAncestorOf(each)]
    assert order == sorted(order)
    heights = [each.mapTo(window, each.rect().center()).y() for each in reached if window.controls.isAncestorOf(each)]
    assert heights == sorted(heights)


def test_controls_have_names_and_settings_have_tooltips(window, qtbot):
    unfold(window, qtbot)
    assert [each for each in own_controls(window) if not each.accessibleName()] == []
    for name, info in window.session.frame.settings.describe().items():
        assert info.help[:20] in window.controls.rows[name].toolTip().replace("&#x27;", "'")


def test_the_about_box_gives_version_licence_and_citations(window, drive):
    assert not window.windowIcon().pixmap(32).isNull()
    drive.choose("Help", "About evogui")
    text = " ".join(label.text() for label in drive.dialog().findChildren(QLabel))
    for wanted in (
        VERSION,
        "MIT",
        "PySide6",
        *(each.experiment.citation for each in descriptors().values()),
    ):
        assert wanted in text


def test_every_tool_opens_and_one_of_another_experiment_goes(window, drive, qtbot):
    for name in ("what-where-weights", "plasticity-ss"):
        drive.start(name, population=4)
        assert window.workspace.page in (None, *(tool.key for tool in window.workspace.offered()))
        for tool in window.workspace.offered():
            if tool.key not in (window.workspace.page, window.workspace.panel):
                drive.choose("Explore", tool.title)
            assert built(window, tool.key).isVisible()
            assert (window.width(), window.height()) == (1280, 720)
    qtbot.keyClick(window, Qt.Key.Key_Escape)
    assert window.views.isVisible()


def test_a_plug_in_that_failed_to_load_is_named(open_window, qtbot):
    plugins.leave_out("The plug-in 'odd'", "It broke")
    window = open_window()
    Driver(window, qtbot).start("what-where-weights")
    assert [notice.label.text() for notice in window.notices.showing()] == ["The plug-in 'odd' is left out. It broke."]


def test_the_longest_title_is_whole_in_the_chooser_at_1024_by_768(system_text, window, drive):
    drive.start(max(presets().values(), key=lambda each: len(each.title)).name, population=4)
    window.resize(1024, 768)
    for projector in (False, True):
        window.appearance.projector = projector
        window.appearance.apply()
        assert faults(window.transport) == []
        assert window.width() == 1024
