"""Which snapshots may take a file's place."""

import pytest

from contract.cases import small_run
from evocore import InputError, Run
from evocore.runs.snapshot.overwriting import relation_to_file
from snapshot_edits import sample_run


@pytest.fixture
def path(tmp_path):
    sample_run().save(tmp_path / "a.evo")
    return tmp_path / "a.evo"


def continues(run, path):
    return relation_to_file(run.snapshot(), path).continuation


def test_a_run_continues_its_file_whatever_is_edited_and_a_fresh_one_does_not(path):
    assert not continues(sample_run(), path)
    run = Run.load(path)
    for edit in (
        lambda: run.delete("main"),
        lambda: setattr(run, "notes", ""),
        lambda: run.change(selection="tournament"),
    ):
        edit()
        assert continues(run, path)
        run.save(path)


def test_a_file_that_somebody_else_added_to_is_no_longer_continued(path):
    first, second = Run.load(path), Run.load(path)
    first.fork()
    first.save(path)
    second.advance(9)
    assert (continues(first, path), continues(second, path)) == (True, False)


def test_the_same_work_on_the_same_file_continues_its_earlier_result(path, tmp_path):
    def worked(steps, **changes):
        run = Run.load(path)
        run.seek(run.last_step)
        run.change(**changes)
        run.advance(steps)
        return run

    worked(5).save(result := tmp_path / "b.evo")
    others = (worked(5), worked(9), worked(4), worked(9, selected_fraction=0.1))
    assert [continues(run, result) for run in others] == [True, True, False, False]


def test_it_names_the_work_in_a_file(path):
    plain = small_run("what-where-weights").snapshot()
    assert relation_to_file(plain, path).holds == ("2 branches", "a title", "notes", "answers")
    plain.save(path)
    assert relation_to_file(plain, path).holds == ()
    path.write_text("step,error")
    with pytest.raises(InputError, match="not an evogui snapshot"):
        relation_to_file(plain, path)
