"""`python tests/search/trials.py EXPERIMENT COUNT FOLDER` runs the plan's trials up to COUNT that are not on record.

It needs the `search` extra. Each check's slack in each trial goes into `EXPERIMENT.csv`, beside this file.
"""

import csv
import sys
from dataclasses import dataclass
from pathlib import Path

from plan import FIRST_TRIAL_SEED, SEARCHES
from scipy.stats import qmc

from evocore.studies.reproduction import Plan, Reproduction

_MOST_TRIALS = 1024


@dataclass(frozen=True)
class Trial:
    values: dict
    slacks: dict
    """By claim, and then by check."""

    def slack(self, claim):
        return min(self.slacks[claim].values())


def _table(experiment):
    return Path(__file__).with_name(f"{experiment}.csv")


def _rows(experiment):
    table = _table(experiment)
    return list(csv.DictReader(table.read_text("utf-8").splitlines())) if table.exists() else []


def recorded(experiment):
    trials = []
    for row in _rows(experiment):
        slacks = {}
        for column, slack in row.items():
            claim, is_check, check = column.partition(": ")
            if is_check:
                slacks.setdefault(claim, {})[check] = float(slack)
        trials.append(Trial(values_of(SEARCHES[experiment], int(row["seed"]) - FIRST_TRIAL_SEED), slacks))
    return trials


def values_of(search, trial):
    shares = qmc.Sobol(len(search.ranges), rng=FIRST_TRIAL_SEED).random(_MOST_TRIALS)[trial]
    return {name: span.at(share) for (name, span), share in zip(search.ranges.items(), shares.tolist(), strict=True)}


def judged(study, seeds, folder):
    reproduction = Reproduction(Plan((study,), seeds[0], len(seeds)), folder)
    if failures := reproduction.run():
        raise RuntimeError(failures)
    return study.claims(reproduction.replications())


def main(experiment, count, folder):
    search, rows = SEARCHES[experiment], _rows(experiment)
    for trial in range(len(rows), int(count)):
        values, seed = values_of(search, trial), FIRST_TRIAL_SEED + trial
        claims = judged(search.study(values, seed), [seed], Path(folder, f"{experiment}-{seed}"))
        slacks = {f"{claim.id}: {check.measure}": f"{check.slack:.3g}" for claim in claims for check in claim.checks}
        rows.append({"seed": seed, **values, **slacks})
        with _table(experiment).open("w", encoding="utf-8", newline="") as file:
            table = csv.DictWriter(file, rows[0], lineterminator="\n")
            table.writeheader()
            table.writerows(rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
