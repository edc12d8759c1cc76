"""The rules of docs/architecture.md that no import contract can hold."""

import ast
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
MODULES = [*(ROOT / "core").rglob("*.py"), *(ROOT / "evogui").rglob("*.py")]


def test_no_folder_has_more_than_twenty_modules():
    counts = Counter(module.parent for module in MODULES)
    assert {folder: count for folder, count in counts.items() if count > 20} == {}


def test_no_two_classes_share_a_name():
    trees = (ast.parse(module.read_bytes()) for module in MODULES)
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and not name.startswith("_")] == []
