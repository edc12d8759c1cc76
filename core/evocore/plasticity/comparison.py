"""A population on fresh circles, beside populations with or without s(t). Nothing here touches a run.

"Without" has two meanings. The paper's is a population that *evolved* without s(t), so that its rates suit a whole
life. The same genes with s(t) switched off keep a newborn's rates for life, which evolution never tested.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from evocore.examples import examples, open_example
from evocore.kernels.crew import Crew
from evocore.model.catalogue import preset_of
from evocore.model.frame import Change, Frame
from evocore.plasticity.evaluation import Evaluation, evaluations, in_world
from evocore.plasticity.inspection import switched_off
from evocore.plasticity.settings import WORLD, PlasticitySettings
from evocore.runs.run import BATCH_SECONDS, Run

POPULATION, EXAMPLE, SWITCHED_OFF = "population", "example", "switched_off"


@dataclass(frozen=True, eq=False)
class Comparison:
    frames: Mapping[str, Frame]
    """Who is evaluated, under `POPULATION` and perhaps `EXAMPLE` and `SWITCHED_OFF`.

    While the example is at an earlier step than the population, it is still evolving.
    """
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


def compare(
    frame: Frame,
    circles: int = 100,
    example: bool = True,
    switch_off: bool = False,
    crew: Crew | None = None,
    world: Mapping[str, object] | None = None,
    at_hand: Iterable[Frame] = (),
) -> Iterator[Comparison]:
    """Evaluate in turns, yielding all that is known after each batch of lives. Raises `Cancelled`.

    `example` adds the population's twin, which evolved just as long and under the same settings, but the other way. It
    is taken from `at_hand` or the shipped examples, or else evolved here. All meet boundaries of the run's kind, drawn
    from the run's seed, unless `world` changes what there is to learn.
    """
    met, frames, crew = in_world(frame.settings, world or {}), {POPULATION: frame}, crew or Crew(1)
    task = {name: getattr(met, name) for name in WORLD}

    def tested(each: Frame) -> Iterator[Evaluation]:
        return evaluations(each.state, each.settings.model_copy(update=task), frame.seed, circles, crew)

    def twins_turns() -> Iterator[Evaluation | None]:
        for frames[EXAMPLE] in twins:
            yield None
        yield from tested(frames[EXAMPLE])

    turns: dict[str, Iterator[Evaluation | None]] = {POPULATION: tested(frame)}
    if example:
        twins = _twin(frame.narrowed(PlasticitySettings), at_hand, crew)
        frames[EXAMPLE], turns[EXAMPLE] = next(twins), twins_turns()
    if switch_off and met.age_dependent:
        frames[SWITCHED_OFF] = replace(frame, state=switched_off(frame.state))
        turns[SWITCHED_OFF] = tested(frames[SWITCHED_OFF])
    results: dict[str, Evaluation] = {}
    while turns:
        for name in list(turns):
            try:
                result = next(turns[name])
            except StopIteration:
                del turns[name]
            else:
                results = results | ({name: result} if result else {})
                yield Comparison(dict(frames), results, circles, met)


def _past(frame: Frame) -> list[Change]:
    return [change for change in frame.changes if change.step < frame.step]


def _twin(frame: Frame[PlasticitySettings], at_hand: Iterable[Frame], crew: Crew) -> Iterator[Frame]:
    """Its frames as it evolves, or only the last if that is known."""
    other_way = {"age_dependent": not frame.settings.age_dependent}
    first, past = frame.first_settings.model_copy(update=other_way), _past(frame)
    shipped = (each for each in examples().values() if (each.steps, each.settings) == (frame.step, first))
    for known in (*at_hand, *(open_example(each.name).frame() for each in shipped)):
        if (known.step, known.first_settings, _past(known)) == (frame.step, first, past):
            yield known
            return
    run = Run.start(preset_of(frame), frame.seed, first, crew)
    run.memory_budget = 0
    yield run.frame()
    stride = max(1, int(BATCH_SECONDS / frame.experiment.step_seconds(first)))
    for stop in sorted({frame.step, *(change.step for change in past)}):
        if changes := frame.settings_behind(stop).model_copy(update=other_way).effective_differences(run.settings):
            run.change(**changes)
        while run.step < stop:
            run.advance(min(stride, stop - run.step))
            yield run.frame()
