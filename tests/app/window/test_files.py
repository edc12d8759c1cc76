"""Saving, opening, the shelf, examples and export."""

import csv
import errno
import os

import pytest
from openpyxl import load_workbook
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from app.driving import Driver, built, drop
from evocore import Run
from evocore.examples import examples
from evocore.model.experiment import digest
from evocore.runs.individuals import write_network
from evogui.services.preferences import read_preferences
from evogui.window.notes import NotesDialog

CONTROL = Qt.KeyboardModifier.ControlModifier
ODD_TEXT = "=<b>R&D</b> $x$ [*]"


@pytest.fixture
def saved(tmp_path):
    run = Run.start("what-where-fixed", seed=7, settings={"population": 10})
    run.advance(12)
    run.save(tmp_path / "café run.evo")
    return tmp_path / "café run.evo"


def full_disk(_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def test_a_run_saved_and_opened_in_another_window_goes_on_bit_for_bit(window, drive, open_window, qtbot, tmp_path):
    drive.run_to(20)
    window.session.change(weight_mutation_rate=0.01)
    drive.run_to(50)
    qtbot.keyClick(window, Qt.Key.Key_S, CONTROL)
    drive.choose_file(tmp_path / "rate 0.01")
    drive.finish_jobs()
    assert window.windowTitle() == "rate 0.01.evo – evogui"
    straight = drive.run_to(100)
    assert window.windowTitle().startswith("•")
    other = Driver(open_window(), qtbot)
    qtbot.keyClick(other.window, Qt.Key.Key_O, CONTROL)
    other.choose_file(tmp_path / "rate 0.01.evo")
    assert other.settle().step == 50
    resumed = other.run_to(100)
    assert (digest(resumed.state), resumed.changes) == (digest(straight.state), straight.changes)
    assert (resumed.history == straight.history).all()


def test_a_dropped_file_opens_becomes_recent_and_is_saved_in_place(window, drive, saved, qtbot):
    drop(window, saved)
    drive.finish_jobs()
    assert window.session.frame.step == 12
    drive.run_to(15)
    qtbot.keyClick(window, Qt.Key.Key_S, CONTROL)
    drive.finish_jobs()
    drive.start("what-where-weights")
    assert window.document.path is None
    drive.choose("File", "Open recent", saved.name)
    assert drive.settle().step == 15


def test_a_dropped_settings_file_starts_its_run(window, drive, tmp_path):
    (tmp_path / "small.toml").write_text('preset = "what-where-fixed"\npopulation = 9\n')
    drop(window, tmp_path / "small.toml")
    assert (drive.settle().settings.population, window.document.path) == (9, None)


def test_a_damaged_file_is_refused_and_the_run_is_untouched(window, drive, saved):
    before = drive.run_to(5)
    saved.write_bytes(saved.read_bytes()[:-100])
    drop(window, saved)
    drive.answer("Discard")
    assert saved.name in drive.answer("OK")
    assert window.session.frame.state is before.state
    assert window.session.unsaved
    assert read_preferences().recent == []


def test_closing_asks_only_about_unsaved_work(window, drive, open_window, tmp_path):
    assert open_window().close()
    drive.run_to(5)
    window.close()
    drive.answer("Cancel")
    assert window.isVisible()
    window.close()
    drive.answer("Save")
    drive.choose_file(tmp_path / "last.evo")
    drive.until(lambda: not window.isVisible())
    assert Run.load(tmp_path / "last.evo").step == 5


def test_closing_straight_after_a_change_still_asks(window, drive):
    window.session.change(weight_mutation_rate=0.5)
    window.close()
    drive.answer("Cancel")
    assert window.isVisible()


def test_a_failed_save_says_why_and_loses_neither_file_nor_run(window, drive, saved, monkeypatch):
    drop(window, saved)
    drive.finish_jobs()
    drive.run_to(20)
    earlier = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", full_disk)
    window.close()
    drive.answer("Save")
    assert "No space left" in drive.answer("OK")
    assert (saved.read_bytes(), window.isVisible(), window.session.unsaved) == (earlier, True, True)


def test_title_and_notes_are_saved_and_stay_plain(window, drive, tmp_path):
    drive.choose("File", "Title and notes…")
    form = drive.dialog(NotesDialog)
    form.notes.setPlainText("first\n<i>second</i>")
    drive.type(form.title, "x" * 201)
    assert "at most 200" in form.problem.text()
    drive.type(form.title, ODD_TEXT)
    window.document.save_to(tmp_path / "a.evo")
    drive.finish_jobs()
    run = Run.load(tmp_path / "a.evo")
    assert (run.title, run.notes) == (ODD_TEXT, "first\n<i>second</i>")
    assert window.windowHandle().title().startswith(ODD_TEXT)


def test_one_click_freezes_and_one_restores(window, drive):
    frozen = drive.run_to(8)
    drive.click(window.timeline.freeze)
    drive.finish_jobs()
    drive.take_offer("Show the shelf")
    drive.start("what-where-fixed")
    drive.finish_jobs()
    (card,) = built(window, "shelf").cards
    assert f"Step 8, error {frozen.stats['error_total']:.3g}" in card.facts.text()
    assert "evolve everything" in card.facts.text()
    assert not card.thumbnail.icon().isNull()
    drive.click(card.thumbnail)
    assert digest(drive.settle().state) == digest(frozen.state)
    assert window.document.path is None


def test_the_shelf_is_shared_and_its_items_can_be_renamed_and_deleted(window, drive, open_window, qtbot, home):
    window.shelf.freeze()
    drive.finish_jobs()
    (home / "shelf" / "damaged.evo").write_bytes(b"PK")
    other = Driver(open_window(), qtbot)
    other.start("what-where-fixed")
    panel = other.window.show_tool("shelf")
    other.finish_jobs()
    other.choose("Rename…", menu=panel.cards[0].more.menu())
    other.reply(ODD_TEXT)
    other.finish_jobs()
    assert [card.name.text() for card in panel.cards] == [ODD_TEXT]
    assert {label.textFormat() for label in panel.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    other.choose("Delete…", menu=panel.cards[0].more.menu())
    other.answer("Delete")
    other.finish_jobs()
    assert (panel.cards, [path.name for path in (home / "shelf").iterdir()]) == ([], ["damaged.evo"])


def test_an_unwritable_home_costs_only_the_autosave_and_the_shelf(open_window, qtbot, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("EVOGUI_HOME", str(tmp_path / "file" / "home"))
    drive = Driver(open_window(), qtbot)
    drive.start("what-where-weights")
    drive.choose("View", "Dark")
    for step in (2, 4):
        drive.run_to(step)
        drive.window.autosave.store()
        drive.finish_jobs()
    assert [text[:23] for text in drive.notices()] == ["Autosave is not working"]
    drive.click(drive.window.timeline.freeze)
    assert "Cannot make the folder" in drive.answer("OK")
    drive.window.document.save_to(tmp_path / "a.evo")
    drive.finish_jobs()
    assert (drive.dialogs(), drive.session.unsaved) == ([], False)


@pytest.mark.parametrize("content", [b"", b"\xff\x00", b"[]", b'{"colours": 3}', b'{"recent": ["a\\u0000b/c"]}'])
def test_damaged_preferences_are_passed_over(open_window, qtbot, home, content):
    (home / "preferences.json").write_bytes(content)
    drive = Driver(open_window(), qtbot)
    assert drive.window.document.folder().is_dir()
    drive.choose("View", "Dark")
    assert read_preferences().colours == "dark"


def test_an_example_is_labelled_precomputed_with_its_command(window, drive):
    example = examples()["what-where-learning"]
    drive.choose("Examples", example.title)
    assert drive.settle().step > 0
    assert window.document.path is None
    assert "precomputed" in drive.notices()[0]
    assert example.command in drive.notices()[0]


def test_export_writes_a_figure_a_gif_and_a_table(window, drive, qtbot, tmp_path):
    drive.run_to(2)
    qtbot.keyClick(window, Qt.Key.Key_2, CONTROL)
    drive.choose("File", "Export", "One view, as a figure", window.views.available[0].name + "…")
    drive.choose_file(tmp_path / "one.svg")
    drive.choose("File", "Export", "The evolution so far, as a GIF…")
    drive.choose_file(tmp_path / "film")
    drive.choose("File", "Export", "The statistics of every step, as a table…")
    drive.choose_file(tmp_path / "table.csv")
    drive.finish_jobs()
    assert drive.dialogs() == []
    assert "<svg" in (tmp_path / "one.svg").read_text("utf-8")
    with Image.open(tmp_path / "film.gif") as film:
        assert film.n_frames > 1
    with (tmp_path / "table.csv").open(encoding="utf-8-sig") as table:
        assert [row["step"] for row in csv.DictReader(table)] == ["0", "1", "2"]


def test_tables_are_spreadsheets_unless_asked_otherwise_and_one_network_is_the_selected_one(window, drive, tmp_path):
    frame = drive.run_to(2)
    window.views.select(int(frame.ranking[-1]))
    for caption, name in (
        ("The statistics of every step, as a table…", "steps"),
        ("The population, as a table…", "population"),
        ("The selected network, as arrays…", "network"),
    ):
        drive.choose("File", "Export", caption)
        drive.choose_file(tmp_path / name)
        drive.finish_jobs()
    assert [load_workbook(tmp_path / f"{name}.xlsx").active.max_row for name in ("steps", "population")] == [4, 101]
    write_network(frame, tmp_path / "worst.json", int(frame.ranking[-1]))
    assert (tmp_path / "network.json").read_bytes() == (tmp_path / "worst.json").read_bytes()


def test_escape_does_not_throw_away_notes(window, drive):
    drive.choose("File", "Title and notes…")
    drive.write(drive.dialog(NotesDialog).notes, "An hour of thought")
    drive.press(Qt.Key.Key_Escape)
    drive.answer("Keep")
    drive.settle()
    assert (window.session.snapshot.notes, drive.dialogs()) == ("An hour of thought", [])
