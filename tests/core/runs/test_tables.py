"""Workbooks, read back with another library than the one that wrote them."""

import csv
import math
import tempfile

import numpy as np
import pytest
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from evocore import Cancelled, Run, write_history
from evocore.base import workbooks
from evocore.runs.tables import cell, write_table


@pytest.fixture
def run():
    run = Run.start("what-where-weights", settings={"population": 4})
    run.advance(3)
    run.change(weight_mutation_rate=0.01)
    run.advance(4)
    return run


def test_a_workbook_holds_the_same_table_as_csv_with_numbers_as_numbers(run, tmp_path):
    for name in ("a.csv", "a.XLSX"):
        write_history(run.frame(), tmp_path / name)
    header, *rows = load_workbook(tmp_path / "a.XLSX").active.values
    names, *lines = csv.reader((tmp_path / "a.csv").read_text("utf-8").splitlines())
    assert list(header) == names
    statistics = 1 + len(run.stats)
    assert np.array([row[1:statistics] for row in rows]) == pytest.approx(run.frame().history, rel=1e-15)
    assert [list(map(cell, row[statistics:])) for row in rows] == [line[statistics:] for line in lines]
    assert [row[header.index("weight_mutation_rate")] for row in rows] == [0.1] * 4 + [0.01] * 4


def test_text_stays_text(tmp_path):
    texts = ["=1+1", "{=A1}", "#N/A", "1.5", "007", "mailto:a", " é 神经 ", "a\x1bb", "<r><t>a</t></r>", "a & b"]
    write_table(tmp_path / "a.xlsx", texts, [texts])
    for row in load_workbook(tmp_path / "a.xlsx").active:
        assert [(each.data_type, unescape(each.value), each.hyperlink) for each in row] == [
            ("s", text, None) for text in texts
        ]


def test_no_number_is_changed_to_fit(tmp_path):
    values = [2**63 - 1, np.int64(7), np.float32(0.1), math.nan, math.inf, "", True]
    write_table(tmp_path / "a.xlsx", list("abcdefg"), [values])
    _, row = load_workbook(tmp_path / "a.xlsx").active.values
    assert row == (str(2**63 - 1), 7, 0.1, None, "inf", None, True)


@pytest.mark.parametrize(("limit", "steps"), [(4, [[0, 1, 2], [3, 4, 5], [6, 7]]), (9, [list(range(8))])])
def test_a_table_too_long_for_a_sheet_goes_on_in_the_next(run, tmp_path, monkeypatch, limit, steps):
    monkeypatch.setattr(workbooks, "SHEET_ROWS", limit)
    write_history(run.frame(), tmp_path / "a.xlsx")
    columns = [[row[0] for row in sheet.values] for sheet in load_workbook(tmp_path / "a.xlsx")]
    assert columns == [["step", *each] for each in steps]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_cancelled_table_leaves_nothing_behind(run, tmp_path, monkeypatch, name):
    def cancel(done, total):
        assert (done, total) == (4, 8)
        raise Cancelled

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(Cancelled):
        write_history(run.frame(), tmp_path / name, progress=cancel)
    assert not list(tmp_path.iterdir())
