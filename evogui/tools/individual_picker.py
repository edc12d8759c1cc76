"""Which individual a page is looking at."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from evocore.model.frame import Frame
from evogui.services.host import Host
from evogui.views.captions import position
from evogui.widgets.basic import Label, Readout, row, tip
from evogui.widgets.slider import Slider


class IndividualPicker(QWidget):
    """It follows the selection in the views, frame after frame, until it is told to hold one individual."""

    changed = Signal()

    def __init__(self, host: Host, shared: bool = False) -> None:
        """One that is `shared` serves every experiment, and always follows."""
        super().__init__()
        self._session, self._views = host.session, host.views
        self.frame = self.on_show
        self.index = -1
        self._experiment = None if shared else self.frame.experiment.name
        self._seen: tuple[Frame, int] | None = None
        self.rank = Slider("Rank in the population")
        self.rank.setToolTip(tip("Choose an individual, from the fittest on the left to the least fit on the right."))
        self.readout = Readout("Rank 100 of 100", "heading")
        self.follow = QCheckBox("Follow the run")
        self.follow.setChecked(True)
        self.follow.setAccessibleName("Follow the run")
        self.follow.setToolTip(
            tip("Show each new step's individual. Whatever you try on one unticks this, to keep it.")
        )
        self.rank.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        layout = row(Label("Rank"), self.rank, self.readout, self.follow, spacing=8)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.follow.setVisible(not shared)
        self.rank.valueChanged.connect(self.choose_rank)
        self.follow.clicked.connect(self._keep_up)
        self._session.run_replaced.connect(lambda: self.follow.setChecked(True))
        self._session.frame_changed.connect(self._keep_up)
        self._views.selection_changed.connect(self._keep_up)

    @property
    def on_show(self) -> Frame:
        """The frame to which the views' selection belongs."""
        return self._views.selection[0]

    @property
    def description(self) -> str:
        rank, count = self.rank.value() + 1, self.frame.settings.population
        who = "Fittest" if rank == 1 else "Least fit" if rank == count else f"Rank {rank:,}"
        branch = f" of {self.frame.branch}" * (len(self._session.branches) > 1)
        return f"{who} of {count:,}, {position(self.frame)}{branch}"

    def hold(self) -> None:
        self.follow.setChecked(False)

    def choose_rank(self, rank: int) -> None:
        index = int(self.frame.ranking[rank])
        if self.frame is self.on_show:
            self._views.select(index if rank else None)
            self._seen = (self.frame, self._views.selected)
        self.take(self.frame, index)

    def take(self, frame: Frame, index: int) -> None:
        if frame is not self.frame or index != self.index:
            self.frame, self.index = frame, index
            self.rank.show_value(int((frame.ranking == index).argmax()), frame.settings.population - 1)
            self.readout.show_text(self.description)
            self.changed.emit()

    def showEvent(self, event: QShowEvent) -> None:
        """Coming back after the run or the selection has moved on is a wish to see the new one."""
        if not event.spontaneous() and self._seen != self._views.selection:
            self.follow.setChecked(True)
        self._keep_up()

    def _keep_up(self) -> None:
        frame = self.on_show
        if self.isVisible() and self.follow.isChecked() and self._experiment in (None, frame.experiment.name):
            self._seen = self._views.selection
            self.take(*self._seen)
