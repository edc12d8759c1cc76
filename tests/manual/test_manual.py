"""The manual's reference page is current, and its Python examples run."""

import re

import pytest

from manual.settings_page import PAGE, settings_page


def test_the_settings_page_is_current():
    assert PAGE.read_text("utf-8") == settings_page(), "Run `python tests/manual/settings_page.py`."


@pytest.mark.parametrize(
    "page",
    [
        "python.md",
        "snapshots.md",
        "sweeps.md",
        "inspecting.md",
        "own-task.md",
        "own-boundaries.md",
        "heredity.md",
        "class.md",
    ],
)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (PAGE.parent / page).read_text("utf-8"), re.DOTALL)
    assert examples
    exec("\n".join(examples), {})
