"""The form for a run's title and notes, which are saved with it."""

from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QWidget

from evocore.base.errors import InputError
from evocore.base.limits import MAX_NAME, MAX_NOTES, short_text
from evogui.services.session import Session
from evogui.widgets import dialogs
from evogui.widgets.basic import Button, Label, column, em, row


class NotesDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        assert session.snapshot is not None
        self._session = session
        self.setWindowTitle("Title and notes")
        self.title = QLineEdit(session.snapshot.title)
        self.title.setAccessibleName("Title")
        self.notes = QPlainTextEdit(session.snapshot.notes)
        self.notes.setAccessibleName("Notes")
        self.notes.setTabChangesFocus(True)
        self.problem = Label(role="error", wrap=True)
        self.keep = Button("OK", self._keep, "primary")
        self.keep.setDefault(True)
        buttons = row(self.problem, Button("Cancel", self._discard), self.keep)
        buttons.setStretch(0, 1)
        fields = (Label("Title", "heading"), self.title, Label("Notes", "heading"), self.notes)
        self.setLayout(column(*fields, buttons, margin=16, spacing=8))
        self.resize(min(30 * em(parent), parent.width()), min(20 * em(parent), parent.height()))

    def reject(self) -> None:
        """Esc is easily pressed, and notes may have taken long to write."""
        if self.notes.document().isModified():
            dialogs.ask(self, "Keep what you have written?", {"Keep": self._keep, "Discard": self._discard})
        else:
            self._discard()

    def _discard(self) -> None:
        self.done(QDialog.DialogCode.Rejected)

    def _keep(self) -> None:
        """Text that is too long stays in the form, to be shortened."""
        try:
            title = short_text("The title", self.title.text().strip(), MAX_NAME)
            notes = short_text("The notes", self.notes.toPlainText(), MAX_NOTES)
        except InputError as error:
            self.problem.setText(str(error))
        else:
            self._session.describe(title, notes)
            self.accept()
