"""`python tests/search/diagnosis.py FOLDER` judges Bullinaria's claims on a 21×21 grid, with his own zero errors as
maximum performance. The grid contradicts his text, so these verdicts are outside our count. It is as small as a trial.
"""

import sys

from plan import SEARCHES, SECOND_LOOK

from evocore.plasticity.presets import G1
from evocore.studies.reproduction import Plan, Reproduction

SEEDS = 6

if __name__ == "__main__":
    study = SEARCHES["plasticity"].study({"generations": G1.steps, "input_grid": 21, "mastery_errors": 0}, None)
    reproduction = Reproduction(Plan((study,), SECOND_LOOK[0], SEEDS), sys.argv[1])
    reproduction.run()
    found = reproduction.replications()
    for claim in study.judged(found):
        print(claim.id, claim.verdict, "(true from the start)" * claim.built_in, claim.ours, sep=" | ")
    for name in (name for name in found if "g1g" in name):
        print(name, "is in its second stage in", (found.final(name, "stage") == 2).sum(), "runs of", SEEDS)
