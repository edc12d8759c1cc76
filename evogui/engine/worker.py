"""The thread that owns the run. It serves requests in order, and between them it plays. No Qt."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Condition, Thread
from time import monotonic
from typing import Literal

from evocore.base.errors import Cancelled
from evocore.base.limits import MAX_STEPS
from evocore.kernels.crew import Crew
from evocore.runs.run import Run
from evocore.runs.threshold import Threshold
from evogui.engine.open_runs import OpenRuns, Status

FRAME_SECONDS = 0.03
"""How often the GUI thread fetches the news."""
_LULL_SECONDS = 0.006
"""A batch aims to end so long before a fetch. The last frame is drawn by then, so nothing competes for the GIL."""
Kind = Literal["quick", "step", "seek", "replace"]


@dataclass(eq=False)
class Request:
    action: Callable[[], object]
    """Called on the worker's thread."""
    kind: Kind = "quick"
    waiting: str = ""
    """What to tell a user who has to wait for it."""
    then: Callable[[], object] | None = None
    failed: Callable[[Exception], object] | None = None


@dataclass(eq=False)
class Motion:
    """A spell of playing."""

    until: int | None = None
    flat_out: bool = False
    then: Callable[[], object] | None = None
    threshold: Threshold | None = None
    """It also ends at the first step of the present branch that meets this."""
    due: float = field(default_factory=monotonic)
    """When the next step may be taken."""
    rate: float = 0.0
    """Steps a second that the last batch was worth."""


@dataclass(frozen=True)
class News:
    """All that happened since the last news was fetched. The status is never older than the outcomes."""

    status: Status | None
    playing: bool
    serving: Request | None
    """The oldest request that is not yet answered."""
    outcomes: list[tuple[Request | Motion, Exception | None]]


class Worker:
    """`runs`, `replace` and `move` are for requests' actions. The other public names are for the GUI thread."""

    def __init__(self, threads: int | None = None) -> None:
        self.crew = Crew(threads)
        self._runs: OpenRuns | None = None
        self._motion: Motion | None = None
        self._speed: float | None = None
        self._changed = Condition()
        self._requests: deque[Request] = deque()
        self._in_hand: Request | Motion | None = None
        self._outcomes: list[tuple[Request | Motion, Exception | None]] = []
        self._status: Status | None = None
        self._fetched = monotonic()
        self._closing = False
        self._thread = Thread(target=self._serve, name="evogui-worker", daemon=True)
        self._thread.start()

    @property
    def runs(self) -> OpenRuns:
        if self._runs is None:
            raise Cancelled  # The run that the request was meant for never began.
        return self._runs

    def replace(self, run: Run) -> None:
        self._runs, self._motion = OpenRuns(run), None

    def move(self, motion: Motion | None) -> None:
        self._motion = motion if self._runs else None

    def submit(self, request: Request) -> None:
        """A step that is only being played is dropped, and taken again afterwards."""
        with self._changed:
            self._requests.append(request)
            if isinstance(self._in_hand, Motion):
                self.crew.cancel()
            self._changed.notify()

    def abandon(self, *kinds: Kind) -> None:
        """Drop the latest requests for as long as they are of these kinds, even the one in hand."""
        with self._changed:
            while self._requests and self._requests[-1].kind in kinds:
                self._requests.pop()
            if not self._requests and isinstance(self._in_hand, Request) and self._in_hand.kind in kinds:
                self.crew.cancel()

    def set_speed(self, steps_a_second: float | None) -> None:
        with self._changed:
            self._speed = steps_a_second
            if motion := self._motion:
                motion.due = min(motion.due, monotonic() + 1 / steps_a_second if steps_a_second else 0)
            self._changed.notify()

    def news(self) -> News:
        with self._changed:
            outcomes, self._outcomes, self._fetched = self._outcomes, [], monotonic()
            serving = self._in_hand if isinstance(self._in_hand, Request) else next(iter(self._requests), None)
            return News(self._status, self._motion is not None, serving, outcomes)

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self.crew.cancel()
            self._changed.notify()
        self._thread.join()
        self.crew.close()

    def _serve(self) -> None:
        while work := self._next_work():
            error: Exception | None = None
            try:
                finished = self._do(work)
            except Cancelled:
                finished = False
            except Exception as raised:
                finished, error = True, raised
            status = self._runs.status() if self._runs else None
            with self._changed:
                self._status, self._in_hand = status, None
                if finished:
                    self._outcomes.append((work, error))
                    if work is self._motion:
                        self._motion = None
                if isinstance(work, Request) and work.kind == "replace" and (error or not finished):
                    self._drop_followers()

    def _drop_followers(self) -> None:
        """What was meant for a run that never came must not happen to the old one."""
        while self._requests and self._requests[0].kind != "replace":
            self._requests.popleft()

    def _next_work(self) -> Request | Motion | None:
        with self._changed:
            while not self._closing:
                wait = None if self._motion is None else self._motion.due - monotonic()
                if self._requests or (wait is not None and wait <= 0):
                    self._in_hand = self._requests.popleft() if self._requests else self._motion
                    self.crew.resume()
                    return self._in_hand
                self._changed.wait(wait)
            return None

    def _do(self, work: Request | Motion) -> bool:
        """Whether the work is finished."""
        if isinstance(work, Request):
            work.action()
            return True
        left = MAX_STEPS if work.until is None else work.until - self.runs.step
        met = left > 0 and self._play_batch(work, left)
        return met or (work.until is not None and self.runs.step >= work.until)

    def _play_batch(self, motion: Motion, most: int) -> bool:
        """Whether the motion's threshold has been met."""
        speed, began = None if motion.flat_out else self._speed, monotonic()
        shortest = FRAME_SECONDS / 2
        until_lull = shortest + (self._fetched - _LULL_SECONDS - began - shortest) % FRAME_SECONDS
        steps = max(1, round(min(most, motion.rate * until_lull, speed * FRAME_SECONDS if speed else most)))
        run = self.runs.run
        # Short steps fill every frame, and threads that must meet after each would only wait for the one displaced.
        with self.crew.sparing(1 if run.experiment.step_seconds(run.settings) < shortest else 0):
            met = self.runs.advance(steps, motion.threshold)
        ended = monotonic()
        motion.rate = steps / max(ended - began, FRAME_SECONDS / 4)  # A short batch says little about a long one.
        # Counting from when the batch was due keeps the pace exact, but lost time is not made up for.
        motion.due = max(motion.due, began - FRAME_SECONDS) + steps / speed if speed else ended
        return met
