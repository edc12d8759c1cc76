"""The Branch and Compare menus, which the menu bar and the timeline share."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QWidget

from evocore.base.limits import MAX_COMPARED
from evocore.examples import examples
from evocore.runs.snapshot.reading import read_summary
from evogui.engine.open_runs import OpenRuns, Status
from evogui.plots.scales import number
from evogui.services.document import Document
from evogui.services.other_seeds import SEEDS_HELP, OtherSeeds
from evogui.services.session import Session
from evogui.views.presentation import statistic_of
from evogui.widgets import dialogs
from evogui.widgets.actions import add, changing_menu, note, quoted
from evogui.widgets.notices import Notices

OTHER_ARITHMETIC = (
    "This run was computed by a version of evogui with other arithmetic. It goes on as usual, "
    "but rewinding reaches only its stored checkpoints."
)


class Branches(QObject):
    def __init__(
        self, window: QWidget, session: Session, document: Document, notices: Notices, seeds: OtherSeeds
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._document, self._notices = window, session, document, notices
        self._seeds = seeds
        self.menu = changing_menu("&Branch", window, self._fill_branches)
        self.compare_menu = changing_menu("&Compare", window, self._fill_comparison)
        self._seen: Status | None = None
        session.frame_changed.connect(self._announce_offshoot)
        session.run_replaced.connect(self._warn_of_other_arithmetic)

    def _warn_of_other_arithmetic(self) -> None:
        if self._session.snapshot and any(branch.replay_from for branch in self._session.snapshot.branches):
            self._notices.say(OTHER_ARITHMETIC, seconds=15)

    def _announce_offshoot(self) -> None:
        before, now = self._seen, self._session.status
        self._seen = now
        if (
            before
            and now
            and before.serial == now.serial
            and len(now.snapshot.branches) > len(before.snapshot.branches)
        ):
            parent = before.frame.branch
            answers = {} if now.compared else {"Compare": lambda: self._session.compare([parent])}
            self._notices.say(f"This is a new branch, “{now.frame.branch}”. “{parent}” is kept as it was.", answers)

    def _fill_branches(self, menu: QMenu) -> None:
        if (status := self._session.status) is None:
            return
        frame = status.frame
        headline = statistic_of(frame.experiment, frame.experiment.headline).name
        for branch in status.snapshot.branches:
            last = branch.history.row(branch.last_step)[frame.experiment.columns.index(frame.experiment.headline)]
            caption = f"{quoted(branch.name, menu)}\t{branch.last_step} {frame.step_name}s, {headline} {number(last)}"
            add(menu, caption, partial(self._switch, branch.name), checked=branch.name == frame.branch)
        menu.addSeparator()
        add(menu, "&New branch from here…", self._fork)
        add(menu, "&Rename this branch…", partial(self._rename, frame.branch))
        add(menu, "&Delete this branch…", partial(self._delete, frame.branch), enabled=len(self._session.branches) > 1)

    def _switch(self, name: str) -> None:
        """To its end, and not to wherever it was rewound to make another. Compared branches keep their step."""

        def switch(runs: OpenRuns) -> None:
            runs.run.switch(name)
            if not runs.status().compared:
                runs.seek(runs.run.last_step)

        self._session.edit(switch)

    def _fork(self) -> None:
        prompt = "Name of the new branch:"
        dialogs.ask_text(self._window, prompt, "", lambda name: self._session.fork(name.strip() or None))

    def _rename(self, old: str) -> None:
        dialogs.ask_text(self._window, "Name of this branch:", old, partial(self._session.rename, old))

    def _delete(self, name: str) -> None:
        question = f"Delete the branch “{name}”? Branches that grew from it are kept."
        dialogs.ask(self._window, question, {"Delete": partial(self._session.delete, name)}, cancel_is_default=True)

    def _fill_comparison(self, menu: QMenu) -> None:
        if (status := self._session.status) is None:
            return
        session, present = self._session, status.frame.branch
        chosen = {frame.branch for frame in status.compared[: len(status.compared) - len(status.guests)]}
        room = len(status.compared) < MAX_COMPARED
        add(
            menu,
            "Is that &just this seed?",
            partial(self._seeds.show, not self._seeds.shown),
            help=SEEDS_HELP,
            checked=self._seeds.shown,
        )
        menu.addSeparator()
        if len(session.branches) == 1:
            note(menu, "To make a branch, rewind and change a setting")
        elif len(session.branches) <= MAX_COMPARED - len(status.guests):
            add(menu, "&All branches", partial(session.compare, session.branches))
        for name in (name for name in session.branches if name != present):
            toggle = partial(session.compare, chosen ^ {name})
            add(menu, quoted(name, menu), toggle, checked=name in chosen, enabled=room or name in chosen)
        for label in status.guests:
            add(menu, quoted(label, menu), partial(session.edit, partial(OpenRuns.dismiss, label=label)), checked=True)
        menu.addSeparator()
        add(menu, "With a snapshot &file…", self._ask_for_guest, enabled=room)
        kindred = menu.addMenu("With a precomputed &example")
        for example in examples().values():
            if read_summary(example.path).experiment.name == status.frame.experiment.name:
                add(kindred, quoted(example.title, menu), partial(session.compare_with, example.path, example.title))
        kindred.setEnabled(room and not kindred.isEmpty())
        menu.addSeparator()
        toggle_together = partial(session.move_together, not status.together)
        help = "Play, Step and the timeline move every compared run. One that is ahead waits for the others."
        add(menu, "Advance &together", toggle_together, help=help, checked=status.together)
        add(menu, "&Stop comparing", session.stop_comparing, enabled=bool(status.compared))

    def _ask_for_guest(self) -> None:
        def invite(path: Path) -> None:
            self._session.compare_with(path, path.stem)

        folder = self._document.folder()
        dialogs.ask_file_to_open(self._window, "Compare with a snapshot", folder, dialogs.SNAPSHOT_FILTER, invite)
