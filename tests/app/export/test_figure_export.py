import csv
import json
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from PIL import Image

from evocore import Cancelled, Crew, InputError, Run, SaveError, __version__
from evogui.export import animation, export
from evogui.export.animation import MOST_PICTURES, picture_steps
from evogui.plots import fonts
from evogui.theme import DARK, channels
from evogui.views.captions import differences

AWKWARD = "=1+1 <b>&amp; $x^2$ \\frac 50%"


def svg_texts(path):
    return ["".join(text.itertext()) for text in ElementTree.parse(path).iterfind(".//{*}text")]


def test_a_figures_metadata_is_enough_to_make_the_run_again(what_where, run, tmp_path):
    export(what_where, tmp_path / "network.png", view="network")
    with Image.open(tmp_path / "network.png") as image:
        assert image.size == (1920, 1080)
        record = json.loads(image.info["Description"])
    assert record["version"] == __version__
    (origin,) = record["runs"]
    again = Run.start(origin["preset"], origin["seed"], origin["settings"], Crew(1))
    for change in origin["changes"]:
        again.advance(change["step"] - again.step)
        again.change(**{change["name"]: change["value"]})
    again.advance(origin["step"] - again.step)
    assert again.digest == run.digest


@pytest.mark.parametrize(
    ("name", "titles"), [("what_where", ["Genetic linkage", "Network"]), ("plasticity", ["Errors by age"])]
)
def test_the_whole_set_as_svg_keeps_its_text_and_its_origin(name, titles, request, tmp_path):
    export(request.getfixturevalue(name), tmp_path / "all.svg", view="all")
    texts = svg_texts(tmp_path / "all.svg")
    assert {*titles, "Error histograms", "Evolution"} <= set(texts)
    assert any(f"evogui {__version__}" in text and "seed 1" in text for text in texts)
    assert '"seed": 1' in ElementTree.parse(tmp_path / "all.svg").findtext(".//{*}description")


def test_a_pdf_carries_its_origin(plastic_frame, tmp_path):
    export(plastic_frame, tmp_path / "s.PDF", view="plasticity")
    written = (tmp_path / "s.PDF").read_bytes()
    assert written.startswith(b"%PDF")
    assert b'"preset": "plasticity-g1", "seed": 1' in written


def test_users_text_stays_plain(what_where, tmp_path):
    export([what_where] * 2, tmp_path / "a.svg", view="history", labels=[AWKWARD, "bell\a"], title=AWKWARD)
    assert {AWKWARD, f"{AWKWARD}: same settings", "bell : same settings"} <= set(svg_texts(tmp_path / "a.svg"))


def test_a_figure_shows_the_selected_individual_and_the_runs_title(what_where, frame, tmp_path):
    export(replace(what_where, title="My run"), tmp_path / "a.svg", view="network", selected=int(frame.ranking[6]))
    assert {"My run", "rank 7 of 100"} <= set(svg_texts(tmp_path / "a.svg"))


def test_a_dark_figure_is_dark(frame, tmp_path):
    export(frame, tmp_path / "dark.png", view="histograms", theme=DARK)
    with Image.open(tmp_path / "dark.png") as image:
        assert image.getpixel((0, 0))[:3] == channels(DARK.surface)


def test_a_gif_runs_from_the_start_to_where_the_run_stands(run, tmp_path):
    run.seek(3)
    snapshot, reports = run.snapshot(), []
    export(snapshot, tmp_path / "a.gif", view="network", progress=lambda *report: reports.append(report))
    assert reports == [(done, 4) for done in range(5)]
    assert Run(snapshot, Crew(1)).step == 3
    with Image.open(tmp_path / "a.gif") as gif:
        assert (gif.size, gif.n_frames) == ((1280, 720), 4)
        assert json.loads(gif.info["comment"])["runs"][0]["step"] == 3


@pytest.mark.parametrize("last", [0, 1, 47, 5_000_000])
def test_a_gif_has_both_ends_and_a_bounded_length(last):
    steps = picture_steps(last)
    assert (steps[0], steps[-1]) == (0, last)
    assert len(steps) <= MOST_PICTURES
    assert (np.diff(steps) > 0).all()


def test_a_cancelled_gif_leaves_the_earlier_file(what_where, tmp_path):
    path, crew = tmp_path / "a.gif", Crew(1)
    path.write_text("earlier")
    with pytest.raises(Cancelled):
        export(what_where, path, view="history", crew=crew, progress=lambda done, total: crew.cancel())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_a_table_tells_apart_runs_of_the_same_name(frame, tmp_path):
    export([frame, replace(frame, seed=2)], tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert len({(row["branch"], row["step"]) for row in rows}) == len(rows) == 82
    assert float(rows[40]["error_total"]) == frame.stats["error_total"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.jpg", {}, r"\.svg, \.pdf, \.png, \.gif, \.xlsx, \.csv"),
        ("a.png", {"view": "histogram"}, "Did you mean 'histograms'"),
        ("a.png", {"view": []}, "at least one view"),
        ("a.png", {"selected": 100}, "from 0 to 99"),
        ("a.png", {"labels": ["a", "b"]}, "labels"),
        ("a.csv", {"view": "network"}, "no view"),
        ("a.gif", {}, "snapshots"),
    ],
)
def test_bad_requests_are_refused_by_name(frame, tmp_path, name, options, message):
    with pytest.raises(InputError, match=message):
        export(frame, tmp_path / name, **options)
    assert list(tmp_path.iterdir()) == []


def test_a_missing_folder_is_refused_before_any_work(what_where, tmp_path):
    with pytest.raises(SaveError, match="folder does not exist"):
        export(what_where, tmp_path / "missing" / "a.gif", progress=lambda *_: pytest.fail("It began."))


def test_exporting_needs_no_qt(what_where, tmp_path):
    what_where.save(tmp_path / "a.evo")
    code = (
        "import sys, evocore, evogui.export;"
        "evogui.export.export(evocore.read_snapshot('a.evo'), 'a.svg');"
        "assert 'PySide6' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert "Population" in svg_texts(tmp_path / "a.svg")


def test_a_legend_is_true_before_and_after_branches_part(run):
    def legend(step):
        for name in run.branches:
            run.switch(name)
            run.seek(step)
        return differences([run.frame(name) for name in run.branches])

    run.seek(10)
    run.change(selected_fraction=0.5)
    run.advance(5)
    run.change(selected_fraction=run.first_settings.selected_fraction)
    run.advance(5)
    assert legend(5) == ["same settings until generation 10"] * 2
    assert legend(12)[1].endswith(" 0.5")
    assert legend(20) == ["same settings now, but not before"] * 2


def test_each_picture_of_a_comparison_shows_one_step(tmp_path, monkeypatch):
    runs = [Run.start("what-where-weights", seed, {"population": 2}, Crew(1)) for seed in (1, 2, 3)]
    for run, stride, count in zip(runs, (40, 25, 30), (25, 40, 10), strict=True):
        for _ in range(count):  # Each stores other steps.
            run.advance(stride)
    shown = []

    def note(scene, *_):
        shown.append([frame.step for frame in scene.frames])
        return SimpleNamespace(size=(1, 1))

    monkeypatch.setattr(animation, "sheet_of", note)
    monkeypatch.setattr(animation, "sheet_pixels", lambda *_: np.zeros((2, 2, 3), np.uint8))
    export([run.snapshot() for run in runs], tmp_path / "a.gif", view="history")
    assert all(steps == [steps[0], steps[0], min(steps[0], 300)] for steps in shown)
    assert (shown[0], shown[-1], sorted(shown)) == ([0, 0, 0], [1000, 1000, 300], shown)


@pytest.mark.filterwarnings("error")
def test_a_title_borrows_the_letters_that_the_usual_font_lacks(frame, tmp_path, caplog):
    def picture(title):
        export(frame, tmp_path / "a.png", view="history", title=title)
        with Image.open(tmp_path / "a.png") as image:
            return image.tobytes()

    assert fonts.fallbacks("ⒶⒷ", bold=True)  # Not in DejaVu Sans, but matplotlib brings STIX, which has them.
    assert picture("Ⓐ") != picture("Ⓑ")  # Two boxes would look alike.
    assert not caplog.records
    picture("\U00018b00")  # Khitan, for which hardly a machine has a font.
    assert all(record.name == fonts.__name__ for record in caplog.records)


def test_a_notebooks_style_does_not_reach_a_figure(frame, tmp_path):
    export(frame, tmp_path / "a.png", view="history")
    with matplotlib.rc_context({"savefig.bbox": "tight", "savefig.transparent": True, "font.style": "italic"}):
        export(frame, tmp_path / "b.png", view="history")
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()
