"""The search's plan still fits the studies, and the report marks the claims that guided it."""

import csv
from pathlib import Path

import pytest

from core.plasticity import test_claims as plasticity
from core.what_where import test_claims as what_where
from search.plan import FIRST_TRIAL_SEED, REPORTING, SEARCHES, SECOND_LOOK


@pytest.mark.parametrize(("experiment", "made_up"), [("what-where", what_where), ("plasticity", plasticity)])
def test_the_claims_marked_as_calibrated_are_the_guiding_half(experiment, made_up):
    claims = made_up.judged({})
    assert {claim.id for claim in claims if claim.calibrated} == SEARCHES[experiment].guiding
    assert len(SEARCHES[experiment].guiding) == len(claims) // 2


@pytest.mark.parametrize("experiment", SEARCHES)
def test_every_corner_of_the_ranges_is_a_valid_study_and_no_trial_had_a_later_seed(experiment):
    search = SEARCHES[experiment]
    for share in (0, 0.999):
        study = search.study({name: span.at(share) for name, span in search.ranges.items()}, FIRST_TRIAL_SEED)
        assert all(condition.settings for condition in study.conditions)
    rows = csv.DictReader(Path(__file__).with_name(f"{experiment}.csv").read_text("utf-8").splitlines())
    assert {int(row["seed"]) for row in rows}.isdisjoint([*SECOND_LOOK, *REPORTING])
