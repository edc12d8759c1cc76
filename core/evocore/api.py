"""The public names, all of which `evocore` itself offers."""

from collections.abc import Mapping

from evocore.base.errors import Cancelled, InputError
from evocore.base.files import SaveError
from evocore.base.version import VERSION as __version__
from evocore.kernels.crew import Crew
from evocore.model.experiment import Progress
from evocore.model.frame import Change, Frame
from evocore.plasticity import evaluation
from evocore.runs.authors import personal_seed
from evocore.runs.individuals import network_arrays, write_network, write_population
from evocore.runs.run import Run
from evocore.runs.snapshot import Snapshot
from evocore.runs.snapshot.answers import Answer
from evocore.runs.snapshot.reading import Summary, read_snapshot, read_summary
from evocore.runs.sources import open_source
from evocore.runs.tables import write_history
from evocore.studies.collecting.gathering import collect
from evocore.studies.collecting.results import ClassResults
from evocore.studies.sweep import Sweep

__all__ = [
    "Answer",
    "Cancelled",
    "Change",
    "ClassResults",
    "Crew",
    "Frame",
    "InputError",
    "Run",
    "SaveError",
    "Snapshot",
    "Summary",
    "Sweep",
    "__version__",
    "collect",
    "evaluate",
    "network_arrays",
    "open_source",
    "personal_seed",
    "read_snapshot",
    "read_summary",
    "write_history",
    "write_network",
    "write_population",
]


def evaluate(
    run: Run, circles: int = 100, progress: Progress | None = None, world: Mapping[str, object] | None = None
) -> evaluation.Evaluation:
    """Let a plasticity run's present population live again on fresh circles. The run is left as it is.

    `world` gives it something else to learn, such as `{"points": "mine.csv"}` or `{"change_age": 30}`.
    """
    settings = evaluation.in_world(run.settings, world or {})
    return evaluation.evaluate(run.state, settings, run.seed, circles, run.crew, progress)
