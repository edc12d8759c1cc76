"""How many cores this process can keep busy."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from math import ceil
from pathlib import Path, PurePosixPath


def usable_cores() -> int:
    """Those that it may run on, or fewer under a CPU quota, such as a container's."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(allowed, quota(Path("/")) or allowed)


@cache
def quota(root: Path) -> int | None:
    """The tightest limit on this process's Linux control group and those above it, rounded up to whole cores."""
    limits = []
    for folder, files in _control_groups(root):
        with suppress(OSError, ValueError):  # No limit is a missing file, "max" or −1.
            time, period = map(int, " ".join((folder / name).read_text("ascii") for name in files).split())
            limits += [ceil(time / period)] if time > 0 else []
    return min(limits, default=None)


def _control_groups(root: Path) -> Iterator[tuple[Path, tuple[str, ...]]]:
    """A container may see its own group as the topmost, while `/proc` gives the host's name for it."""
    with suppress(OSError):
        for line in os.fsdecode((root / "proc/self/cgroup").read_bytes()).splitlines():
            _, controllers, name = line.split(":", 2)
            group = PurePosixPath(name.lstrip("/"))
            for level in (group, *group.parents):
                if not controllers:  # Version 2.
                    yield root / "sys/fs/cgroup" / level, ("cpu.max",)
                elif "cpu" in controllers.split(","):
                    yield root / "sys/fs/cgroup/cpu" / level, ("cpu.cfs_quota_us", "cpu.cfs_period_us")
