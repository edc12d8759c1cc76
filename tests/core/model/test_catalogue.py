"""A file does not depend on its preset, and says which experiment it lacks."""

from dataclasses import replace

import pytest

from contract.cases import small_run
from evocore import InputError, Run, Sweep, open_source
from evocore.model import catalogue


def test_a_snapshot_outlives_its_preset(tmp_path):
    run, path = small_run("what-where-learning", epochs=2), tmp_path / "old.evo"
    replace(run.snapshot(), preset="since-renamed").save(path)
    opened = open_source(path)
    for each in (run, opened):
        each.advance(2)
    assert (opened.preset, opened.digest) == ("since-renamed", run.digest)
    assert Sweep(path, seeds=1, steps=2).run(tmp_path / "sweep").digests == {(0, run.seed): run.digest}
    again = Run.start(catalogue.preset_of(opened), run.seed, opened.first_settings)
    again.advance(2)
    assert again.digest == run.digest


def test_a_snapshot_names_the_experiment_that_it_lacks(tmp_path, monkeypatch):
    small_run("what-where-weights").save(tmp_path / "run.evo")
    monkeypatch.setattr(catalogue, "descriptors", dict)
    with pytest.raises(InputError, match="needs the experiment 'what-where', which is not installed"):
        Run.load(tmp_path / "run.evo")
