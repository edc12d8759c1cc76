"""`python packaging/smoke.py DOWNLOAD...` installs each download as a user would, tries it, and removes it.

On Debian or Ubuntu, as root, the Linux one runs in a bare root and the Windows one under Wine.
Each leaves a snapshot and screenshots in dist/smoke, and must continue every snapshot that it finds there.
"""

import argparse
import json
import os
import re
import shutil
import struct
import sys
import tomllib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from machines import CACHE, ROOT, SYSTEM, BareLinux, Machine, Wine, Word, call, emptied

RESULTS = ROOT / "dist" / "smoke"
_RECORDED = json.loads((ROOT / "tests" / "contract" / "digests.json").read_text("utf-8"))["pins"]
PINS = {name: pin for name, pin in _RECORDED.items() if name == pin["preset"]}
"""One for each preset. Some of the others hold settings that no settings file may give."""
PASSED_PIN = next(iter(PINS))
"""It is begun by one download and finished by another."""
AWKWARD = "Élève Müller"
BEGINNINGS = {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF", "gif": b"GIF89a", "csv": b"step", "xlsx": b"PK"}
BLANK_SCREENSHOT_BYTES = 50_000
WINDOWED = 2
"""The subsystem of a Windows program that opens no console."""


def require(condition: object, claim: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {claim}")
    print(f"ok: {claim}", flush=True)


@dataclass
class Installed:
    machine: Machine
    command: Path
    window: Path
    licences: Path
    home: Path

    def __post_init__(self) -> None:
        self.kernels = self.home / "kernels"
        own = {"EVOGUI_CACHE": self.kernels, "EVOGUI_HOME": self.home / "data"}
        self.machine.environment |= {name: self.machine.path(folder) for name, folder in own.items()}

    def evogui(self, *words: Word) -> str:
        return self.machine.run(self.command, *words, show=False)

    def digest(self, source: Path, steps: int, *words: Word) -> Any:
        return json.loads(self.evogui("run", source, "--steps", str(steps), "--json", *words))["digest"]

    def recipe(self, name: str) -> Path:
        values = {"preset": PINS[name]["preset"]} | PINS[name]["settings"]
        if name.startswith("plasticity"):  # These pins are older than the settings, as in the changelog's upgrade step.
            values = {"head_start": True, "centred": False} | values
            if values["scheme"] in ("ss", "g1"):
                del values["mastery_errors"]
        path = self.home / f"{name}.toml"
        path.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items()))
        return path


@contextmanager
def linux(download: Path, work: Path) -> Iterator[Installed]:
    share, home = emptied(work / "share"), emptied(work / "home")
    call("tar", "-xf", download, "-C", emptied(share / AWKWARD))
    folder = share / AWKWARD / "evogui"
    require(not any(path.is_symlink() for path in folder.rglob("*")), "it has no links, which a share may refuse")
    with BareLinux(share, home) as machine:
        yield Installed(machine, folder / "evogui", folder / "evogui", folder / "LICENCES.txt", home)


@contextmanager
def macos(download: Path, work: Path) -> Iterator[Installed]:
    app = work / AWKWARD / "evogui.app"
    call("hdiutil", "attach", "-nobrowse", "-mountpoint", work / "disk", download)
    call("ditto", work / "disk" / app.name, app)
    call("hdiutil", "detach", work / "disk")
    call("codesign", "--verify", "--deep", app)
    program = app / "Contents" / "MacOS" / "evogui"
    yield Installed(Machine(), program, program, app / "Contents/Resources/LICENCES.txt", emptied(work / "home"))


@contextmanager
def windows(download: Path, work: Path) -> Iterator[Installed]:
    native = SYSTEM == "windows"
    machine, drive = (Machine(), work) if native else (Wine(work), work / "drive_c")
    folder = drive / AWKWARD / "my evogui"
    settings = Path(os.environ["APPDATA"]) if native else drive / "users" / "student" / "AppData" / "Roaming"
    shortcut = settings / "Microsoft" / "Windows" / "Start Menu" / "Programs" / "evogui.lnk"
    machine.environment |= {"MSI": machine.path(Path(shutil.copy(download, work))), "FOLDER": machine.path(folder)}

    def batch(line: str) -> str:
        """msiexec wants its quotes in the middle of an argument, where only cmd leaves them."""
        (work / "line.cmd").write_text(f"@{line}\n")
        return machine.run("cmd", "/c", work / "line.cmd", show=False)

    def traces() -> list[bool]:
        opener = batch(r"reg query HKCR\evogui.snapshot\shell\open\command & reg query HKCR\.evo & exit 0")
        path = batch(r"reg query HKCU\Environment /v PATH & exit 0")
        return [shortcut.exists(), "evogui-window.exe" in opener, ".evo" in opener, "my evogui" in path]

    with machine:
        batch('msiexec /i "%MSI%" /qn INSTALLDIR="%FOLDER%"')
        require(all(traces()), "it is in the Start menu, opens .evo files, and is on the PATH")
        window, home = folder / "evogui-window.exe", emptied(drive / AWKWARD / "runs")
        header = window.read_bytes()
        subsystem = struct.unpack_from("<H", header, struct.unpack_from("<I", header, 0x3C)[0] + 92)[0]
        require(subsystem == WINDOWED, "the window has no console")
        yield Installed(machine, folder / "evogui.exe", window, folder / "LICENCES.txt", home)
        (folder / "mine.evo").touch()
        runs = set(home.rglob("*"))
        batch('msiexec /x "%MSI%" /qn')
        require(not any(traces()), "uninstalling undoes the Start menu, the association and the PATH")
        left = [path.name for path in folder.rglob("*") if path.is_file()]
        require(left == ["mine.evo"] and set(home.rglob("*")) == runs, "uninstalling leaves only the user's files")


def try_alone(app: Installed) -> None:
    system = app.machine.system
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    listed = app.licences.read_text("utf-8").lower().replace("_", "-")
    names = ["python", "evogui", *(re.split(r"[^\w-]", requirement)[0].lower() for requirement in needed)]
    require(all(f"=\n{name} " in listed for name in names), "it carries its dependencies' licences")
    for name, pin in PINS.items():
        require(app.digest(app.recipe(name), pin["steps"]) == pin["digests"]["state"], f"{name} has its digest")

    compiled = {path: path.stat().st_mtime_ns for path in app.kernels.iterdir()}
    half = app.home / f"{system}.evo"
    app.digest(app.recipe(PASSED_PIN), PINS[PASSED_PIN]["steps"] // 2, "--out", half)
    shutil.copy(half, RESULTS)
    unchanged = compiled == {path: path.stat().st_mtime_ns for path in app.kernels.iterdir()}
    require(compiled and unchanged, "a later launch compiles nothing")

    for ending, beginning in BEGINNINGS.items():
        app.evogui("export", half, "--out", out := app.home / f"export.{ending}")
        require(out.read_bytes().startswith(beginning), f"it exports {ending}")
    for name in {name.split("-")[0]: name for name in reversed(PINS)}.values():  # One of each experiment.
        picture = app.home / f"{system}-{name}.png"
        app.machine.run(app.window, "--preset", name, "--steps", "10", "--screenshot", picture)
        require(picture.stat().st_size > BLANK_SCREENSHOT_BYTES, f"the window shows {name}")
        shutil.copy(picture, RESULTS)
    try_manual(app)


def try_manual(app: Installed) -> None:
    (manual,) = {path.resolve() for path in app.licences.parent.rglob("evodata/manual")}
    pages = [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md"), *ROOT.glob("docs/images/*.png")]
    same = ((manual / page.relative_to(ROOT)).read_bytes() == page.read_bytes() for page in pages)
    require(all(same), "it carries the manual and its pictures")
    picture = app.home / f"{app.machine.system}-manual.png"
    app.machine.run(app.window, "--manual", "heredity#slow-motion", "--screenshot", picture)
    require(picture.stat().st_size > BLANK_SCREENSHOT_BYTES, "the window shows the manual")
    shutil.copy(picture, RESULTS)


def try_together(app: Installed) -> None:
    pin = PINS[PASSED_PIN]
    for half in sorted(RESULTS.glob("*.evo")):
        digest = app.digest(Path(shutil.copy(half, app.home)), pin["steps"] - pin["steps"] // 2)
        require(digest == pin["digests"]["state"], f"{app.machine.system} finishes what {half.stem} began")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("downloads", nargs="+", type=Path, metavar="DOWNLOAD")
    RESULTS.mkdir(parents=True, exist_ok=True)
    with ExitStack() as installed:
        apps = []
        for download in parser.parse_args().downloads:
            print(download.name, flush=True)
            install = {".xz": linux, ".msi": windows, ".dmg": macos}[download.suffix]
            apps.append(installed.enter_context(install(download, emptied(CACHE / f"smoke-{install.__name__}"))))
            try_alone(apps[-1])
        for app in apps:
            try_together(app)


if __name__ == "__main__":
    main()
