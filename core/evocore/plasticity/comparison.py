"""A population on fresh circles, beside populations with or without s(t). Nothing here touches a run.

"Without" has two meanings. The paper's is a population that *evolved* without s(t), so that its rates suit a whole
life. The same genes with s(t) switched off keep a newborn's rates for life, which evolution never tested.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from evocore.base.errors import InputError
from evocore.examples import open_example
from evocore.kernels.crew import Crew
from evocore.model.frame import Frame
from evocore.model.settings import Value
from evocore.plasticity.evaluation import Evaluation, evaluations, in_world
from evocore.plasticity.inspection import switched_off
from evocore.plasticity.settings import WORLD, PlasticitySettings

POPULATION, EXAMPLE, SWITCHED_OFF = "population", "example", "switched_off"


@dataclass(frozen=True, eq=False)
class Comparison:
    frames: Mapping[str, Frame]
    """Who is evaluated, under `POPULATION` and perhaps `EXAMPLE` and `SWITCHED_OFF`."""
    results: Mapping[str, Evaluation]
    """So far."""
    circles: int
    world: PlasticitySettings
    """Whose `WORLD` they all meet."""

    @property
    def progress(self) -> tuple[int, int]:
        """The lives done, and their total."""
        total = self.circles * sum(frame.settings.population for frame in self.frames.values())
        return sum(result.lives for result in self.results.values()), total

    def confounds(self) -> dict[str, Value]:
        """The example's settings that differ from the population's, other than s(t) itself."""
        example, own = self.frames.get(EXAMPLE, self.frames[POPULATION]), self.frames[POPULATION]
        idle = example.settings.unavailable().keys() & {*WORLD, "first_units"}
        differences = example.settings.differences(own.settings)
        return {name: value for name, value in differences.items() if name not in {"age_dependent", *idle}}


def compare(
    frame: Frame,
    circles: int = 100,
    example: bool = True,
    switch_off: bool = False,
    crew: Crew | None = None,
    world: Mapping[str, object] | None = None,
) -> Iterator[Comparison]:
    """Evaluate in turns, yielding all that is known after each batch of lives. Raises `Cancelled`.

    `example` adds the shipped population of the same scheme that evolved the other way. All meet circles of the run's
    kind, drawn from the run's seed, unless `world` changes some of the settings that say what there is to learn.
    """
    settings = frame.settings
    if not isinstance(settings, PlasticitySettings):
        raise InputError("Only a plasticity population can be evaluated on fresh circles.")
    frames, crew = {POPULATION: frame}, crew or Crew(1)
    if example:
        frames[EXAMPLE] = open_example(f"plasticity-{settings.scheme}" + "-constant" * settings.age_dependent).frame()
    if switch_off and settings.age_dependent:
        frames[SWITCHED_OFF] = replace(frame, state=switched_off(frame.state))
    met = in_world(settings, world or {})
    task = {name: getattr(met, name) for name in WORLD}
    turns = {
        name: evaluations(each.state, each.settings.model_copy(update=task), frame.seed, circles, crew)
        for name, each in frames.items()
    }
    results: dict[str, Evaluation] = {}
    while turns:
        for name in list(turns):
            if result := next(turns[name], None):
                results = results | {name: result}
                yield Comparison(frames, results, circles, met)
            else:
                del turns[name]
