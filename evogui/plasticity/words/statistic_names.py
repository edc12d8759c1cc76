"""Plasticity's statistics in words."""

from evogui.views.presentation import Statistic

_PARTS = {"ih": "input→hidden", "hb": "hidden bias", "ho": "hidden→output", "ob": "output bias"}

STATISTICS = {
    "error_mean": Statistic("mean errors", "errors"),
    "error_median": Statistic("median errors", "errors"),
    "error_best": Statistic("best error", "errors"),
    "over_100": Statistic("share with over 100 errors", "share"),
    "stage": Statistic("stage of evolution", "stage"),
    "window": Statistic("years judged", "years"),
    "age_mean": Statistic("mean age", "years"),
    "diverged": Statistic("diverged networks", "networks"),
    **{f"eta_{part}": Statistic(f"{name} learning rate", "rate η") for part, name in _PARTS.items()},
    **{f"range_{part}": Statistic(f"{name} initial range", "weight range") for part, name in _PARTS.items()},
    "momentum": Statistic("momentum", "momentum"),
    "decay": Statistic("weight decay", "decay"),
    "beta": Statistic("final plasticity β", "β"),
    "tau": Statistic("plasticity's time scale τ", "τ in years"),
    "units_hidden": Statistic("mean number of hidden units", "units"),
}
