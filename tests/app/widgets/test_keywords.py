"""PySide finds the setter of `QTimer(interval=…)` by changing a letter's case, which in Turkish gives another."""

import ast
import re
from pathlib import Path

import evogui


def keywords_given_to_qt(sources):
    trees = [ast.parse(source) for source in sources]
    classes = {node.name: node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef)}

    def built_by_qt(name):
        if name not in classes:
            return bool(re.fullmatch(r"(\w+\.)*Q[A-Z]\w+", name))
        has_own = any(getattr(member, "name", "") == "__init__" for member in classes[name].body)
        return not has_own and inherits_from_qt(classes[name])

    def inherits_from_qt(node):
        return any(built_by_qt(ast.unparse(base)) for base in node.bases[:1])

    def calls(node):
        return [each for each in ast.walk(node) if isinstance(each, ast.Call) and each.keywords]

    found = [call for tree in trees for call in calls(tree) if built_by_qt(ast.unparse(call.func))]
    for node in filter(inherits_from_qt, classes.values()):
        found += [call for call in calls(node) if ast.unparse(call.func) == "super().__init__"]
    return [ast.unparse(call) for call in found]


def test_no_qt_object_is_given_a_property_by_keyword():
    assert keywords_given_to_qt(path.read_bytes() for path in Path(evogui.__file__).parent.rglob("*.py")) == []


def test_the_search_sees_through_subclasses():
    source = (
        "class Bare(QFrame): pass\n"
        "class Own(Bare):\n"
        "    def __init__(self, role): super().__init__(indent=1)\n"
        "QTimer(interval=1), Bare(indent=2), Own(role=3)"
    )
    assert keywords_given_to_qt([source]) == ["QTimer(interval=1)", "Bare(indent=2)", "super().__init__(indent=1)"]
