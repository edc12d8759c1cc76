"""Says what the window is waiting for, whenever that takes long enough to be noticed."""

from time import monotonic

from PySide6.QtCore import QObject

from evocore.kernels.compile_watch import compiling
from evogui.services.session import Session
from evogui.widgets.notices import Notice, Notices
from evogui.widgets.timers import timer
from evogui.window.welcome import Welcome

POLL_MS = 100
QUIET_SECONDS = 0.4
COMPILING = "Compiling the simulation for this computer. This happens only once, and takes a few seconds."


class BusyNotice(QObject):
    def __init__(self, session: Session, notices: Notices, welcome: Welcome) -> None:
        super().__init__(session)
        self._session, self._notices, self._welcome = session, notices, welcome
        self._notice: Notice | None = None
        self._since = monotonic()
        self._timer = timer(self, POLL_MS, self._poll)
        self._timer.start()
        session.status_changed.connect(self._wake)

    def _wake(self) -> None:
        if not self._timer.isActive():
            self._since = monotonic()
            self._timer.start()
        elif self._notice and self._session.settled:  # It must not stand above news of the result.
            self._poll()

    def _poll(self) -> None:
        busy = self._session.playing or not self._session.settled
        if not busy:
            self._timer.stop()
        text = COMPILING if busy and compiling() else self._session.waiting
        if self._session.frame is None:
            self._welcome.label.setText(text or "Choose an experiment, or open a snapshot.")
            self._welcome.bar.setVisible(bool(text))
            if text == COMPILING:
                self._welcome.introduce()
        if self._session.frame is None or not text:
            self._since = monotonic()
            if self._notice:
                self._notice.dismiss()
                self._notice = None
        elif self._notice:
            self._notice.label.setText(text)
        elif monotonic() - self._since > QUIET_SECONDS:
            self._notice = self._notices.offer(text, {"Stop": self._stop}, dismissible=False)
            self._notice.bar.setMaximum(0)
            self._notice.bar.show()

    def _stop(self) -> None:
        self._notice, self._since = None, monotonic()
        self._session.stop_waiting()
