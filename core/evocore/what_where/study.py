"""The runs that reproduce Di Ferdinando, Calabretta and Parisi (2001)."""

from collections.abc import Mapping

from evocore.kernels.crew import Crew
from evocore.model.experiment import Array, Progress
from evocore.model.frame import Frame
from evocore.model.presets import Condition, whole
from evocore.model.replications import Replications
from evocore.model.study import Study
from evocore.model.verdicts import Claim
from evocore.what_where.claims import DESIGNS, FIXED_WEIGHT_MUTATION_RATES, NO_MARGIN, claims
from evocore.what_where.presets import FIXED, LEARNING, WEIGHTS
from evocore.what_where.published import TOTAL_BY_MUTATION_RATE
from evocore.what_where.settings import WhatWhereSettings


class WhatWhereStudy(Study[WhatWhereSettings]):
    def claims(self, replications: Replications) -> list[Claim]:
        return claims(replications)

    def measure(self, frame: Frame[WhatWhereSettings], crew: Crew, progress: Progress) -> Mapping[str, Array]:
        return {name: frame.state[name] for name in ("architecture", "cost")}


STUDY = WhatWhereStudy(
    (
        whole(WEIGHTS.name, WEIGHTS),
        *(whole(f"{WEIGHTS.name}-{rate}", WEIGHTS, architecture_mutation_rate=rate) for rate in TOTAL_BY_MUTATION_RATE),
        whole(FIXED.name, FIXED),
        *(whole(f"{FIXED.name}-{rate}", FIXED, weight_mutation_rate=rate) for rate in FIXED_WEIGHT_MUTATION_RATES),
        whole(LEARNING.name, LEARNING),
        whole(NO_MARGIN, LEARNING, target_margin=0.0),
        *(
            Condition(name, LEARNING, 0, {"architecture": "fixed", "design_what": what, "design_where": where})
            for name, (what, where) in DESIGNS.items()
        ),
    )
)
