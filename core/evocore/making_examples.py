"""`python -m evocore.making_examples [NAME]...` remakes the shipped examples, or those named. Each has seed 1."""

import sys
from collections.abc import Iterator
from dataclasses import replace

from evocore.examples import FOLDER
from evocore.model.catalogue import descriptors
from evocore.model.experiment import digest
from evocore.model.presets import Condition, whole
from evocore.runs.frozen_state import FrozenState, state_bytes
from evocore.runs.run import DEFAULT_SEED, Run
from evocore.runs.snapshot.reading import read_snapshot
from evocore.runs.snapshot.remaking import Recipe, Remade
from evocore.runs.snapshot.writing import Snapshot

_WORTH_A_TRY = 0.05
"""Of a state's bytes: each try at doing without an array costs a step."""


def recipes() -> Iterator[tuple[Condition, str]]:
    """Each with its title."""
    for described in descriptors().values():
        yield from ((whole(each.name, each), each.title) for each in described.presets if each.has_example)
        yield from ((condition, title) for title, condition in described.more_examples.items())


def lean(snapshot: Snapshot) -> Snapshot:
    """Of one branch at its last step, to be saved as a compact file: without what a single step makes again."""
    snapshot = read_snapshot(snapshot.to_bytes(compact=True))
    experiment, branch, seed = snapshot.experiment, snapshot.present, snapshot.seed
    first = Remade(Recipe(experiment, branch.log, seed, 0, {}), digest(branch.checkpoints[0]))
    stored: dict[int, FrozenState] = {0: first, branch.step: branch.state}
    for step in branch.checkpoints.keys() - stored.keys():
        state = branch.checkpoints[step]
        remade = _least(Recipe(experiment, branch.log, seed, step + 1, state))
        if len(remade.recipe.before) < len(state):
            stored.setdefault(step + 1, remade)
        else:
            stored[step] = state
    return snapshot.with_branch(replace(branch, checkpoints=stored))


def _least(recipe: Recipe) -> Remade:
    """Where every network is born anew, a step does not depend on what the last ones learned."""
    state, expected = recipe.before, digest(recipe.followed())
    for spared in (name for name in state if state[name].nbytes > _WORTH_A_TRY * state_bytes(state)):
        fewer = recipe._replace(before={name: array for name, array in recipe.before.items() if name != spared})
        if digest(fewer.followed()) == expected:
            recipe = fewer
    return Remade(recipe, expected)


def make(condition: Condition, title: str) -> None:
    run = Run.start(condition.preset, DEFAULT_SEED, condition.changes)
    run.advance(condition.steps)
    run.title, run.notes = title, f"Precomputed. This command remakes the run:\n{condition.command(DEFAULT_SEED)}"
    FOLDER.mkdir(exist_ok=True)
    lean(run.snapshot()).save(FOLDER / f"{condition.name}.evo", compact=True)


if __name__ == "__main__":
    for recipe in recipes():
        if recipe[0].name in (sys.argv[1:] or [recipe[0].name]):
            print(recipe[0].name)
            make(*recipe)
