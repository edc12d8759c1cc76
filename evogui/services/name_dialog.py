"""The form in which users give, change or remove their name."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit, QWidget

from evocore.base.errors import InputError
from evocore.base.limits import MAX_NAME
from evocore.runs.authors import author_name, personal_seed
from evogui.widgets.basic import Button, Label, column, em, row, set_role, tip

WHY = (
    "It is saved in your files as their author, and gives you a seed of your own. It is sent nowhere. "
    "If someone in your class has the same name, add your student number."
)


class NameDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        name: str,
        lasting: bool,
        answers: int,
        chosen: Callable[[str, bool], object],
        forget: Callable[[], object],
    ) -> None:
        super().__init__(parent)
        self._chosen, self._forget = chosen, forget
        self.setWindowTitle("Your name")
        self.name = QLineEdit(name)
        self.name.setAccessibleName("Your name")
        self.name.setMaxLength(MAX_NAME)
        self.name.selectAll()
        self.name.textChanged.connect(self._show_seed)
        self.seed = Label(role="muted", wrap=True)
        self.lasting = QCheckBox("Remember it on this computer")
        self.lasting.setChecked(lasting)
        self.lasting.setToolTip(tip("Untick this if other people use the same account."))
        self.keep = Button("OK", self._keep, "primary")
        self.keep.setDefault(True)
        self.remove = Button("Remove name and answers" if answers else "Remove name", self._remove)
        self.remove.setAutoDefault(False)
        buttons = row(self.remove, None, Button("Cancel", self.reject), self.keep)
        fields = (Label("Your name", "heading"), self.name, self.seed, Label(WHY, wrap=True), self.lasting)
        self.setLayout(column(*fields, None, buttons, margin=16, spacing=8))
        self.remove.setVisible(bool(name))
        self._show_seed()
        width = min(28 * em(parent), parent.width())
        self.resize(width, self.heightForWidth(width))

    def _show_seed(self) -> None:
        try:
            name = author_name(self.name.text())
        except InputError as error:
            text, fit = str(error), False
        else:
            text, fit = f"Your seed is {personal_seed(name)}." if name else "No name: runs start on seed 1.", True
        self.seed.setText(text)
        set_role(self.seed, "muted" if fit else "error")
        self.keep.setEnabled(fit)

    def _keep(self) -> None:
        self.accept()
        self._chosen(self.name.text(), self.lasting.isChecked())

    def _remove(self) -> None:
        self.reject()
        self._forget()
