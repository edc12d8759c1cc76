"""Works the Lessons panel as a lecturer would."""

from PySide6.QtGui import QTextDocumentFragment

from evocore.model.experiment import digest
from evogui.tools.lessons.player import Phase


class Lecturer:
    def __init__(self, drive):
        self.drive, self.window, self.session = drive, drive.window, drive.session
        self.panel = self.window.show_tool("lessons")

    def open(self, path):
        self.panel.open_file(path)
        self.wait()

    def wait(self):
        """Until the half-step is set, skipping ahead wherever that is offered."""

        def ready():
            assert not self.drive.dialogs(), self.drive.dialog().text()
            assert self.panel.player.phase is not Phase.STOPPED
            self.hurry()
            return self.panel.player.phase is Phase.READY and self.session.settled

        while not ready():
            self.drive.qtbot.wait(10)
        return self.session.frame

    def hurry(self):
        if self.panel.player.phase is Phase.EVOLVING:
            self.drive.click(self.panel.forward)

    def press(self, caption):
        button = self.panel.back if caption == "Back" else self.panel.forward
        assert button.text() == caption
        self.drive.click(button)

    def go(self, *captions):
        for caption in captions:
            self.press(caption)
            self.wait()
        return self.session.frame

    def resize(self, width, height, projector):
        if projector != self.window.appearance.projector:
            self.window.appearance.set_projector(projector)
            self.window.showNormal()
        for _ in range(2):  # The type of a large screen may have to shrink first.
            self.window.resize(width, height)
            self.drive.qtbot.wait(1)
        assert self.window.size().toTuple() == (width, height)

    def text(self, passage):
        return QTextDocumentFragment.fromHtml(passage.text()).toPlainText() if passage.isVisible() else ""

    @property
    def title(self):
        return self.panel.card.title.text()

    @property
    def outcome(self):
        return self.text(self.panel.card.outcome)

    @property
    def picture(self):
        """All that tells one state of the run from another."""
        status = self.session.status
        branches = [(branch.name, branch.step, branch.last_step) for branch in status.snapshot.branches]
        return digest(status.frame.state), status.frame.branch, branches, status.labels
