import csv
from xml.etree import ElementTree

import pytest
from PIL import Image

from evocore import Crew, InputError, Run
from evogui.cli import main
from evogui.export import animation, export
from evogui.views.scene import Choices


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def texts_of(path):
    return ["".join(text.itertext()) for text in ElementTree.parse(path).iterfind(".//{*}text")]


@pytest.mark.parametrize(
    ("first", "last", "kept"),
    [
        (20, 30, slice(20, 31)),
        (26, None, slice(26, None)),
        (None, 25, slice(26)),
        (0, 0, slice(1)),
        (40, 999, slice(40, 41)),
    ],
)
def test_a_table_of_a_stretch_has_just_those_rows_of_the_whole(run, tmp_path, first, last, kept):
    export(run.frame(), tmp_path / "whole.csv")
    run.seek(22)
    export(run.frame(), tmp_path / "part.csv", from_step=first, to_step=last)
    assert rows_of(tmp_path / "part.csv") == rows_of(tmp_path / "whole.csv")[kept]


def test_the_command_draws_a_stretch(run, tmp_path):
    run.save(tmp_path / "run.evo")
    words = ["--view", "history", "--from", "31", "--to", "35"]
    assert not main(["export", str(tmp_path / "run.evo"), *words, "--out", str(tmp_path / "part.svg")])
    texts = texts_of(tmp_path / "part.svg")
    assert {"31", "32", "33", "34", "35"} <= set(texts)
    assert not any("Architecture mutation" in text for text in texts)


def test_a_gif_plays_through_the_stretch(what_where, tmp_path, monkeypatch):
    sheets, draw = [], animation.sheet_pixels
    monkeypatch.setattr(animation, "sheet_pixels", lambda sheet, dpi: sheets.append(sheet) or draw(sheet, 20))
    export(what_where, tmp_path / "part.gif", view="history", from_step=27, to_step=30)
    assert [sheet.title.split()[-1] for sheet in sheets] == ["27", "28", "29", "30"]
    assert {(chart.x.low, chart.x.high) for sheet in sheets for chart in sheet.rows[0][0].charts} == {(27, 30)}
    with Image.open(tmp_path / "part.gif") as image:
        assert image.n_frames == 4


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.svg", {"from_step": 41}, "run ends at 40"),
        ("a.csv", {"from_step": 9, "to_step": 8}, "before it begins"),
        ("a.csv", {"from_step": -1}, "The first step"),
        ("a.csv", {"to_step": 5, "population": True}, "of one step"),
        ("a.json", {"to_step": 5}, "of one step"),
        ("a.svg", {"choices": {"history": Choices(added=("error_bset",))}}, "error_best"),
    ],
)
def test_a_stretch_or_a_choice_that_makes_no_sense_is_refused(frame, tmp_path, name, options, cause):
    with pytest.raises(InputError, match=cause):
        export(frame, tmp_path / name, **options)
    assert not (tmp_path / name).exists()


def test_the_window_exports_what_is_on_screen(window, drive, tmp_path):
    drive.run_to(30)
    other = Run.start("what-where-weights", 7, crew=Crew(1))
    other.advance(30)
    window.views.show_other_seeds([other.frame()])
    window.views.enlarge("history")
    window.views.time.show((21, 25))
    window.views.choose("history", Choices(frozenset({"error_total"}), ("error_best",)))
    for caption, name in (
        ("What is on show, as a figure…", "shown.svg"),
        ("The statistics of generations 21 to 25, as a table…", "shown.csv"),
    ):
        drive.choose("File", "Export", caption)
        drive.choose_file(tmp_path / name)
        drive.finish_jobs()
    texts = set(texts_of(tmp_path / "shown.svg"))
    assert {"best error", "range of 1 other seed", "21", "25"} <= texts
    assert "total" not in texts
    rows = [(row["seed"], int(row["step"])) for row in rows_of(tmp_path / "shown.csv")]
    assert rows == [(seed, step) for seed in "17" for step in range(21, 26)]


def test_a_run_is_exported_as_its_snapshot_is(run, tmp_path):
    for name, source in (("run.csv", run), ("snapshot.csv", run.snapshot())):
        export(source, tmp_path / name, from_step=20, to_step=30)
    assert rows_of(tmp_path / "run.csv") == rows_of(tmp_path / "snapshot.csv") != []
