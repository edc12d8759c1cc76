"""The licences of whatever a download holds. Each file is traced to its wheel, conda package or Debian package."""

import json
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path

TEXTS = Path(__file__).with_name("licence-texts")
_LICENCE_NAME = re.compile("licen[cs]e|copying|notice|authors", re.IGNORECASE)
_RULE = "=" * 79


@dataclass(frozen=True, order=True)
class Package:
    name: str
    texts: tuple[Path, ...]


def _wheels() -> Iterator[tuple[Path, Package]]:
    for wheel in distributions():
        files = {str(file): Path(str(file.locate())).resolve() for file in wheel.files or ()}
        texts = [path for name, path in files.items() if _LICENCE_NAME.search(name) and ".py" not in path.suffix]
        if wheel.name.startswith(("PySide6", "shiboken6")):  # Their wheels leave out the licence that we use.
            texts = [TEXTS / name for name in ("Qt.txt", "LGPL-3.0.txt", "GPL-3.0.txt")]
        package = Package(f"{wheel.name} {wheel.version}", tuple(texts))
        yield from ((path, package) for path in files.values())


def _conda_packages() -> Iterator[tuple[Path, Package]]:
    for listing in Path(sys.prefix, "conda-meta").glob("*.json"):
        record = json.loads(listing.read_text("utf-8"))
        found = Path(record["extracted_package_dir"]).glob("info/licenses/**/*")
        texts = sorted(path for path in found if path.is_file() and path.suffix.lower() not in (".docx", ".rtf"))
        package = Package(f"{record['name']} {record['version']}", tuple(texts))
        yield from ((Path(sys.prefix, name).resolve(), package) for name in record["files"])


def _debian_package(file: Path) -> Package:
    name = subprocess.check_output(["dpkg-query", "--search", f"*/{file.name}"], text=True).split(":")[0]
    return Package(name, (Path("/usr/share/doc", name, "copyright"),))


def covering(sources: Iterable[str], made_in: Iterable[Path]) -> str:
    """One text for all of `sources`, apart from our own in `made_in`. It fails if any has no licence."""
    owners = dict(_conda_packages()) | dict(_wheels())
    files = {Path(source).resolve() for source in sources if source != "-"}  # "-" is a namespace package.
    ours = {file for folder in made_in for file in files if file.is_relative_to(folder.resolve())}
    packages = sorted({owners.get(file) or _debian_package(file) for file in files - ours})
    if bare := [package.name for package in packages if not package.texts]:
        sys.exit(f"No licence text was found for {', '.join(bare)}.")
    parts = ["evogui's download holds these packages. Their licences follow.", "\n".join(p.name for p in packages)]
    for package in packages:
        parts.append(f"{_RULE}\n{package.name}\n{_RULE}")
        parts += dict.fromkeys(path.read_text("utf-8", "replace").strip() for path in package.texts)
    return "\n\n".join(parts) + "\n"
