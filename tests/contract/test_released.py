"""What earlier releases computed and saved still holds."""

import json
from pathlib import Path

import numpy as np
import pytest

from contract import pins
from contract.pins import FILE, computed
from evocore import Answer, Run, read_snapshot
from evocore.model.experiment import ARITHMETIC_VERSION
from evocore.runs.history import distinct_rows
from evocore.runs.snapshot.manifest import FORMAT_VERSION

RECORDED = json.loads(FILE.read_text("utf-8"))
FIXTURES = Path(__file__).parents[1] / "fixtures"
FORMAT_2 = json.loads((FIXTURES / "format-2.json").read_text("utf-8"))
BRANCHED = json.loads((FIXTURES / "format-1-branched.json").read_text("utf-8"))


@pytest.mark.parametrize("name", RECORDED["pins"])
def test_a_seed_gives_the_bits_that_it_always_gave(name):
    """If this change is meant, raise `ARITHMETIC_VERSION`, and remake the pins and the examples."""
    assert RECORDED["arithmetic_version"] == ARITHMETIC_VERSION
    assert computed(RECORDED["pins"][name]) == RECORDED["pins"][name]["digests"]


@pytest.mark.parametrize("experiment", ["what-where", "plasticity"])
@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_file_of_each_released_format_opens_whole_and_goes_on(version, experiment):
    path = FIXTURES / f"format-{version}-{experiment}.evo"
    run = Run.load(path)
    assert (run.title, run.notes, run.seed) == ("Übung $1", "first line\r\nsecond, with β", 7)
    assert (run.branches, run.step, run.last_step) == (("main", "=drift <b>é</b>"), 5, 6)
    changes = [(change.step, change.name, change.value) for change in run.frame().changes]
    assert changes == [(2, "selected_fraction", 0.7), (3, "selection", "none")]
    with np.load(path) as file:
        assert all(np.array_equal(array, file[name]) for name, array in run.state.items())
        saved = dict(zip(json.loads(file["run.json"])["columns"], file["history/0"].T, strict=True))
    assert all(np.array_equal(run.frame("main").column(name), column) for name, column in saved.items())
    run.advance(3)
    assert run.step == 8


@pytest.mark.parametrize("name", BRANCHED)
def test_a_branched_file_of_format_1_rewinds_and_goes_on_as_its_release_did(name):
    """The files and their digests, for every step and two more, were made by version 0.1.0."""
    old = Run.load(FIXTURES / f"format-1-branched-{name}.evo")
    histories = [branch.history for branch in old.snapshot().branches]
    assert distinct_rows(histories) < 0.6 * sum(map(len, histories))
    for run in (Run(read_snapshot(old.snapshot().to_bytes())), old):
        assert (run.branch, run.step, run.branches) == ("grandchild", 10, tuple(BRANCHED[name]))
        assert_has_digests(run, BRANCHED[name])


@pytest.mark.parametrize("experiment", FORMAT_2)
def test_a_file_of_format_2_keeps_its_author_answers_and_comparison_and_rewinds_and_goes_on(experiment):
    """The digests are for every step and two more. Neither they nor the files may ever be remade."""
    old = Run.load(FIXTURES / f"format-2-{experiment}.evo")
    for run in (Run(read_snapshot(old.snapshot().to_bytes())), old):
        assert run.author == "=Généré <i>1</i> $x$"
        assert run.answers == (
            Answer("Lab", "2", "Which wins?", "+1%", "prediction", False),
            Answer("Lab", "3 error", "The error", "31.2", "measured"),
            Answer("Lab", "10", "Why, β?", "=1+1\nand <b>so</b> on"),
        )
        ((label, guest),) = run.comparison.guests
        assert (run.comparison.branches, run.comparison.together, label) == (run.branches, False, "guest")
        assert_has_digests(Run(guest), FORMAT_2[experiment]["guest"])
        assert_has_digests(run, FORMAT_2[experiment]["run"])


def assert_has_digests(run, branches):
    for branch, digests in branches.items():
        run.switch(branch)
        run.seek(0)
        for step, expected in enumerate(digests.split()):
            run.advance(step - run.step)
            assert run.digest[:8] == expected, (branch, step)


FORMER_PLASTICITY = {"head_start": True, "centred": False, "gene_mutation_size": 0.15, "centre_margin": 0}
FORMER_PLASTICITY |= {"radius_min": 0.2, "radius_max": 0.6}


@pytest.mark.parametrize(
    ("preset", "changes"),
    [
        ("what-where-learning", {"target_margin": 0}),
        ("plasticity-ss", FORMER_PLASTICITY),
        ("plasticity-g1g2", FORMER_PLASTICITY | {"mastery_errors": 24}),
    ],
)
def test_the_changelogs_settings_bring_back_the_released_presets(preset, changes):
    pin = json.loads(pins.FILE.read_text("utf-8"))["pins"][preset]
    run = Run.start(preset, 1, changes | {"population": pin["settings"]["population"]})
    run.advance(pin["steps"])
    assert run.digest == pin["digests"]["state"]
