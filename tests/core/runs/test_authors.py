"""Names, personal seeds, and the answers that a snapshot carries."""

import unicodedata
from pathlib import Path

import pytest

from evocore import Answer, InputError, Run, personal_seed, read_snapshot
from evocore.runs.authors import author_name, file_stem
from evocore.runs.snapshot import ComparedRuns
from evocore.runs.snapshot.overwriting import relation_to_file
from snapshot_edits import Parts, sample_run

NAME = "Généré Işık d'Aß"


@pytest.mark.parametrize(
    "typed",
    [
        "  généré   işık\td'aß\n",
        "GÉNÉRÉ IŞIK D'ASS",
        "GÉNÉRÉ İŞİK D'ASS",
        "GénéréIşık d\u2019Aß",
        "\ufeff\uff27énéré\u00a0Işık\u200b d'Aß",
        unicodedata.normalize("NFD", NAME),
    ],
)
def test_one_name_has_one_seed_however_it_is_typed(typed):
    assert personal_seed(typed) == personal_seed(NAME)


def test_seeds_never_change_and_a_large_class_shares_none():
    assert personal_seed("Student A") == 135561788
    seeds = [personal_seed(f"Student {number}") + offset for number in range(600) for offset in range(10)]
    assert len(set(seeds)) == len(seeds)
    assert author_name(" \u200d\u202e ") == ""
    with pytest.raises(InputError, match="needs a name"):
        personal_seed(" ")


def test_file_names_suit_every_system_and_differ_between_people():
    names = ["a/b", "a:b", "a b", ".a b", "a b.", "???", "***", "CON", "nul.x", "名" * 200, "名" * 199]
    stems = [file_stem(name, 'Why? <1/2> "x"' + "é" * 200) for name in names]
    assert len({stem.casefold() for stem in stems}) == len(names)
    for stem in stems:
        assert not set(stem) & set('<>:"/\\|?*')
        assert stem[0] not in ". "
        assert stem.split(".")[0].upper() not in ("CON", "NUL")
        assert len(stem.encode()) < 200
    assert (file_stem("Student A", "Lab: 1"), file_stem("", "aux"), file_stem("", "?")) == (
        "Student A - Lab 1",
        "_aux",
        "run",
    )


def test_the_author_and_answers_are_saved_and_are_work():
    run = sample_run()
    again = Run(read_snapshot(run.snapshot().to_bytes()))
    assert (again.author, again.answers) == (run.author, run.answers)
    assert [answer.key for answer in again.answers] == ["2", "10"]
    again.answers = reversed(again.answers)
    assert again.revision == 0
    again.answers = [*again.answers, Answer("Lab", "2", "Which wins?", " ")]
    assert (again.revision, len(again.answers)) == (1, 1)


def test_format_1_has_neither():
    run = Run.load(Path(__file__).parents[2] / "fixtures" / "format-1-what-where.evo")
    assert (run.author, run.answers) == ("", ())


def test_the_most_answers_can_be_saved_and_more_are_refused():
    run = sample_run()
    run.answers = [Answer("", f"{number:03}", "", "\x01," * 198) for number in range(500)]
    assert read_snapshot(run.snapshot().to_bytes()).answers == run.answers
    for more, cause in ((Answer("", "more", "", "x"), "at most 500"), (Answer("", "000", "", "x" * 9000), "200000")):
        with pytest.raises(InputError, match=cause):
            run.answers = [*run.answers, more]
    with pytest.raises(InputError, match="at most 10000"):
        Answer("", "1", "", "x" * 10_001)


@pytest.mark.parametrize("wrong", [{"text": 1}, {"text": "x" * 10_001}, {"kind": "other"}, {"right": 1}, {"more": ""}])
def test_a_wrong_answer_in_a_file_is_refused(wrong):
    parts = Parts(sample_run().snapshot().to_bytes())
    parts.manifest["answers"][0] |= wrong
    with pytest.raises(InputError, match=r"answers\.0"):
        read_snapshot(parts.to_bytes())


def test_a_compared_run_leaves_its_answers_behind():
    run = sample_run()
    run.comparison = ComparedRuns(guests=(("friend", sample_run().snapshot()),))
    assert read_snapshot(run.snapshot().to_bytes()).comparison.guests[0][1].answers == ()


def test_answers_are_not_overwritten_by_a_run_that_lacks_them(tmp_path):
    run = sample_run()
    run.save(tmp_path / "a.evo")
    run.answers = []
    run.save(tmp_path / "b.evo")
    relation = relation_to_file(Run.load(tmp_path / "b.evo").snapshot(), tmp_path / "a.evo")
    assert (relation.continuation, "answers" in relation.holds) == (False, True)
