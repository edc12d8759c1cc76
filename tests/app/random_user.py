"""Someone who works the window at random, mostly without waiting for it to catch up."""

import random
from itertools import count
from time import monotonic, sleep

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QInputDialog,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QSlider,
    QWidget,
)
from shiboken6 import isValid

from app.driving import NONE, Driver, drop
from evocore import Answer
from evogui.plots.reading import stops
from evogui.services.name_dialog import NameDialog
from evogui.widgets.fields import NumberField
from evogui.widgets.plot import PlotWidget
from evogui.window.goals import ThresholdDialog

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton
TEXTS = ("3", "12", "40", "", "main", "<b>bold</b> & $x$", "=1+1", "a/b")
NUMBERS = ("0", "1", "2", "5", "17", "0,05", "30%", "1e-3", "-1", "1e9", "many")
KEYS = (Key.Key_Up, Key.Key_Down, Key.Key_Left, Key.Key_Right, Key.Key_Home, Key.Key_Return, Key.Key_Escape)
MOST_QUESTIONS_ON_CLOSING, MOST_ANSWERS_IN_A_ROW = 10, 200


class RandomUser(Driver):
    """The seed fixes the choices, but not how far the worker has got when each is made. So every move is printed."""

    def __init__(self, window, qtbot, seed, folder):
        super().__init__(window, qtbot)
        self.folder, self._numbers, self._plan = folder, count(), random.Random(seed)
        self.random = random.Random(self._plan.random())

    def shuffled(self, actions):
        return self._plan.sample(actions, len(actions))

    def do(self, action):
        """Each action has its own stream, so that one which the worker's pace changes leaves the rest alone."""
        self.random.seed(self._plan.random())
        print(f"\n{action.__name__}:", end=" ")
        action()
        self.linger(self.random.choice((0, 0, 0.01, 0.04)))
        self.answer_dialogs()
        if self.random.random() < 0.7:
            self.take_back_wrong_numbers()

    def linger(self, seconds, unless=lambda: False):
        """Qt's own wait holds the GIL, which would stall the worker."""
        end = monotonic() + seconds
        while True:
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if monotonic() >= end or unless():
                return
            sleep(0.002)

    def press(self, key, modifiers=NONE, window=None):
        """A message may come up at any moment. Keys that were meant for the window behind it are then lost."""
        window = window or QApplication.activeModalWidget() or self.window
        window.activateWindow()

        def blocked():
            return not (isValid(window) and window.isVisible() and QApplication.activeModalWidget() in (None, window))

        self.until(lambda: blocked() or window.isActiveWindow())
        if not blocked():
            super().press(key, modifiers, window)

    def leave_fields(self):
        """Let what is typed count, and take back what cannot."""
        for _ in range(2):
            self.window.drafts.before(lambda: None)
            self.answer_dialogs()
            self.take_back_wrong_numbers()

    def take_back_wrong_numbers(self):
        for field in self.window.findChildren(NumberField):
            if field.problem.isVisible():
                self.qtbot.keyClick(field, Key.Key_Escape)

    def pick(self, options, name=str):
        chosen = self.random.choice(list(options))
        print(repr(name(chosen)), end=" ")
        return chosen

    def type_seed(self):
        self.operate_any([self.window.transport.seed])

    def ask_other_seeds(self):
        self.operate_any([self.window.timeline.seeds])

    def keep_and_compare(self):
        self.choose_from(self.menu("Run"), "Restart, keep")

    def play_until(self):
        self.choose_from(self.menu("Run"), "Play until")

    def go_to_best(self):
        self.choose_from(self.menu("Run"), "Go to the best")

    def export(self):
        self.choose_from(self.menu("File"), "Export")

    def play(self):
        self.click(self.window.transport.play)

    def step(self):
        self.click(self.window.transport.step)

    def change_speed(self):
        self.operate(self.window.transport.speed)

    def change(self):
        self.window.workspace.show_controls(True)
        rows, live = self.window.controls.rows, self.random.random() < 0.8
        described = self.session.frame.settings.describe()
        row = rows[self.pick(name for name in rows if described[name].live == live)]
        for fold in self.window.controls.folds.values():
            fold.button.setChecked(True)
        # A population of thousands, which the slider would often give, only makes the test slow.
        controls = [row.editor, row.editor, row.reset, *[row.slider] * bool(row.slider and live)]
        self.operate_any(controls)

    def rewind(self):
        track = self.window.timeline.track
        places = [track.point(self.pick(range(track.maximum() + 1))).toPoint() for _ in range(3)]
        self.drag(track, places)

    def branch(self):
        self.choose_from(self.menu("Branch"))

    def compare(self):
        self.choose_from(self.menu("Compare"))

    def use_views(self):
        self.window.show_views()
        for _ in range(3):
            self.operate_any(self.window.views.findChildren(PlotWidget))

    def inspect(self):
        key = self.pick(extra.key for extra in self.window.workspace.offered() if extra.key != "sweep")
        extra = self.window.show_tool(key)
        for _ in range(4):
            self.linger(0.01)
            self.operate_any(extra.findChildren(QWidget))
            self.answer_dialogs()

    def sweep(self):
        self.linger(5, unless=lambda: self.session.settled)  # A run that is being opened turns to the views.
        page = self.window.show_tool("sweep")
        if page.busy:
            self.click(page.run_button)
        self.linger(0.01)
        self.operate(self.pick(page.form.varied, lambda varied: varied.name).choice)
        page.form.seeds.setText(self.pick("12"))
        self.type(page.form.steps, self.pick(("0", "2", "-1")))
        self.answer_dialogs()
        self.linger(self.random.choice((0, 0.5)), unless=lambda: not page.busy)
        runs = [stop for stop in stops(page.runs.plot) if stop.kind == "run" and page.runs.has_room(stop.chart)]
        if runs and page.isVisible():
            run = self.pick(runs, lambda stop: stop.id)
            self.click(page.runs, page.runs.position_of(run.x, run.y, run.chart).toPoint())

    def collect(self):
        """All that has been saved so far, with a damaged file among it."""
        drop(self.window, self.folder)
        self.answer_dialogs()
        page = self.window.show_tool("class")
        self.linger(2, unless=lambda: not page.busy)
        for _ in range(5):
            self.answer_dialogs()
            tables = [each for each in (page.table, page.answers) if each.isVisible()]
            if tables and self.random.random() < 0.3:
                self.operate(self.pick((tables[0].viewport(), tables[0].horizontalHeader().viewport()), type))
            else:
                self.operate_any(
                    each for each in page.findChildren(QWidget) if not isinstance(each, QPushButton) or not each.menu()
                )

    def sign(self):
        self.window.worksheet.write(
            Answer("Lab", self.pick("12"), "Why?", self.pick(TEXTS), self.pick(("written", "prediction")))
        )
        self.choose_from(self.menu("File"), "Your name")

    def save(self):
        self.choose_from(self.menu("File"), "Save")

    def open(self):
        self.choose_from(self.menu("File"), "Open")

    def switch_experiment(self):
        self.choose_from(self.window.transport.experiments)

    def use_any_menu(self):
        self.choose_from(self.pick((action.menu() for action in self.window.menuBar().actions()), lambda m: m.title()))

    def answer_notice(self):
        self.operate_any(self.window.notices.findChildren(QAbstractButton))

    def resize(self):
        self.window.resize(*self.pick([(1280, 720), (900, 560), (1600, 900)]))

    def menu(self, title):
        return next(each.menu() for each in self.window.menuBar().actions() if each.text().replace("&", "") == title)

    def choose_from(self, menu, beginning=""):
        menu.aboutToShow.emit()
        offered = [each for each in menu.actions() if each.isEnabled() and each.isVisible() and not each.isSeparator()]
        captions = {each: each.text().replace("&", "") for each in offered}
        if wanted := [each for each in offered if captions[each].startswith(beginning) and captions[each] != "Quit"]:
            action = self.pick(wanted, captions.get)
            self.choose_from(action.menu()) if action.menu() else action.trigger()

    def operate_any(self, widgets):
        widgets = list(widgets)
        QApplication.sendPostedEvents()  # A layout that is due may hide some of them.
        kinds, widgets = (QAbstractButton, QComboBox, QSlider, NumberField, PlotWidget), filter(isValid, widgets)
        if usable := [each for each in widgets if isinstance(each, kinds) and each.isVisible() and each.isEnabled()]:
            self.operate(self.pick(usable, lambda each: each.accessibleName() or type(each).__name__))

    def operate(self, widget):
        if isinstance(widget, QAbstractButton):
            self.click(widget)
        elif isinstance(widget, NumberField):
            self.pick((self.type, self.write), lambda way: way.__name__)(widget, self.pick(NUMBERS))
        elif isinstance(widget, QComboBox):
            self.qtbot.keyClick(widget, self.pick((Key.Key_Up, Key.Key_Down, Key.Key_Home, Key.Key_End)))
        else:
            sides = widget.width(), widget.height()
            places = [QPoint(*(self.random.randrange(max(side, 1)) for side in sides)) for _ in range(2)]
            self.drag(widget, self.pick([places[:1], places]))
            if isValid(widget) and widget.isVisible():
                self.qtbot.keyClick(widget, self.pick(KEYS))

    def drag(self, widget, places):
        self.qtbot.mouseMove(widget, places[0])
        self.qtbot.mousePress(widget, LEFT, pos=places[0])
        for place in places[1:]:
            self.qtbot.mouseMove(widget, place)
            sleep(self.random.choice((0, 0.01)))
            QApplication.processEvents()
        if isValid(widget):  # A new run may have taken it away.
            self.qtbot.mouseRelease(widget, LEFT, pos=places[-1])

    def answer_dialogs(self):
        if (manual := self.window.menus.help.manual) and manual.isVisible():
            self.operate_any(manual.findChildren(QAbstractButton))
            manual.close()
        answered = count()
        while dialogs := self.dialogs():
            assert next(answered) < MOST_ANSWERS_IN_A_ROW
            dialog = dialogs[-1]
            if isinstance(dialog, QMessageBox):
                print(f"[{dialog.text()}]", end=" ")
                assert not dialog.detailedText(), dialog.detailedText()  # Only an unforeseen error has a traceback.
                self.click(self.pick(dialog.buttons(), lambda button: button.text()))
            elif isinstance(dialog, QFileDialog):
                self.answer_file_dialog(dialog)
            elif isinstance(dialog, QInputDialog):
                self.type(dialog.findChild(QLineEdit), self.pick(TEXTS))
            elif isinstance(dialog, ThresholdDialog):
                self.operate(self.pick((dialog.statistic, dialog.relation), lambda choice: choice.accessibleName()))
                self.type(dialog.value, self.pick(NUMBERS))
            elif isinstance(dialog, NameDialog):
                dialog.name.setText(self.pick(TEXTS))
                self.operate_any([dialog.keep, dialog.keep, dialog.remove, dialog.lasting])
            else:
                for field in dialog.findChildren(QLineEdit):
                    field.setText(self.pick(TEXTS))
                dialog.accept()
            self.linger(0)

    def save_all_that_is_asked_about(self):
        """Until the window has closed. A drawing, the answers and the run on show may each have questions."""
        for _ in range(MOST_QUESTIONS_ON_CLOSING):
            self.until(lambda: self.dialogs() or not self.window.isVisible())
            if not self.window.isVisible():
                return
            if isinstance(dialog := self.dialog(), QFileDialog):
                self.answer_file_dialog(dialog)
            else:
                offered = [button.text() for button in dialog.buttons()]
                print(f"\n[{dialog.text()}]", end=" ")
                self.answer(next(each for each in ("Save", "Mine", "Keep both", "Discard") if each in offered))
        raise AssertionError("Saving does not end the questions.")

    def answer_file_dialog(self, dialog):
        new = self.folder / f"file {next(self._numbers)}"
        if dialog.fileMode() == QFileDialog.FileMode.Directory:
            new.mkdir()
        if dialog.fileMode() not in (QFileDialog.FileMode.ExistingFile, QFileDialog.FileMode.ExistingFiles):
            self.choose_file(new)
        else:
            self.choose_file(self.pick(sorted(self.folder.glob("*.evo")), lambda path: path.name))
