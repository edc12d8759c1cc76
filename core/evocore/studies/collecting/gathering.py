"""Reading all that was handed in, a few files at a time. What is wrong with one file stays with that file."""

import logging
import os
import zipfile
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import BinaryIO

from evocore.base.errors import Cancelled, InputError
from evocore.base.files import AnyPath, open_limited
from evocore.base.limits import MAX_CLASS_FILES, MAX_HAND_IN_BYTES, MAX_SNAPSHOT_BYTES, USUAL_REPLAY_SECONDS
from evocore.base.outputs import SNAPSHOT_ENDING
from evocore.kernels.crew import MAX_THREADS, Crew
from evocore.model.catalogue import descriptors
from evocore.model.experiment import Progress
from evocore.runs.snapshot.archive import TooLarge, reading
from evocore.runs.snapshot.manifest import MANIFEST
from evocore.runs.snapshot.reading import refusing
from evocore.studies.collecting.hand_ins import HandIn, read_hand_in, work_of
from evocore.studies.collecting.places import Bundle, Place, on_disk
from evocore.studies.collecting.replaying import Outcome, Verification, replayed
from evocore.studies.collecting.results import ClassResults

_MOST_AT_ONCE = 8
_DEEPEST_ZIP = 4
_MOST_EXPANSION = 50
"""All that is unpacked from a zip, at any depth, is at most one largest hand-in and so many times the zip's size."""
_OTHER_ARCHIVES = (".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz")
_FIRST_NAME = slice(30, 30 + len(MANIFEST))
"""Where a zip has the name of its first member. That tells a snapshot that has lost its ending."""


@dataclass(frozen=True)
class _Task:
    place: Place
    bundle: Bundle | None = None
    """The zip that it is in."""


def collect(
    sources: AnyPath | Iterable[AnyPath],
    verify: bool = False,
    crew: Crew | None = None,
    progress: Progress | None = None,
    most_seconds: float = USUAL_REPLAY_SECONDS,
    earlier: ClassResults | None = None,
) -> ClassResults:
    """The hand-ins in these folders, zips and files. Raises `InputError` if there is none, or `Cancelled`.

    With `verify`, each is replayed unless that would take more than `most_seconds`. One that was replayed for `earlier`
    results, and has not changed since, keeps that check.
    """
    sources = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    with ExitStack() as stack:
        crew = crew or stack.enter_context(Crew())
        found = list(gather(sources, crew, progress, most_seconds if verify else None, earlier))
    hand_ins = [each for each in found if isinstance(each, HandIn)]
    if not hand_ins:
        raise InputError(f"There is no snapshot ({SNAPSHOT_ENDING}) in {', '.join(map(str, sources)) or 'nothing'}.")
    return ClassResults(hand_ins, [each for each in found if isinstance(each, Place)])


def gather(
    sources: Iterable[AnyPath],
    crew: Crew,
    progress: Progress | None = None,
    most_seconds: float | None = None,
    earlier: ClassResults | None = None,
) -> Iterator[HandIn | Place]:
    """Each hand-in as it is ready, and the places of other files. With `most_seconds`, the hand-ins are replayed."""
    places, unlisted = on_disk(sources)
    yield from (_refused(place, f"Cannot list the folder: {cause}.") for place, cause in unlisted.items())
    known = {(each.place, each.place.version): each for each in (earlier.replayed if earlier else ())}

    def examined(task: _Task, spared: int) -> HandIn | Place | list[_Task]:
        return known.get((task.place, task.place.version)) or _examined(task, crew, spared, most_seconds, given_up)

    descriptors()  # On this thread, rather than on several at once.
    waiting, allowance, done = deque(map(_Task, places)), _Allowance(len(places)), 0
    running: set[Future[HandIn | Place | list[_Task]]] = set()
    at_once, given_up = min(crew.threads, _MOST_AT_ONCE), Event()
    with ExitStack() as zips, ThreadPoolExecutor(at_once, "evocore-collect") as pool, ExitStack() as ending:
        ending.callback(given_up.set)  # After Ctrl-C, the pool would wait for whole replays.
        while waiting or running:
            crew.check()
            # Whole files share the cores better than the steps of one do, as long as there are enough files.
            spared = MAX_THREADS if done + len(waiting) + len(running) >= crew.threads == at_once else 0
            while waiting and len(running) < at_once:
                running.add(pool.submit(examined, waiting.popleft(), spared))
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            for result in (future.result() for future in finished):
                if isinstance(result, list):
                    assert result[0].bundle
                    zips.callback(result[0].bundle.close)  # An error may hold it on, and Windows would lock the file.
                    admitted, refused = allowance.sorted_out(result)
                    waiting.extendleft(reversed(admitted))  # First, so that few zips are open at a time.
                    yield from refused
                else:
                    done += 1
                    yield result
            if progress:
                progress(done, done + len(waiting) + len(running))


class _Allowance:
    """Bounds the work that zips can ask for."""

    def __init__(self, files: int) -> None:
        self._files = files
        self._bytes_left: dict[Path, int] = {}

    def sorted_out(self, tasks: list[_Task]) -> tuple[list[_Task], list[HandIn | Place]]:
        """Those of one zip's members that may be unpacked, and what is said of the rest."""
        if tasks and self._files + len(tasks) > MAX_CLASS_FILES:
            inner = tasks[0].place
            detail = f"Its zip would take the class past {MAX_CLASS_FILES:,} files, so none in it is read."
            return [], [_refused(inner, detail, Outcome.TOO_COSTLY)]
        self._files += len(tasks)
        admitted: list[_Task] = []
        refused: list[HandIn | Place] = []
        for size, task in sorted(((_size(task), task) for task in tasks), key=lambda pair: pair[0]):
            path = task.place.path
            if path not in self._bytes_left:
                self._bytes_left[path] = MAX_HAND_IN_BYTES
                with suppress(OSError):
                    self._bytes_left[path] += _MOST_EXPANSION * path.stat().st_size
            if size <= min(self._bytes_left[path], _most_bytes(task.place)):
                self._bytes_left[path] -= size
                admitted.append(task)
            elif _is_expected(task.place):
                detail = f"It claims to unpack to {size / 1e6:,.0f} MB. Unpack it first, or open it by itself."
                refused.append(_refused(task.place, detail, Outcome.TOO_COSTLY))
            else:
                refused.append(task.place)
        return admitted, refused


def _size(task: _Task) -> int:
    return task.bundle.size(task.place.members[-1]) if task.bundle else 0


def _most_bytes(place: Place) -> int:
    return MAX_SNAPSHOT_BYTES if place.ending == ".zip" else MAX_HAND_IN_BYTES


def _is_expected(place: Place) -> bool:
    """Whether it has a row even if it is no snapshot: by its ending, or because it was asked for by name."""
    return place.ending in (SNAPSHOT_ENDING, ".zip", *_OTHER_ARCHIVES) or len(place.parts) == 1


def _refused(place: Place, detail: str, outcome: Outcome = Outcome.UNREADABLE) -> HandIn:
    return HandIn(place, None, Verification(outcome, detail))


def _examined(
    task: _Task, crew: Crew, spared: int, most_seconds: float | None, given_up: Event
) -> HandIn | Place | list[_Task]:
    place = task.place
    if not (_is_expected(place) or _begins_as_snapshot(task)):
        return place
    if place.ending in _OTHER_ARCHIVES:
        return _refused(place, "It is an archive other than a zip. Unpack it first.")
    try:
        with refusing("it"), ExitStack() as stack:
            file = stack.enter_context(
                task.bundle.unpacked(place.members[-1]) if task.bundle else open_limited(place.path, MAX_SNAPSHOT_BYTES)
            )
            if place.ending == ".zip" and not _holds_snapshot(file):
                if len(place.members) == _DEEPEST_ZIP:
                    raise InputError(f"it is a zip within {_DEEPEST_ZIP} others. Unpack it first.")
                bundle = Bundle(file, stack.pop_all())
                return [_Task(inner, bundle) for inner in bundle.places(place)] or place
            file.seek(0)
            snapshot = read_hand_in(file)
        with crew.sparing(spared):
            check = Verification() if most_seconds is None else replayed(snapshot, crew, most_seconds, given_up)
        return HandIn(place, work_of(snapshot), check)
    except InputError as error:
        costly = isinstance(error.__cause__, TooLarge)
        return _refused(place, str(error), Outcome.TOO_COSTLY if costly else Outcome.UNREADABLE)
    except Cancelled:
        raise
    except (MemoryError, OSError) as error:
        return _refused(place, f"This computer has no room for it: {error!r}.", Outcome.TOO_COSTLY)
    except Exception as error:  # A plug-in may raise anything, and the other fifty-nine must still be read.
        logging.getLogger(__name__).exception("Unexpected error in a hand-in")
        return _refused(place, f"Something went wrong: {error!r}. The log has the details.")


def _begins_as_snapshot(task: _Task) -> bool:
    try:
        if task.bundle:
            beginning = task.bundle.beginning(task.place.members[-1], _FIRST_NAME.stop)
        else:
            with open_limited(task.place.path, MAX_SNAPSHOT_BYTES) as file:
                beginning = file.read(_FIRST_NAME.stop)
    except InputError:
        return False
    return beginning[_FIRST_NAME] == MANIFEST.encode()


def _holds_snapshot(file: BinaryIO) -> bool:
    with reading("the zip"), zipfile.ZipFile(file) as archive:
        return MANIFEST in archive.namelist()
