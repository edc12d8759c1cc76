"""The rules for verdicts, and a tiny reproduction from end to end."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from evocore import InputError, Run
from evocore.model.verdicts import VERDICTS, Check, Claim, above, below, exceeds, near, near_rate
from evocore.studies import reproduction as plans
from evocore.studies.reproduction import Reproduction
from evogui.cli import main

JITTER = np.array([-0.1, 0, 0.1])


@pytest.mark.parametrize(
    ("check", "support"),
    [
        (near("", 45 + JITTER, 40), "holds"),
        (near("", 50 + JITTER, 40), "leans"),
        (near("", 55 + JITTER, 40), "fails"),
        (near("", 55 + JITTER, 40, paper_runs=[20, 40, 60]), "leans"),
        (near("", 0.9 + JITTER, 0), "holds"),
        (near_rate("", np.full(3, 0.29), 0.2), "holds"),
        (near_rate("", np.full(3, 0.1), 0.2), "leans"),
        (near_rate("", np.full(3, 0.5), 0.2), "fails"),
        (above("", 2 + JITTER, 1), "holds"),
        (above("", 1.1 + JITTER, 1), "leans"),
        (above("", 0.9 + JITTER, 1), "fails"),
        (below("", 0.5 + JITTER, 1), "holds"),
        (below("", 0.9 + JITTER, 1), "leans"),
        (exceeds("", np.array([2.0, 20, 200]), np.array([1.0, 11, 99])), "holds"),
        (exceeds("", np.array([2.0, 20, 200]), np.array([1.0, 11, 99]), factor=3), "fails"),
    ],
)
def test_a_check_follows_its_rule(check, support):
    assert check.support == support


@pytest.mark.parametrize(
    ("supports", "verdict"),
    [
        ("holds holds", "reproduced"),
        ("leans leans", "partly"),
        ("holds fails", "partly"),
        ("holds leans fails", "not reproduced"),
    ],
)
def test_a_verdict_follows_from_its_checks(supports, verdict):
    assert Claim("", "", "", [Check("", 0, 0, 0, 2, "", support, 0) for support in supports.split()]).verdict == verdict


def test_slack_says_on_which_side_the_mean_is():
    right = [near("", 45 + JITTER, 40), near_rate("", np.full(3, 0.29), 0.2), above("", 1.1 + JITTER, 1)]
    right += [below("", 0.9 + JITTER, 1), above("", 0.05 + JITTER, 0), exceeds("", 4 + JITTER, 1 + JITTER, 3)]
    wrong = [near("", 50 + JITTER, 40), near_rate("", np.full(3, 0.1), 0.2), above("", 0.9 + JITTER, 1)]
    wrong += [below("", 1.1 + JITTER, 1, geometric=True), exceeds("", 2 + JITTER, 1 + JITTER, 3)]
    assert max(check.slack for check in wrong) < 0 < min(check.slack for check in right)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [({}, set()), ({"head_start": "true"}, {"momentum", "decay", "plasticity-falls", "errors-fall"})],
)
def test_no_first_range_gives_a_claim_away_but_those_of_a_head_start(tmp_path, changes, expected):
    plan = plans.quick_plan().assuming({"population": "8"} | changes)
    unevolved = [replace(each, conditions=tuple(replace(c, steps=0) for c in each.conditions)) for each in plan.studies]
    studies = tuple(replace(each, circles=1) if hasattr(each, "circles") else each for each in unevolved)
    reproduction = Reproduction(replace(plan, studies=studies, replications=5), tmp_path)
    assert not reproduction.run(1)
    claims = [claim for study in studies for claim in study.judged(reproduction.replications())]
    built_in = {claim.id: claim.verdict for claim in claims if claim.built_in}
    for name in ("single-rate-safe", "single-rate-slow"):  # Four random rates differ from one, whatever their range.
        built_in.pop(name, None)
    assert built_in == dict.fromkeys(expected, "not reproduced")


def test_an_assumption_goes_wherever_it_has_a_use_and_is_not_what_is_varied():
    plan = plans.full_plan().assuming({"target_margin": "0,2", "score_targets": "true", "weight_mutation_rate": "0.5"})
    settings = {each.name: each.settings for each in plan.conditions}
    assert [study.experiment.name for study in plan.studies] == ["what-where"]
    assert [settings[f"what-where-{name}"].scored_margin for name in ("weights", "learning")] == [0.2, 0.2]
    rates = [settings[f"what-where-{name}"].weight_mutation_rate for name in ("fixed", "fixed-0.02", "learning")]
    assert rates == [0.5, 0.02, 0.1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--set centerd=true", "centred"),
        ("--set centred=true --set biases=true", "different experiments"),
        ("--set input_grid=-1", "input_grid must be"),
        ("--set growth_rate=0.5", "no effect"),
        ("--only plastic", "plasticity"),
        ("--only what-where --set centred=true", "centred"),
    ],
)
def test_a_senseless_assumption_is_refused_before_anything_runs(tmp_path, capsys, options, cause):
    assert main(["reproduce", *options.split(), "--out", str(tmp_path / "out")]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def tiny_plan(seed=1):
    def shrunk(condition):
        changes = {**condition.changes, "population": 6}
        if condition.preset.name.startswith("plasticity"):
            changes |= {"radius_min": 0.1, "radius_max": 0.2}  # So easy that some reach the second stage.
        if condition.preset.name.endswith("learning"):
            changes["epochs"] = 5
        return replace(condition, steps=min(condition.steps, 25), changes=changes)

    what_where, plasticity = (
        replace(study, conditions=tuple(map(shrunk, study.conditions))) for study in plans.full_plan().studies
    )
    return plans.Plan((what_where, replace(plasticity, circles=1)), seed, replications=2)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plans, "quick_plan", tiny_plan)
        assert main(["reproduce", "--quick", "--seed", "5", "--out", str(folder)]) == 0
    return folder


def test_the_report_has_every_claim_and_figure_and_says_that_it_is_quick(report):
    claims = json.loads((report / "claims.json").read_text("utf-8"))
    assert len({claim["id"] for claim in claims}) == len(claims) > 30
    assert all(claim["claim"] and claim["paper"] and claim["ours"] and claim["verdict"] in VERDICTS for claim in claims)
    assert all((report / "figures" / f"plasticity-figure-{number}.png").exists() for number in range(1, 8))
    assert "This is the quick version" in (report / "report.html").read_text("utf-8")


def test_every_run_is_the_ordinary_one_though_schemes_share_their_first_stage(report):
    with (report / "results.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    conditions = {condition.name: condition for condition in tiny_plan().conditions}
    assert len(rows) == 2 * len(conditions)
    shared_steps = []
    for row in rows:
        condition = conditions[row["condition"]]
        run = Run.start(condition.preset, int(row["seed"]), condition.changes)
        run.advance(condition.steps)
        assert run.digest == row["digest"], row["condition"]
        if "g1g" in condition.name:
            shared_steps.append(run.frame().column("stage").argmax())
    assert max(shared_steps) > 2


def test_another_seed_is_refused_in_the_same_folder(report):
    with pytest.raises(InputError, match="seed is 5 there and 6 here"):
        Reproduction(tiny_plan(6), report)
