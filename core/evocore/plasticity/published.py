"""What Bullinaria (2005) reports. His results are figures, and the text gives only one evolved value."""

from dataclasses import replace

from evocore.model.paper import Paper, Published
from evocore.plasticity.settings import PlasticitySettings

SINGLE_RATE = 0.2
RATES = ("eta_ih", "eta_hb", "eta_ho", "eta_ob")
MEASURES = {
    "eta_ih": "η input→hidden",
    "eta_hb": "η hidden bias",
    "eta_ho": "η hidden→output",
    "eta_ob": "η output bias",
    "momentum": "Momentum",
    "decay": "Weight decay",
    "beta": "β, where s(t) ends",
    "error_mean": "Errors a year",
    "units_hidden": "Hidden units",
}
_NEGLIGIBLE = dict.fromkeys(("momentum", "decay"), "negligible")
SCHEME_NAMES = {"ss": "SS", "g1": "G1", "g1g1": "G1+G1", "g1g2": "G1+G2"}

_CONSTANT = {
    "ss": "SS learns fastest of the four schemes, and has the most cases of very large errors.",
    "g1": "G1 does best at age 60, and is the only scheme that is fairly free of very large errors.",
    "g1g1": "G1+G1 learns faster than G1, but some networks fail to learn at all.",
    "g1g2": "G1+G2 learns faster than G1+G1, with still more cases of very large errors.",
}
_AGE_DEPENDENT = {
    "ss": "SS learns much more quickly than without s(t), but small errors persist.",
    "g1": "G1 has the slowest fall in s(t), a much lower error at age 60 and a slower start.",
    "g1g1": "G1+G1 has a much lower and steadier error over its last years, but a slower start.",
    "g1g2": "G1+G2 learns much more quickly than without s(t), but small errors persist.",
}


def published(settings: PlasticitySettings) -> Published:
    nearest = _nearest(settings)
    if not settings.head_start:
        return nearest
    given = "s(t) fell and " * settings.age_dependent + "momentum and decay were negligible"
    return replace(nearest, finding=f"{nearest.finding}\n\nThis run had a head start: from its first step, {given}.")


def _nearest(settings: PlasticitySettings) -> Published:
    if settings.evolve_size:
        return Published(
            "Section 3",
            "An evolving number of hidden units “invariably results in the maximum number allowed”. The paper shows no "
            "run, and names no limit, first size or scheme.",
            words={"units_hidden": "the most allowed"},
            varied=("evolve_size",),
        )
    if settings.single_rate:
        return Published(
            "Section 4",
            "A single rate evolves to about 0.2. Most networks are still learning at 60, but few have large errors.",
            dict.fromkeys(RATES, SINGLE_RATE),
            varied=("single_rate",),
        )
    if settings.age_dependent:
        return Published(
            "Section 5, Figures 5 to 7",
            f"The rates fall with age, and very large errors become far rarer. {_AGE_DEPENDENT[settings.scheme]}",
            words={"beta": "below 1"},
        )
    return Published(
        "Section 4, Figures 2 to 4",
        f"The four rates differ enormously; momentum and decay become negligible. {_CONSTANT[settings.scheme]}",
        words=dict.fromkeys(RATES, "far apart") | _NEGLIGIBLE,
    )


PAPER = Paper(published, MEASURES)
