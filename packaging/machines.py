"""Where the builds and the tests of other platforms run: this computer, and on Debian its stand-ins for others.

Each sets itself up on first use, in a cache folder that later runs reuse. The stand-ins need root.
"""

import os
import platform
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Self

ROOT = Path(__file__).resolve().parents[1]
CACHE = Path(os.environ.get("EVOGUI_PLATFORMS") or Path.home() / ".cache" / "evogui-platforms").resolve()
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
PYTHON = "3.12"
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
_OLDEST_WHEELS = {"linux": "{}-manylinux_2_28", "macos": "{}-apple-darwin", "windows": "x86_64-pc-windows-msvc"}
"""uv's names for platforms. Wheels chosen for this very computer would not run on older ones."""

Word = str | Path


def call(*command: Word) -> None:
    subprocess.run(command, check=True)


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def provide(*packages: str) -> None:
    """Install those of these Debian packages that are missing."""
    states = subprocess.run(["dpkg-query", "-Wf", "${db:Status-Status} ", *packages], capture_output=True, text=True)
    if states.stdout.split() != ["installed"] * len(packages):
        if os.geteuid():
            sys.exit(f"System packages are missing: sudo apt-get install {' '.join(packages)}")
        call("apt-get", "update")
        call("apt-get", "install", "-y", "--no-install-recommends", *packages)


def _conda(name: str, *request: str) -> Path:
    folder = CACHE / name
    if not (folder / "conda-meta" / "history").exists():
        if not shutil.which("micromamba"):
            sys.exit("This needs micromamba, which fetches Python and uv from conda-forge.")
        command = ["micromamba", "create", "-qy", "-p", str(folder), "--override-channels", "-c", "conda-forge"]
        packages = {"CONDA_PKGS_DIRS": str(CACHE / "conda-packages")}  # Their licences are read there, under Wine too.
        subprocess.run([*command, *request], env=os.environ | packages, check=True)
    return folder


def _uv(*arguments: Word) -> None:
    folder = _conda("tools", "uv")
    uv = shutil.which("uv", path=os.pathsep.join([str(folder / "bin"), str(folder / "Library" / "bin")]))
    assert uv
    call(uv, "--quiet", "--no-config", *arguments, "--python", sys.executable)


def build_wheel(folder: Path) -> Path:
    _uv("build", "--wheel", "--out-dir", emptied(folder), ROOT)
    return next(folder.glob("*.whl"))


def _debian_root(name: str, release: str, *packages: str) -> Path:
    folder, finished = CACHE / name, CACHE / f"{name}.holds"
    wanted = " ".join([release, *packages])
    provide("bubblewrap", "debian-archive-keyring", "debootstrap")
    if not (finished.exists() and finished.read_text() == wanted):
        call("debootstrap", "--variant=minbase", f"--include={','.join(packages)}", release, emptied(folder))
        finished.write_text(wanted)
    return folder


class Machine(ExitStack):
    """This computer. Programs run between entering and leaving it."""

    system = SYSTEM
    conda_options: tuple[str, ...] = ()
    wheels = _OLDEST_WHEELS[SYSTEM].format(platform.machine().lower().replace("arm64", "aarch64"))

    def __init__(self) -> None:
        super().__init__()
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}

    def python_with(self, name: str, wheel: Path, extras: str = "", *others: str) -> Path:
        """A Python of this machine's kind, which holds evogui's wheel, what that needs, `others`, and nothing else."""
        folder = _conda(name, *self.conda_options, f"python={PYTHON}")
        windows = self.system == "windows"
        site = folder / ("Lib" if windows else f"lib/python{PYTHON}") / "site-packages"
        where = ("--target", site, "--python-version", PYTHON, "--python-platform", self.wheels)
        rules = ("--exact", "--only-binary", ":all:", "--constraints", CONSTRAINTS, "--reinstall-package", "evogui")
        _uv("pip", "install", *where, *rules, f"evogui{extras} @ {wheel.as_uri()}", *others)
        return folder / ("python.exe" if windows else f"bin/python{PYTHON}")

    def path(self, path: Path) -> str:
        """What programs there call a file of ours."""
        return str(path)

    def command(self, *words: Word) -> list[str]:
        return [self.path(word) if isinstance(word, Path) else word for word in words]

    def run(self, *words: Word, cwd: Path = CACHE, show: bool = True) -> str:
        """Returns what the program printed, and raises `CalledProcessError` if it failed."""
        command, printed = self.command(*words), b""
        with subprocess.Popen(  # Python under Wine cannot start on a terminal or a file.
            command,
            cwd=cwd,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if show else subprocess.PIPE,
        ) as process:
            assert process.stdout
            while show and (chunk := os.read(process.stdout.fileno(), 4096)):
                sys.stdout.buffer.write(chunk)
                sys.stdout.flush()
                printed += chunk
            rest, complaints = process.communicate()
        if process.returncode:
            sys.stderr.buffer.write(complaints or b"")
            raise subprocess.CalledProcessError(process.returncode, [str(word) for word in words])
        return (printed + rest).decode(errors="replace")

    def start_screen(self) -> None:
        provide("xvfb")
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1920x1080x24"]
        screen = self.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        self.callback(screen.terminate)
        assert screen.stdout
        self.environment["DISPLAY"] = f":{int(screen.stdout.readline())}"


class Wine(Machine):
    """Windows on x86-64, with no network. It is Debian 13's Wine 10, because Qt aborts under Debian 12's Wine 8."""

    system = "windows"
    conda_options = ("--platform", "win-64")
    wheels = _OLDEST_WHEELS["windows"]

    def __init__(self, prefix: Path) -> None:
        """`prefix` holds its drive C: and its registry."""
        super().__init__()
        self.prefix = prefix
        self.environment = {
            "PATH": "/usr/bin",
            "HOME": str(prefix),
            "USER": "student",
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            # No debugger or add-on may wait for a click.
            "WINEDLLOVERRIDES": "winedbg.exe,winemenubuilder.exe,mscoree,mshtml=d;ucrtbase=n,b;"
            "vcruntime140,vcruntime140_1,msvcp140,msvcp140_1,msvcp140_2=n",  # A new Windows has none of its own.
        }

    def __enter__(self) -> Self:
        self._root = _debian_root(
            "wine-root", "trixie", "wine64", "wine", "fonts-dejavu-core", "fonts-liberation", "wixl", "wixl-data"
        )
        self.prefix.mkdir(parents=True, exist_ok=True)
        self.start_screen()
        self._quietly("/usr/lib/wine/wineserver64", "--persistent")
        self.callback(self._quietly, "/usr/lib/wine/wineserver64", "--wait")
        self.callback(self._quietly, "/usr/lib/wine/wineserver64", "--kill")
        self._quietly("/usr/lib/wine/wine64", "wineboot")  # Its services would hold a later program's pipe open.
        library = self.prefix / "drive_c" / "windows" / "system32" / "ucrtbase.dll"
        library.unlink()  # NumPy needs more of the C library than Wine's has, so it gets the one that Windows has.
        shutil.copy(_conda("ucrt", *self.conda_options, "ucrt") / library.name, library)
        return self

    def install_fonts(self) -> None:
        """Wine leaves Windows' folder of fonts empty, and Qt looks only there when it draws off screen."""
        for font in self._root.glob("usr/share/fonts/truetype/dejavu/*.ttf"):
            shutil.copy(font, self.prefix / "drive_c" / "windows" / "Fonts")

    def path(self, path: Path) -> str:
        drive = self.prefix / "drive_c"
        named = f"C:/{path.relative_to(drive)}" if path.is_relative_to(drive) else f"Z:{path}"
        return named.replace("/", "\\")

    def command(self, *words: Word) -> list[str]:
        return self.beside_wine("/usr/lib/wine/wine64", *super().command(*words))

    def beside_wine(self, *words: Word) -> list[str]:
        """The command for a Linux program in Wine's root."""
        shared = [word for folder in ("/tmp", str(CACHE), str(ROOT)) for word in ("--bind", folder, folder)]
        system = ["--bind", str(self._root), "/", "--dev-bind", "/dev", "/dev", "--bind", "/proc", "/proc"]
        return ["bwrap", *system, "--ro-bind", "/sys", "/sys", *shared, "--unshare-net", *map(str, words)]

    def _quietly(self, *words: str) -> None:
        nothing = subprocess.DEVNULL
        command = self.beside_wine(*words)
        subprocess.run(command, env=self.environment, stdin=nothing, stdout=nothing, stderr=nothing, check=True)


class Arm(Machine):
    """Linux on ARM64, through QEMU. It has no Qt, and its programs cannot start others."""

    conda_options = ("--platform", "linux-aarch64")
    wheels = "aarch64-manylinux_2_36"

    def __enter__(self) -> Self:
        provide("qemu-user-static", "libc6-arm64-cross", "libstdc++6-arm64-cross")
        self.environment["OPENBLAS_NUM_THREADS"] = "1"
        self.environment.pop("OPENBLAS_CORETYPE", None)
        return self

    def command(self, *words: Word) -> list[str]:
        return ["qemu-aarch64-static", "-cpu", "neoverse-n1", "-L", "/usr/aarch64-linux-gnu", *super().command(*words)]


class BareLinux(Machine):
    """A user without privileges or network, on a read-only Debian 12 that has a desktop's basics and no Python."""

    USER = 1000
    DESKTOP = ("libgl1", "libegl1", "libglib2.0-0", "libdbus-1-3", "libfontconfig1", "fonts-dejavu-core", "xkb-data")

    def __init__(self, share: Path, home: Path) -> None:
        """Of our files it can read `share`, and write `home`."""
        super().__init__()
        self._mounts = {"/srv": share, "/home": home}
        self.environment = {"PATH": "/usr/bin", "HOME": "/home", "LANG": "C.UTF-8"}

    def __enter__(self) -> Self:
        self._root = _debian_root("bare-root", "bookworm", *self.DESKTOP)
        os.chown(self._mounts["/home"], self.USER, self.USER)
        self.start_screen()
        return self

    def path(self, path: Path) -> str:
        return next(f"{at}/{path.relative_to(ours)}" for at, ours in self._mounts.items() if path.is_relative_to(ours))

    def command(self, *words: Word) -> list[str]:
        system = ["--ro-bind", str(self._root), "/", "--dev", "/dev", "--proc", "/proc", "--ro-bind", "/sys", "/sys"]
        temporary = ["--perms", "1777", "--tmpfs", "/tmp", "--ro-bind", "/tmp/.X11-unix", "/tmp/.X11-unix"]
        files = ["--ro-bind", str(self._mounts["/srv"]), "/srv", "--bind", str(self._mounts["/home"]), "/home"]
        user = ["setpriv", f"--reuid={self.USER}", f"--regid={self.USER}", "--clear-groups"]
        return [
            "bwrap",
            *system,
            *temporary,
            *files,
            "--chdir",
            "/home",
            "--unshare-net",
            *user,
            *super().command(*words),
        ]
