"""Starting again with the settings on show, in the place of the run or beside it."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import count

from evocore.base.limits import MAX_COMPARED
from evocore.model.catalogue import preset_of
from evocore.model.settings import Settings, Value
from evocore.runs.snapshot import Snapshot
from evogui.engine.open_runs import OpenRuns, Status
from evogui.services.document import Document
from evogui.services.session import Session, Then
from evogui.services.shelf import Shelf
from evogui.widgets.notices import Notices

KEEP = "Keep and compare"
EARLIER = "earlier run"


class Restarts:
    def __init__(
        self,
        session: Session,
        document: Document,
        shelf: Shelf,
        notices: Notices,
        overrides: Callable[[], Mapping[str, Value]],
    ) -> None:
        """`overrides` gives the settings on show, where they are not the preset's."""
        self._session, self._document, self._shelf, self._notices = session, document, shelf, notices
        self._overrides = overrides
        self._earlier: Status | None = None
        """The run that the present one has just replaced."""
        session.run_replaced.connect(self._forget_earlier)
        session.status_changed.connect(lambda: None if document.blank else self._forget_earlier())

    def restart(self, seed: int | None = None, then: Then = None) -> None:
        """It plays if this run was playing. `then` is called as soon as the new run has been asked for."""
        if (old := self._session.status) is None:
            return
        if self._document.starting:
            self._session.when_settled(partial(self.restart, seed, then))
            return
        if self._is_experiment(old) and seed not in (None, old.frame.seed):
            self._notices.say("In this lab, your experiment stays on your own seed. Restart begins another try.")
            if then:
                then()
            return
        if seed is not None:
            self._document.worksheet.chosen_seed = seed
        start = partial(self._start, seed, self._overrides(), self._session.playing, then)
        if self._is_experiment(old) and self._all_live(old):
            self._session.edit(partial(_try_again, self._wanted(old)))
            if then:
                then()
        elif self._document.blank:
            start(old.guests, partial(self._offer_to_compare, old))
        else:
            # Whoever was asked has had the offer.
            arrived = None if self._session.unsaved else partial(self._offer_to_compare, old)
            keep = {KEEP: partial(self._keep, start)}
            self._document.replace(
                partial(start, {}, arrived), "starting another" if seed is None else f"starting seed {seed}", keep
            )

    def reseed(self) -> None:
        self.restart(self._document.unused_seed())

    def offer_personal_seed(self) -> None:
        """A run in which nothing has happened yet takes it at once."""
        seed, frame = self._document.worksheet.seed, self._session.frame
        if self._document.starting:
            self._session.when_settled(self.offer_personal_seed)
        elif seed is not None and frame and seed != frame.seed:
            if self._document.blank:
                self.restart(seed)
            else:
                again = {"Restart with it": partial(self.restart, seed)}
                self._notices.say(f"New experiments and sweeps start on your seed, {seed}.", again, seconds=12)

    def keep_and_compare(self) -> None:
        """A typed seed or setting may have restarted the run already. It is then the one before that is meant."""
        playing = self._session.playing

        def choose() -> None:
            if self._earlier and self._document.blank:
                self._session.edit(partial(_seat, _company(self._earlier)))
            elif self._session.status:
                self._keep(partial(self._start, None, self._overrides(), playing, None))

        if playing:
            self._session.pause()
        self._session.when_settled(choose)

    def _wanted(self, old: Status) -> Settings:
        return preset_of(old.frame).settings.changed(self._overrides())

    def _is_experiment(self, old: Status) -> bool:
        """A student's tries in a lab are the branches of one run, which a restart must not drop if it can help it."""
        worksheet = self._document.worksheet
        return bool(worksheet.lab and worksheet.experiment and worksheet.experiment.serial == old.serial)

    def _all_live(self, old: Status) -> bool:
        first = old.frame.first_settings
        return all(first.describe()[name].live for name in self._wanted(old).differences(first))

    def _keep(self, start: Callable[[Mapping[str, Snapshot], Then], object]) -> None:
        """A comparison holds one branch, and only while it lasts. So unsaved work goes to the shelf first."""

        def shelve() -> None:
            old = self._session.status
            assert old is not None
            self._document.check_source()
            if self._session.unsaved and not self._document.blank:
                news = partial(self._notices.say, "The earlier run is on the shelf too.")
                self._shelf.freeze(lambda: start(_company(old), news) if unchanged(old) else self._keep(start))
            else:
                start(_company(old), None)

        def unchanged(old: Status) -> bool:
            now = self._session.status
            return now is not None and (now.serial, now.revision) == (old.serial, old.revision)

        if self._session.playing:
            self._session.pause()
        self._session.when_settled(shelve)

    def _start(
        self,
        seed: int | None,
        settings: Mapping[str, Value],
        play: bool,
        then: Then,
        guests: Mapping[str, Snapshot],
        arrived: Then,
    ) -> None:
        old = self._session.status
        assert old is not None

        def begun() -> None:
            self._earlier = old if self._document.blank else None
            if arrived:
                arrived()

        self._session.start(preset_of(old.frame), old.frame.seed if seed is None else seed, settings, begun)
        if guests:
            self._session.edit(partial(_seat, guests))
        if play:
            self._session.play()
        if then:
            then()

    def _forget_earlier(self) -> None:
        self._earlier = None

    def _offer_to_compare(self, old: Status) -> None:
        new = self._session.frame
        if new and (new.settings != old.frame.settings or (old.frame.last_step and new.seed != old.frame.seed)):
            seat = partial(self._session.edit, partial(_seat, _company(old)))
            self._notices.say("The run has started again.", {"Compare with the earlier one": seat})


def _try_again(settings: Settings, runs: OpenRuns) -> None:
    runs.seek(0)
    names = (f"Try {number}" for number in count(len(runs.run.branches) + 1))
    runs.run.fork(next(name for name in names if name not in runs.run.branches))
    runs.run.change(**settings.differences(runs.run.settings))


def _company(old: Status) -> dict[str, Snapshot]:
    """The earlier run, after as many of its own guests as there is room for."""
    names = (EARLIER, *(f"{EARLIER} ({number})" for number in range(2, MAX_COMPARED + 2)))
    label = next(name for name in names if name not in old.guests)
    return dict([*old.guests.items(), (label, old.snapshot)][1 - MAX_COMPARED :])


def _seat(guests: Mapping[str, Snapshot], runs: OpenRuns) -> None:
    """They stand at the run's step, and go on with it."""
    step = runs.run.step
    runs.stop_comparing()
    for label, snapshot in guests.items():
        runs.invite(snapshot, label)
    runs.together = True
    runs.seek(step)
