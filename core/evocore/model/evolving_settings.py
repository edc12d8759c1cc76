"""Settings that mean the same in every experiment, whose defaults and published values differ."""

from typing import Any, Literal

from evocore.model.settings import MAX_POPULATION, Place, setting

SelectionRule = Literal["truncation", "tournament", "none"]


def population(paper: int) -> Any:
    return setting(
        paper, "Population", "How many networks live at once.", low=2, high=MAX_POPULATION, log_from=2, paper=paper
    )


def selection() -> Any:
    return setting(
        "truncation",
        "Selection",
        "Who is selected: the best (truncation), those left after the losers of random contests drop out "
        "(tournament), or anyone at random (none, which is pure drift).",
        paper="truncation",
        live=True,
        place="main",
    )


def selected_fraction(paper: float) -> Any:
    return setting(
        paper,
        "Selected fraction",
        "The share of the population that is selected to breed; rounded down, but always at least one network.",
        low=0,
        high=1,
        paper=paper,
        live=True,
        place="main",
    )


def tournament_size() -> Any:
    return setting(
        2,
        "Tournament size",
        "Under tournament selection, how many meet in each contest. The worst of them drops out.",
        low=2,
        high=50,
        live=True,
    )


def gene_mutation_size(default: float, place: Place) -> Any:
    return setting(
        default,
        "Gene mutation size",
        "The standard deviation of a learning gene's mutation, in powers of ten: 0.3 typically doubles or halves it.",
        low=0,
        high=3,
        log_from=1e-3,
        live=True,
        place=place,
    )


def head_start(place: Place, given: str) -> Any:
    return setting(
        False,
        "Head start",
        f"The first population already has what evolution is meant to find: {given}.",
        place=place,
        formerly=True,
    )


def unavailable(selection: SelectionRule) -> dict[str, str]:
    return {} if selection == "tournament" else {"tournament_size": "it needs selection = tournament."}
