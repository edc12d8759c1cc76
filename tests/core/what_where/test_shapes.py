"""Users' own shapes: how they are written, and what they leave a network unable to know."""

import numpy as np
import pytest

from evocore import InputError, Run
from evocore.runs.sources import open_source
from evocore.studies.sweep_plan import SweepPlan
from evocore.what_where.settings import WhatWhereSettings
from evocore.what_where.shapes import Shapes, shape_set
from reference import what_where as reference

RUECKL = shape_set(0)
BARS = Shapes(" ".join(["111/000/000", "000/111/000", *RUECKL.split()[2:]]))


def typed(text):
    return WhatWhereSettings().changed({"shapes": text}).shapes


@pytest.mark.parametrize("gap", ["  ", "\r\n", "\t", ", ", ";", "\N{NO-BREAK SPACE}"])
def test_shapes_read_alike_however_they_are_spaced(gap):
    assert typed(f" {BARS.replace(' ', gap).replace('/', ' / ')}\n") == BARS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "nine shapes with spaces between, not 0"),
        (RUECKL + " 111/111/111", "not 10"),
        (RUECKL.replace("101/110/100", "101/11/100"), "shape 2 is '101/11/100'"),
        (RUECKL.replace("111/010/010", "111/020/010"), "shape 1"),
        ("set 1001", "from 0 to 1000"),
        (["111/010/010"] * 9, "shapes must be nine shapes like"),
    ],
)
def test_bad_shapes_are_refused_with_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        typed(text)


def test_known_shapes_go_by_a_name_that_can_be_typed_back():
    assert [typed(name).short for name in ("rueckl", "set 0", "Set 12")] == ["Rueckl", "Rueckl", "set 12"]
    assert BARS.short.startswith("drawn")


def test_rueckls_shapes_given_as_text_and_a_set_given_either_way_make_the_same_run():
    def digest(**settings):
        return Run.start("what-where-weights", 1, {"population": 3} | settings).digest

    assert digest() == digest(shapes=str(RUECKL)) != digest(shape_set=3) == digest(shapes="set 3")


def test_giving_shapes_puts_a_numbered_set_aside():
    assert WhatWhereSettings(shape_set=3).changed({"shapes": BARS}).shapes_at(0) == BARS
    with pytest.raises(InputError, match="shape_set chooses them"):
        WhatWhereSettings().changed({"shapes": BARS, "shape_set": 3})


def test_shifted_twins_are_named_with_the_error_that_they_leave():
    """Six retinas each have two answers, so on twelve patterns two outputs a task miss by a half."""
    assert BARS.confusions == {(0, 1): 6}
    assert BARS.lowest_errors().tolist() == [3, 3]
    assert BARS.lowest_errors(margin=0.25).tolist() == [0.75, 0.75]
    assert "1 and 2 (at 6 of 9 positions)" in BARS.doubts()
    assert "6: What 3, Where 3" in BARS.doubts()
    assert (RUECKL.confusions, RUECKL.doubts(), RUECKL.lowest_errors().tolist()) == ({}, "", [0, 0])


def test_equal_shapes_cost_only_what_and_a_blank_one_only_where():
    twins, blank = (Shapes(" ".join([first, *RUECKL.split()[1:]])) for first in (RUECKL.split()[4], "000/000/000"))
    assert (twins.confusions, twins.lowest_errors().tolist()) == ({(0, 4): 9}, [4.5, 0])
    assert blank.lowest_errors() == pytest.approx([0, 4])
    assert "Shape 1 is blank" in blank.doubts()


@pytest.mark.parametrize("seed", range(5))
def test_the_lowest_error_is_that_of_the_best_table_of_answers(seed):
    grids = np.random.default_rng(seed).random((9, 3, 3)) < 0.2
    retinas, targets = reference.task(grids)
    seen = np.eye(81)[np.unique(retinas, axis=0, return_inverse=True)[1].ravel()]
    misses = seen @ np.linalg.lstsq(seen, targets, rcond=None)[0] - targets
    expected = [np.square(part).sum() / 2 for part in np.split(misses, 2, axis=1)]
    assert sum(expected) > 0
    assert Shapes.of(grids).lowest_errors() == pytest.approx(expected)


def test_shapes_come_from_a_settings_file_and_travel_in_the_snapshot(tmp_path):
    lines = BARS.replace(" ", "\n")
    (tmp_path / "own.toml").write_text(f'preset = "what-where-weights"\npopulation = 3\nshapes = """\n{lines}\n"""')
    run = open_source(tmp_path / "own.toml")
    run.advance(2)
    run.change(shapes="set 2")
    run.advance(2)
    run.save(tmp_path / "own.evo")
    opened = Run.load(tmp_path / "own.evo")
    assert (opened.frame().first_settings.shapes.confusions, opened.settings.shapes.short) == ({(0, 1): 6}, "set 2")
    for each in (run, opened):
        each.seek(3)
    assert opened.digest == run.digest


def test_a_sweep_takes_shapes_that_begin_with_a_zero_and_names_them_briefly():
    dark_first = " ".join(reversed(RUECKL.split()))
    plan = SweepPlan("what-where-weights", {"shapes": f"rueckl,{dark_first}"}, seeds=1)
    assert [plan.label(0), plan.label(1)] == ["shapes = Rueckl", f"shapes = {Shapes(dark_first).short}"]
