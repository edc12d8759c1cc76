# PyInstaller's recipe, which build.py runs in a Python that holds only the wheel, its dependencies and PyInstaller.
import sys
from importlib.metadata import distribution
from pathlib import Path

sys.path.append(SPECPATH)

import artwork
import licences
from PyInstaller.utils.hooks import copy_metadata

from evogui.display import X11_LIBRARIES

WORK = Path.cwd()
wheel = distribution("evogui")
own = [file for file in wheel.files if Path(wheel.locate_file(file.parts[0]), "__init__.py").exists()]
modules = [".".join(file.with_suffix("").parts).removesuffix(".__init__") for file in own if file.suffix == ".py"]
data = [(str(file.locate()), str(file.parent)) for file in own if file.suffix not in (".py", ".pyc")]

analysis = Analysis(
    [str(Path(SPECPATH, "start.py"))],
    hiddenimports=modules,  # Commands and experiments are imported by name.
    datas=data + copy_metadata("evogui", recursive=True),
    module_collection_mode={file.parts[0]: "pyz+py" for file in own},  # The kernel cache hashes their text.
    excludes=["tkinter", "setuptools", "readline", "numba.np.ufunc.omppool", "numba.np.ufunc.tbbpool"],
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
)


def wanted(name, source, kind):
    if kind == "SYMLINK":  # A Windows share cannot hold links, and on Linux each library finds its neighbours anyway.
        return sys.platform == "darwin"
    if "translations" in Path(name).parts or Path(name).name == "opengl32sw.dll":  # We use neither.
        return False
    if name == "ucrtbase.dll":  # Since Windows 10, only the system's is ever loaded.
        return False
    if name in ("libgcc_s.so.1", "libstdc++.so.6"):  # The graphics driver may need the system's newer ones.
        return False
    # Of this computer's own libraries, only the small ones that many Linux desktops lack.
    lacking = name in X11_LIBRARIES or name in ("libxkbcommon.so.0", "libxcb-render.so.0", "libxcb-util.so.1")
    return lacking or Path(source).resolve().is_relative_to(Path(sys.prefix).resolve()) or kind == "DATA"


binaries = [entry for entry in analysis.binaries if wanted(*entry)]
datas = [entry for entry in analysis.datas if wanted(*entry)]
shipped = [source for _, source, kind in (*analysis.pure, *analysis.scripts, *binaries, *datas) if kind != "SYMLINK"]
notices = WORK / "LICENCES.txt"
notices.write_text(licences.covering(shipped, made_in=[WORK, Path(SPECPATH)]), "utf-8")
artwork.draw(WORK)
code = PYZ(analysis.pure)


def program(name, console):
    icon = {"win32": str(WORK / "icon.ico")}.get(sys.platform)
    return EXE(code, analysis.scripts, name=name, console=console, icon=icon, exclude_binaries=True, upx=False)


if sys.platform == "darwin":
    datas.append((notices.name, str(notices), "DATA"))  # The app is dragged out of the disk image alone.
    snapshot = "evogui.snapshot"
    BUNDLE(
        COLLECT(program("evogui", console=False), binaries, datas, name="evogui", upx=False),
        name="evogui.app",
        icon=str(WORK / "icon.icns"),
        bundle_identifier="evogui.evogui",
        version=wheel.version,
        info_plist={
            "CFBundleVersion": wheel.version,
            "LSMinimumSystemVersion": "13.0",
            "NSPrincipalClass": "NSApplication",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "evogui snapshot",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [snapshot],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": snapshot,
                    "UTTypeDescription": "evogui snapshot",
                    "UTTypeConformsTo": ["public.data", "public.content"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["evo"]},
                }
            ],
        },
    )
else:
    # On Windows a program either has a console or cannot print, so the window gets one of its own.
    windowed = [program("evogui-window", console=False)] if sys.platform == "win32" else []
    COLLECT(program("evogui", console=True), *windowed, binaries, datas, name="evogui", upx=False)
