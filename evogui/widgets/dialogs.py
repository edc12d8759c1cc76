"""Questions and messages. None of them blocks: the answer comes to a callback, and the run goes on being drawn."""

import logging
import re
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QMessageBox, QWidget

from evocore.base.errors import InputError
from evocore.base.outputs import free_name

SNAPSHOT_FILTER = "evogui snapshots (*.evo)"
FIGURE_FILTER = "PNG picture (*.png);;SVG drawing (*.svg);;PDF document (*.pdf)"
TABLE_FILTER = "Spreadsheet (*.xlsx);;CSV table, for scripts (*.csv)"


def present(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def _message(parent: QWidget | None, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("evogui")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def warning(parent: QWidget | None, text: str) -> QMessageBox:
    box = _message(parent, text)
    box.setIcon(QMessageBox.Icon.Warning)
    return box


def is_expected(error: Exception) -> bool:
    """Whether the error's own message is meant for users."""
    return isinstance(error, InputError | OSError)


def show_error(parent: QWidget, error: Exception) -> None:
    if is_expected(error):
        box = warning(parent, str(error))
    else:
        logging.getLogger(__name__).error("Unexpected error in the window", exc_info=error)
        advice = "The run is kept as it was, and can be saved. Help > Open the log has the details for a report."
        box = warning(parent, f"Something went wrong: {error!r}\n\n{advice}")
        box.setDetailedText("".join(traceback.format_exception(error)))
    present(box)


def ask(
    parent: QWidget, text: str, answers: Mapping[str, Callable[[], object]], cancel_is_default: bool = False
) -> None:
    """Offer `answers` and Cancel. Enter picks the first answer, unless that would destroy something."""
    box = _message(parent, text)
    roles = (QMessageBox.ButtonRole.AcceptRole, QMessageBox.ButtonRole.DestructiveRole)
    buttons = [box.addButton(caption, roles[index > 0]) for index, caption in enumerate(answers)]
    cancel = box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(cancel if cancel_is_default else buttons[0])
    box.setEscapeButton(cancel)

    def answer() -> None:
        for button, act in zip(buttons, answers.values(), strict=True):
            if box.clickedButton() is button:
                act()

    box.finished.connect(answer)
    present(box)


def ask_text(parent: QWidget, prompt: str, text: str, then: Callable[[str], object]) -> None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle("evogui")
    dialog.setLabelText(prompt)
    dialog.setTextValue(text)
    dialog.textValueSelected.connect(then)
    present(dialog)


def ask_file_to_open(parent: QWidget, title: str, folder: Path, kinds: str, then: Callable[[Path], object]) -> None:
    dialog = QFileDialog(parent, title, str(folder), f"{kinds};;All files (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    present(dialog)


def ask_files_to_open(
    parent: QWidget, title: str, folder: Path, kinds: str, then: Callable[[list[Path]], object]
) -> None:
    dialog = QFileDialog(parent, title, str(folder), f"{kinds};;All files (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.accepted.connect(lambda: then([*map(Path, dialog.selectedFiles())]))
    present(dialog)


def ask_folder(parent: QWidget, title: str, folder: Path, then: Callable[[Path], object]) -> None:
    dialog = QFileDialog(parent, title, str(folder))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    present(dialog)


def ask_file_to_save(
    parent: QWidget,
    title: str,
    suggestion: Path,
    kinds: str,
    then: Callable[[Path], object],
    describe: Callable[[Path], str] = lambda path: "",
) -> None:
    """The chosen name always has one of the endings in `kinds`: the one typed, or else that of the chosen kind.

    `describe` says what a file holds that would be replaced.
    """
    dialog = QFileDialog(parent, title, str(suggestion.parent), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # It would ask about the name without its ending.
    dialog.setDefaultSuffix(suggestion.suffix)
    dialog.selectFile(suggestion.name)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(_endings(kind)[0]))

    def accept() -> None:
        typed = Path(dialog.selectedFiles()[0])
        # To Qt a name such as "rate 0.05" has a suffix already.
        known = typed.suffix.lower() in _endings(kinds)
        path = typed if known else typed.with_name(f"{typed.name}.{dialog.defaultSuffix()}")
        if path.exists():
            answers = {"Keep both": lambda: then(free_name(path)), "Replace": lambda: then(path)}
            ask(parent, f"{path.name} already exists. {describe(path)}".strip(), answers)
        else:
            then(path)

    dialog.accepted.connect(accept)
    present(dialog)


def _endings(kinds: str) -> list[str]:
    return re.findall(r"\*(\.\w+)", kinds)
