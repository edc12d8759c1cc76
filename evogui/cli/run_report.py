"""What `evogui run` prints: where the run stands, and all that it takes to get there again."""

import math
from dataclasses import asdict

from evocore.model.catalogue import preset_of
from evocore.model.settings import Value
from evocore.model.text import TextValue
from evocore.runs.run import Run
from evocore.runs.tables import cell
from evogui.cli.output import print_json, print_table


def report(run: Run, seconds: float, met: bool | None, as_json: bool) -> None:
    """`met` says whether `--until` was, if it was given."""
    origin = {"preset": run.preset, "seed": run.seed, "step": run.step, "branch": run.branch}
    origin |= {"author": run.author} if run.author else {}
    origin |= {} if met is None else {"until_met": met}
    changes = [change for change in run.frame().changes if change.step <= run.step]
    if as_json:
        print_json(
            origin
            | {
                "settings": run.settings.model_dump(),
                "first_settings": run.first_settings.model_dump(),
                "changes": [asdict(change) for change in changes],
                "stats": {name: None if math.isnan(value) else value for name, value in run.stats.items()},
                "digest": run.digest,
                "seconds": seconds,
            }
        )
        return
    first = run.first_settings.effective_differences(preset_of(run).settings)
    recipe = [(f"--set {name}", _exactly(value)) for name, value in first.items()]
    recipe += [(f"at step {each.step}, --set {each.name}", _exactly(each.value)) for each in changes]
    if not run.replayable:
        recipe.append(("repeatable from step 0", "no: its past came from another seed or other arithmetic"))
    print_table([*origin.items(), *recipe, *run.stats.items(), ("digest", run.digest), ("seconds", seconds)])


def _exactly(value: Value) -> object:
    """A rounded value would lead to another digest."""
    if isinstance(value, TextValue):
        return str(cell(value))
    return str(value).removesuffix(".0") if isinstance(value, float) else value
