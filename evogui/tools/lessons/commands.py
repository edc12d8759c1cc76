"""The commands of a lesson's fenced blocks, one a line: `run to: 2000`."""

import math
import re
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from evocore.base.errors import InputError, unknown_name
from evocore.base.limits import MAX_SEED, MAX_STEPS, whole_number
from evocore.base.typed_numbers import parse_whole
from evocore.examples import examples
from evogui.services.descriptor import Demo, app_descriptor
from evogui.tools.lessons.actions import Start, StartExample, StartPreset
from evogui.tools.lessons.lesson import HalfStep, Look
from evogui.tools.lessons.mistakes import LessonError, at_line
from evogui.tools.lessons.prose import Prose
from evogui.tools.lessons.rehearsal import Rehearsal
from evogui.tools.pages import demos_of, pages_of

MAX_COMMANDS = 1000
MAX_LINE = 500
MAX_SPEED = 3000
MAX_MINUTES = 600
_QUOTES = "\"'“”„‘’«»"
_COMMENT = re.compile(r"(^|\s)#(\s.*|$)|^#.*")


class Script:
    """Takes a lesson's commands in order, and cuts them into half-steps."""

    def __init__(self, title: str, folder: Path) -> None:
        self._title, self._folder = title, folder
        self._rehearsal: Rehearsal | None = None
        self._look = Look()
        self._count = 0
        self._inherited = 0
        self._given: set[str] = set()
        self._speed: tuple[int, float] | None = None
        self._line = 0
        self.minutes = 0
        """What the present step is meant to take."""
        self._commands: dict[str, Callable[[str], None]] = {
            "preset": lambda name: self._start("preset", StartPreset(name.lower())),
            "example": lambda name: self._start("example", StartExample(_known("example", name, examples()))),
            "seed": self._seed,
            "set": self._set,
            "speed": self._set_speed,
            "run to": self._run_to,
            "rewind to": lambda text: self._run.rewind(_whole("The step", text, 0, MAX_STEPS)),
            "branch": lambda name: self._run.branch(name),
            "switch to": lambda name: self._run.switch(name),
            "compare": lambda text: self._run.compare(_listed(text)),
            "control": self._control,
            "minutes": self._minutes,
            "page": self._page,
            "demo": self._demo,
            "enlarge": self._enlarge,
            "curves": self._curves,
            "highlight": self._highlight,
            "hide": self._hide,
        }

    def take(self, line: int, text: str) -> None:
        """Raises `LessonError`."""
        text = _COMMENT.sub("", " ".join(text.split()))
        if not text:
            return
        self._count, self._line = self._count + 1, line
        name, colon, value = text.partition(":")
        with at_line(line):
            if self._count > MAX_COMMANDS or len(text) > MAX_LINE:
                raise InputError(f"A lesson has at most {MAX_COMMANDS} commands, of {MAX_LINE} characters each.")
            if not colon or not _bare(value):
                raise InputError(
                    f"{text!r} is not a command. Write a name, a colon and a value, like 'run to: 100' or "
                    "'set: population = 50'. To show a block as text, begin it with ```text"
                )
            self._commands[_known("command", name.strip(), self._commands)](_bare(value))

    def knows(self, command: str) -> bool:
        return command in self._commands

    def begin_step(self) -> None:
        self._look, self.minutes = Look(hidden=self._look.hidden), 0

    def cut(self, text: Prose) -> HalfStep:
        """The half-step that the commands since the last cut have set. Raises `LessonError`."""
        if self._speed:
            raise LessonError(self._speed[0], "'speed' belongs to the next 'run to' of its step, and there is none.")
        if both := [name for name in self._look.highlighted if name in self._look.hidden]:
            raise LessonError(self._line, f"{both[0]} cannot be both highlighted and hidden.")
        self.check_numbers(text)
        start, moves = (self._rehearsal.start, tuple(self._rehearsal.moves)) if self._rehearsal else (None, ())
        students = self._rehearsal.students if self._rehearsal else ""
        half_step = HalfStep(text, start, moves, self._inherited, self._look, students)
        self._inherited, self._given, self._look = len(moves), set(), replace(self._look, demo=None)
        return half_step

    def check_numbers(self, text: Prose) -> None:
        for line, number in text.numbers():
            with at_line(line):
                self._run.check_number(number)

    @property
    def _run(self) -> Rehearsal:
        if self._rehearsal is None:
            raise InputError("There is no run yet. Begin one first, with 'preset: NAME' or 'example: NAME'.")
        return self._rehearsal

    @property
    def _fresh_start(self) -> StartPreset | None:
        """The start of this half-step's own run, while nothing has happened to it."""
        if self._given & {"preset", "seed"} and isinstance(self._run.start, StartPreset):
            return None if self._run.moves or self._run.students else self._run.start
        return None

    def _start(self, command: str, start: Start) -> None:
        if self._given or (self._rehearsal and len(self._rehearsal.moves) > self._inherited):
            raise InputError(f"'{command}' begins another run, so it must be the first command of its step or outcome.")
        before, self._rehearsal, self._inherited = self._rehearsal, Rehearsal(start), 0
        if before and before.experiment is not self._run.experiment:
            self._look = Look()
        self._given.add(command)

    def _seed(self, text: str) -> None:
        if text.isalpha():
            text = _known("seed", text, ["personal"])
        seed = None if text == "personal" else _whole("The seed", text, 0, MAX_SEED)
        if "example" in self._given:
            raise InputError("An example brings its own seed. Use 'preset' to choose one.")
        if start := self._fresh_start:
            self._once("seed")
            self._rehearsal = Rehearsal(replace(start, seed=seed))
        else:
            self._start("seed", self._run.reseeded(seed))

    def _set(self, text: str) -> None:
        name, equals, value = map(_bare, text.partition("="))
        if not equals:
            raise InputError(f"{text!r} has no '='. Write it like 'set: population = 50'.")
        name = _known("setting", name, self._run.settings.describe())
        if start := self._fresh_start:
            settings = self._run.settings.changed({name: value}, self._folder)
            self._rehearsal = Rehearsal(replace(start, settings={**start.settings, name: getattr(settings, name)}))
        else:
            self._run.change(name, value, self._folder)

    def _set_speed(self, text: str) -> None:
        if self._speed:
            raise InputError("There is a 'speed' for the next 'run to' already.")
        try:
            speed = math.inf if text.lower() == "flat out" else _whole("", text, 1, MAX_SPEED)
        except InputError:
            raise InputError(f"The speed is 'flat out', or 1 to {MAX_SPEED} steps a second, not {text!r}.") from None
        self._speed = (self._line, speed)

    def _run_to(self, text: str) -> None:
        self._run.run_to(_whole("The step", text, 1, MAX_STEPS), self._speed[1] if self._speed else None)
        self._speed = None

    def _control(self, text: str) -> None:
        if text.lower() != "student":
            raise InputError(f"Write 'control: student', not {text!r}. The lesson takes over again with its next run.")
        self._once("control")
        self._run.hand_over(f"{self._title}, line {self._line}")

    def _minutes(self, text: str) -> None:
        if self.minutes:
            raise InputError("A step has only one 'minutes' line.")
        self.minutes = _whole("The minutes", text, 1, MAX_MINUTES)

    def _page(self, text: str) -> None:
        pages = [page.key for page in pages_of(self._run.experiment) if page.applies(self._run.settings)]
        page = _known("page", text, [*pages, "none"])
        self._fill_centre(page=None if page == "none" else page)

    def _demo(self, text: str) -> None:
        offered = demos_of(self._run.experiment).items()
        demos = {name: demo for name, demo in offered if demo.page.applies(self._run.settings)}
        demo = demos[_known("demo", text, demos)]
        self._fill_centre(page=demo.page.key, demo=demo)

    def _enlarge(self, text: str) -> None:
        keys = [view.key for view in app_descriptor(self._run.experiment).views if view.applies(self._run.settings)]
        view = _known("view", text, [*keys, "none"])
        self._fill_centre(enlarged=None if view == "none" else view)

    def _fill_centre(self, page: str | None = None, demo: Demo | None = None, enlarged: str | None = None) -> None:
        self._once("page', 'demo' or 'enlarge")
        self._look = replace(self._look, page=page, demo=demo, enlarged=enlarged, curves=())

    def _curves(self, text: str) -> None:
        if self._look.enlarged is None:
            raise InputError("'curves' chooses among those of one view, so it must follow 'enlarge'.")
        self._once("curves")
        names = (_known("statistic", name, self._run.experiment.columns) for name in _listed(text))
        self._look = replace(self._look, curves=tuple(names))

    def _highlight(self, text: str) -> None:
        self._once("highlight")
        self._look = replace(self._look, highlighted=self._settings(text))

    def _hide(self, text: str) -> None:
        self._once("hide")
        self._look = replace(self._look, hidden=self._settings(text))

    def _settings(self, text: str) -> tuple[str, ...]:
        return tuple(_known("setting", name, self._run.settings.describe()) for name in _listed(text))

    def _once(self, command: str) -> None:
        if command in self._given:
            raise InputError(f"A step or outcome has only one '{command}' line.")
        self._given.add(command)


def _bare(text: str) -> str:
    return text.strip().strip(_QUOTES).strip()


def _listed(text: str) -> tuple[str, ...]:
    return () if text.lower() == "none" else tuple(dict.fromkeys(map(_bare, text.split(","))))


def _known(kind: str, name: str, known: Collection[str]) -> str:
    if name.lower() not in known:
        raise unknown_name(kind, name, known)
    return name.lower()


def _whole(what: str, text: str, low: int, high: int) -> int:
    return whole_number(what, parse_whole(text), low, high)
