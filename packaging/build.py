"""`python packaging/build.py SYSTEM` builds that system's download from the wheel, into dist/.

linux and windows are built on Debian or Ubuntu, the second under Wine and as root. macos is built on a Mac.
"""

import argparse
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from machines import CACHE, ROOT, SYSTEM, Machine, Wine, build_wheel, call, emptied, provide

HERE = Path(__file__).resolve().parent
DIST = ROOT / "dist"
MAX_BYTES = 200_000_000
LICENCES = "LICENCES.txt"


def freeze(machine: Machine, work: Path) -> str:
    """Makes `work/frozen`, and leaves the licences and pictures in `work`. Returns the download's name."""
    wheel = build_wheel(work / "wheel")
    python = machine.python_with(f"build-{machine.system}", wheel, "", "pyinstaller")
    if machine.system == "linux":  # What Qt needs must be here, to be taken along.
        provide("binutils", "xz-utils", *machine.run(python, "-P", "-m", "evogui.display", show=False).split())
    folders = ("--workpath", work / "analysis", "--distpath", work / "frozen")
    machine.run(python, "-P", "-m", "PyInstaller", "--log-level", "WARN", *folders, HERE / "evogui.spec", cwd=work)
    return f"evogui-{wheel.name.split('-')[1]}-{machine.system}"


def linux(work: Path, quick: bool) -> Path:
    machine = Machine()
    # Where Python and the system both have a library, take Python's, which was built for an older glibc.
    machine.environment["LD_LIBRARY_PATH"] = str(CACHE / "build-linux" / "lib")
    download = DIST / f"{freeze(machine, work)}-{platform.machine()}.tar.xz"
    folder = work / "frozen" / "evogui"
    shutil.copy(work / LICENCES, folder)
    shutil.copy(work / "icon.png", folder)
    for_everyone = ("--owner=0", "--group=0", "--mode=a+rX,go-w")
    call("tar", "-cf", download, "-I", f"xz -{0 if quick else 6}", *for_everyone, "-C", folder.parent, folder.name)
    return download


def windows(work: Path, quick: bool) -> Path:
    wine = Wine(CACHE / "prefix-build")
    wine.environment["WINEPATH"] = wine.path(CACHE / "build-windows" / "Library" / "bin")  # Python's own DLLs.
    with wine:
        name = freeze(wine, work)
    return installer(wine, work, name)


def installer(wine: Wine, work: Path, name: str) -> Path:
    folder, download = work / "frozen" / "evogui", DIST / f"{name}-x86_64.msi"
    shutil.copy(work / LICENCES, folder)
    paragraphs = [" ".join(paragraph.split()) for paragraph in (ROOT / "LICENSE").read_text("ascii").split("\n\n")]
    paragraphs.append(f"The libraries inside have their own licences, which are installed as {LICENCES}.")
    (work / "License.rtf").write_text(r"{\rtf1\ansi{\fonttbl\f0 Tahoma;}\fs16 " + r"\par\par ".join(paragraphs) + "}")

    def tool(*words: str | Path, given: str = "") -> str:
        return subprocess.check_output(wine.beside_wine(*words), input=given, text=True, cwd=work)

    files = "\n".join(str(path) for path in sorted(folder.rglob("*")) if path.is_file())
    placing = ("--directory-ref", "INSTALLDIR", "--component-group", "Files", "--var", "var.Folder", "--win64")
    (work / "files.wxs").write_text(tool("wixl-heat", "--prefix", f"{folder}/", *placing, given=files))
    tool("sh", "-c", "cp -r /usr/share/wixl-*/ext . && cp *.bmp ext/ui/bitmaps")  # Its dialogs, with our pictures.
    values = ("-D", f"Folder={folder}", "-D", "Win64=yes", "-D", f"Version={name.split('-')[1]}")
    dialogs = ("--extdir", "ext", "--ext", "ui")
    tool("wixl", "-a", "x64", *dialogs, *values, "-o", download, HERE / "evogui.wxs", "files.wxs")
    return download


def macos(work: Path, quick: bool) -> Path:
    download = DIST / f"{freeze(Machine(), work)}-{platform.machine()}.dmg"
    disk = emptied(work / "disk")
    (work / "frozen" / "evogui.app").rename(disk / "evogui.app")
    (disk / "Applications").symlink_to("/Applications")
    shutil.copy(work / LICENCES, disk)
    layout = ("-volname", "evogui", "-fs", "HFS+", "-format", "UDZO" if quick else "ULMO")
    call("hdiutil", "create", "-ov", *layout, "-srcfolder", disk, download)
    return download


def main() -> None:
    builders = {"linux": linux, "windows": windows, "macos": macos}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=builders)
    parser.add_argument("--quick", action="store_true", help="compress less, where there is a choice")
    arguments = parser.parse_args()
    if (host := "macos" if arguments.system == "macos" else "linux") != SYSTEM:
        parser.error(f"{arguments.system} is built on {host}.")
    DIST.mkdir(exist_ok=True)
    download = builders[arguments.system](emptied(CACHE / f"work-{arguments.system}"), arguments.quick)
    size = download.stat().st_size
    print(f"{download}: {size / 1e6:.0f} MB")
    if size > MAX_BYTES:
        sys.exit(f"That is over the limit of {MAX_BYTES / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
