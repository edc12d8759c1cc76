"""`evogui collect`, and `evogui run --author`."""

import csv

from openpyxl import load_workbook

from evocore import Run, personal_seed
from generated_class import generated_run, write_class


def test_a_class_becomes_tables_and_a_figure_that_names_nobody(evogui, tmp_path):
    folder = write_class(tmp_path / "lab", 3, population=4)
    generated_run(4, "plasticity-ss", population=4).save(folder / "other.evo")
    generated_run(1, population=4).save(folder / "twin.evo")
    (folder / "broken.evo").write_bytes(b"PK")
    (folder / "essay.pdf").write_bytes(b"%PDF")
    for line, verified in (("collect lab --out out", 0), ("collect lab --verify --out out", 5)):
        result = evogui(line)
        assert result.status == 0, result.err
        with (tmp_path / "out" / "results.csv").open(encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
        assert (len(rows), sum(row["verified"] == "true" for row in rows)) == (6, verified)
    assert "6 hand-ins: 5 replay exactly, 1 unreadable. 2 are identical to another." in result.out
    assert result.out.count("Group 1: 2 hand-ins") == 2
    assert all(words in result.out for words in ("broken.evo", "twin.evo", "1 (essay.pdf)"))
    figure = (tmp_path / "out" / "figure.svg").read_text("utf-8")
    assert all(words in figure for words in ("Weight mutation", "steady state"))
    assert "Generated" not in figure


def test_an_edited_workbook_is_kept_and_the_new_one_is_named(evogui, tmp_path):
    write_class(tmp_path / "lab", 1, population=4)
    assert "edited" not in evogui("collect lab --out out").out
    load_workbook(tmp_path / "out" / "results.xlsx").save(tmp_path / "out" / "results.xlsx")
    assert "The new table is results (2).xlsx." in evogui("collect lab --out out").out


def test_mistakes_are_refused_before_anything_is_written(evogui, tmp_path):
    write_class(tmp_path / "lab", 1, population=4)
    assert "no such file" in evogui("collect lob --out out").refusal
    assert "'weight_mutation_rate'" in evogui("collect lab --against weight_mutation_rat --out out").refusal
    assert "Unknown statistic" in evogui("collect lab --show luck --out out").refusal
    assert not (tmp_path / "out").exists()


def test_a_class_of_broken_files_still_has_its_table(evogui, tmp_path):
    (tmp_path / "notes.txt").write_text("No run.")
    assert "1 hand-in: 1 unreadable." in evogui("collect notes.txt --out out").out
    assert "notes.txt" in (tmp_path / "out" / "results.csv").read_text("utf-8")


def test_an_author_gives_a_new_run_its_seed_and_stays_with_it(evogui, tmp_path):
    line = "run what-where-weights --set population=4 --steps 1 --json"
    assert evogui(f"{line} --out a.evo --author", "Student A").json["seed"] == personal_seed("Student A")
    assert evogui(f"{line} --seed 3 --author", "Student A").json["seed"] == 3
    assert evogui("run a.evo --steps 1 --out a.evo --json").json["author"] == "Student A"
    generated_run(1, population=4).save(tmp_path / "b.evo")
    assert "holds the answers of" in evogui("run b.evo --steps 0 --out b.evo --author", "Student A").refusal
    assert evogui("run b.evo --steps 0 --out c.evo --author", "Student A").status == 0
    assert (Run.load("c.evo").author, Run.load("c.evo").answers) == ("Student A", ())
