"""An example leaves out of its checkpoints what one step makes again."""

import pytest

from evocore import InputError, Run, read_snapshot
from evocore.making_examples import lean
from evocore.runs.snapshot import writing
from snapshot_edits import Parts


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setattr(writing, "COMPACT_REPLAY_SECONDS", 0.0)
    run = Run.start("plasticity-g1", settings={"population": 8})
    run.advance(2)
    run.change(label_noise=0.1)
    for _ in range(2):
        run.advance(2)
    return run


def packed(run):
    return lean(run.snapshot()).to_bytes(compact=True)


def test_every_step_is_as_it_was(run):
    data = packed(run)
    assert [name for name in Parts(data).members if name.endswith("weights.npy")] == ["weights.npy"]
    again = Run(read_snapshot(data))
    assert again.checkpoints == [0, 3, 5, 6]
    for step in range(7):
        run.seek(step)
        again.seek(step)
        assert (again.digest, again.replayable) == (run.digest, True)


def test_a_file_that_a_user_saves_from_it_holds_every_checkpoint_whole(run):
    assert Parts(Run(read_snapshot(packed(run))).snapshot().to_bytes()).manifest["remade"] == []


def test_an_altered_one_is_never_shown(run):
    parts = Parts(packed(run))
    index = dict(parts.manifest["branches"][0]["checkpoints"])[3]
    parts.members[f"checkpoints/{index}/genes.npy"][:, 0] = 0
    again = Run(read_snapshot(parts.to_bytes()))
    with pytest.raises(InputError, match="Step 3 cannot be made again"):
        again.seek(3)
    assert again.digest == run.digest


@pytest.mark.parametrize(("remade", "cause"), [([[0, []]], "remade"), ([[1, ["wings"]]], "unknown array")])
def test_a_wrong_list_is_refused(run, remade, cause):
    parts = Parts(packed(run))
    parts.manifest["remade"] = remade
    with pytest.raises(InputError, match=cause):
        read_snapshot(parts.to_bytes())
