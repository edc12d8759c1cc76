"""One file restores everything, and a failed save loses nothing."""

import os
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from contract.cases import outcome, small_run
from evocore import InputError, Run, SaveError, read_snapshot, read_summary
from evocore.model.catalogue import descriptors
from snapshot_edits import Parts, sample_run

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and permissions")


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "my résumé.evo"
    sample_run().save(path)
    return path


def test_a_file_restores_everything(saved):
    run, reopened = sample_run(), Run.load(saved)
    for name in ("title", "notes", "preset", "seed", "branch", "branches"):
        assert getattr(reopened, name) == getattr(run, name)
    for name in run.branches:
        for each in (run, reopened):
            each.switch(name)
        assert outcome(reopened) == outcome(run)
    assert Run.load(saved).snapshot().to_bytes() == saved.read_bytes()


def test_numpy_alone_opens_the_present_population(saved):
    run = sample_run()
    with np.load(saved, allow_pickle=False) as file:
        assert np.array_equal(file["architecture"], run.state["architecture"])
        assert (file["architecture"].shape, file["weights"].shape) == ((3, 18), (3, 774))
        assert (file["architecture"] == 2).sum() / 3 == pytest.approx(run.stats["units_both"])


def test_a_summary_has_what_the_shelf_shows(saved):
    run = sample_run()
    run.snapshot().save(saved, thumbnail=b"picture")
    summary = read_summary(saved)
    assert (summary.title, summary.step, summary.thumbnail) == (run.title, 5, b"picture")
    assert summary.error == run.stats["error_total"]


def test_a_file_that_was_unpacked_and_zipped_again_still_opens(saved):
    assert Run(read_snapshot(Parts(saved.read_bytes()).to_bytes(zipfile.ZIP_DEFLATED))).digest == sample_run().digest


def test_a_setting_that_was_available_only_in_passing_is_restored():
    run = small_run("what-where-weights")
    run.change(selection="tournament", tournament_size=5)
    run.change(selection="truncation")
    assert outcome(Run(read_snapshot(run.snapshot().to_bytes()))) == outcome(run)


def test_a_file_from_other_arithmetic_opens_whole_and_continues_but_does_not_replay(saved):
    parts = Parts(saved.read_bytes())
    parts.manifest["arithmetic_version"] += 1
    run = Run(read_snapshot(parts.to_bytes()))
    assert outcome(run) == outcome(sample_run())
    assert not run.replayable
    for step in range(7):
        if step in run.checkpoints:
            run.seek(step)
        else:
            with pytest.raises(InputError, match="other arithmetic"):
                run.seek(step)
    run.advance(10)
    run = Run(read_snapshot(run.snapshot().to_bytes()))
    run.seek(11)
    with pytest.raises(InputError, match="other arithmetic"):
        run.seek(1)

    old, history = run.branch, run.frame().history
    run.seek(0)
    run.advance(2)
    assert run.branch == "Continued from 0"
    assert np.array_equal(run.frame(old).history, history)


def test_a_replay_that_disagrees_with_the_history_is_never_shown(saved):
    parts = Parts(saved.read_bytes())
    parts.members["history/0.npy"][1, 0] *= 1 + 1e-7
    run = Run(read_snapshot(parts.to_bytes()))
    with pytest.raises(InputError, match="cannot be replayed"):
        run.seek(2)
    assert (run.step, run.replayable) == (5, False)


def older_file(path):
    """Without a setting and the last statistic, which is returned too."""
    parts = Parts(path.read_bytes())
    column = parts.manifest["columns"].pop()
    del parts.manifest["first_settings"]["connection_cost"], parts.manifest["stats"][column]
    for name in ("history/0.npy", "history/1-own.npy"):
        parts.members[name] = parts.members[name][:, :-1]
    return parts.to_bytes(), column


def test_a_file_from_before_a_statistic_existed_rewinds_and_never_claims_to_know_it(saved, monkeypatch):
    data, column = older_file(saved)
    monkeypatch.setitem(descriptors(), "what-where", replace(descriptors()["what-where"], implied_statistics={}))
    run, whole = Run(read_snapshot(data)), sample_run()
    for _ in range(2):
        for each in (run, whole):
            each.seek(1)
            each.advance(7)
        assert (run.digest, run.stats, run.replayable) == (whole.digest, whole.stats, True)
        assert np.isnan(run.frame().column(column)).tolist() == [True] * 7 + [False] * 2
        run.seek(4)
        run = Run(read_snapshot(run.snapshot().to_bytes()))


def test_an_experiment_may_vouch_for_a_statistic_that_a_file_lacks(saved, monkeypatch):
    data, column = older_file(saved)
    vouching = replace(descriptors()["what-where"], implied_statistics={column: lambda first, _: first.population})
    monkeypatch.setitem(descriptors(), "what-where", vouching)
    assert Run(read_snapshot(data)).frame().column(column).tolist() == [3] * 7


@posix_only
def test_saving_keeps_a_link_and_its_files_mode(saved, tmp_path):
    saved.chmod(0o640)
    (link := tmp_path / "link.evo").symlink_to(saved)
    small_run("what-where-weights").save(link)
    assert link.is_symlink()
    assert (Run.load(saved).step, saved.stat().st_mode & 0o777) == (0, 0o640)


@pytest.mark.parametrize(("place", "cause"), [("missing/a.evo", "folder does not exist"), (".", "it is a folder")])
def test_impossible_places_are_named(tmp_path, place, cause):
    with pytest.raises(SaveError, match=cause):
        sample_run().save(tmp_path / place)


def test_an_interrupted_save_leaves_the_earlier_file_and_no_litter(saved, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    earlier = saved.read_bytes()
    monkeypatch.setattr(np, "save", interrupt)
    with pytest.raises(KeyboardInterrupt):
        sample_run().save(saved)
    assert (saved.read_bytes(), list(saved.parent.iterdir())) == (earlier, [saved])


def save_in_trouble(path, trouble):
    """Another process opens the file, retitles it, runs into `trouble` and saves it. Returns what it said."""
    script = (
        "import os, resource, signal, sys, numpy, evocore\n"
        "run = evocore.Run.load(sys.argv[1]); run.title = 'new'; run.snapshot().to_bytes()\n"
        f"{trouble}\nrun.save(sys.argv[1])"
    )
    earlier = path.read_bytes()
    result = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)
    assert result.returncode != 0
    assert path.read_bytes() == earlier
    return result.stderr


@posix_only
def test_a_full_disk_leaves_the_earlier_file_whole(saved):
    said = save_in_trouble(saved, "resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))")
    assert said.endswith("File too large. The earlier file is unchanged.\n")
    assert list(saved.parent.iterdir()) == [saved]


@posix_only
def test_a_read_only_folder_leaves_the_earlier_file_whole(saved):
    saved.chmod(0o666)
    saved.parent.chmod(0o555)
    said = save_in_trouble(saved, "os.getuid() or os.setuid(65534)")  # Root may write anywhere.
    saved.parent.chmod(0o700)
    assert f"SaveError: Cannot write {saved}: Permission denied." in said


@posix_only
def test_a_kill_during_saving_leaves_the_earlier_file_whole(saved):
    save_in_trouble(saved, "numpy.save = lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL)")
    sample_run().save(saved)  # The draft that was left behind is not in the way.
