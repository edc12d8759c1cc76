import json
from dataclasses import dataclass

import pytest

from evogui.cli import main


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def refusal(self):
        """The one line that bad input earns."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self
        return self.err


@pytest.fixture
def evogui(capsys, tmp_path, monkeypatch):
    """Runs a command line in an empty folder: a string of words, then any that hold spaces."""
    monkeypatch.chdir(tmp_path)

    def call(line, *words):
        status = main([*line.split(), *map(str, words)])
        return Result(status, *capsys.readouterr())

    return call
