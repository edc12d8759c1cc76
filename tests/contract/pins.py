"""`PYTHONPATH=tests python -m contract.pins` records what each preset computes, in digests.json.

Under one `ARITHMETIC_VERSION` it only adds pins. Each holds its full settings, so it outlives a change to its preset.
"""

import hashlib
import json
from pathlib import Path

from evocore import Run
from evocore.model.catalogue import presets
from evocore.model.experiment import ARITHMETIC_VERSION
from evocore.plasticity.worlds.points import Points
from evocore.what_where.shapes import Shapes

FILE = Path(__file__).with_name("digests.json")
_SECONDS_EACH = 0.1
_REMEDIES = {"recombination": "gene", "duplication_rate": 0.2, "connection_cost": 0.01, "selection": "tournament"}
_EVOLVED_LEARNING = {"evolve_learning": True, "age_dependent": True, "loss": "cross-entropy", "epochs": 20}
_CHANGING_TASK = {"shapes": Shapes.samples()[-1], "swap_every": 2, "what_weight": 2.5, "where_weight": 0.3}
_OFF_THE_PRESETS = {
    "remedies": ("what-where-weights", _REMEDIES),
    "drift": ("what-where-weights", {"recombination": "unit", "selection": "none", "shape_set": 3}),
    "evolved-learning": ("what-where-learning", _EVOLVED_LEARNING),
    "baldwinian": ("what-where-learning", {"weights": "baldwinian", "epochs": 20}),
    "lamarckian": ("what-where-learning", {"weights": "lamarckian", "epochs": 20}),
    "few-units": ("what-where-fixed", {"hidden_units": 3, "recombination": "gene", "biases": True}),
    "most-units": ("what-where-weights", {"hidden_units": 64, "recombination": "unit", "duplication_rate": 0.2}),
    "changing-task": ("what-where-weights", _CHANGING_TASK),
    "changing-lessons": ("what-where-learning", _CHANGING_TASK | {"hidden_units": 33, "epochs": 20}),
    "signs": ("what-where-constraints", {"link_rule": "signs", "recombination": "unit", "epochs": 20}),
    "crossed-ranges": ("what-where-constraints", {"range_reach": 0.5, "recombination": "gene", "epochs": 20}),
    "hand-set-places": ("what-where-development", {"placement": "hand", "hidden_units": 7, "epochs": 25}),
    "costly-growth": ("what-where-pruning", {"growth_rate": 0.5, "connection_cost": 0.01, "epochs": 25}),
    "single-rate": ("plasticity-g1", {"single_rate": True, "age_dependent": False}),
    "second-stage-g1g1": ("plasticity-g1g1", {"mastery_errors": 200}),
    "second-stage-g1g2": ("plasticity-g1g2", {"mastery_errors": 200}),
    "half-planes": ("plasticity-g1", {"boundary": "half-plane", "hidden_units": 3, "label_noise": 0.05}),
    "moving-rings": ("plasticity-g1", {"boundary": "ring", "hidden_units": 64, "change_age": 30}),
    "moving-checkerboards": ("plasticity-ss", {"boundary": "checkerboard", "change_rate": 0.1}),
    "painted": ("plasticity-g1", {"painting": "011/001", "change_age": 30}),
    "moons": ("plasticity-ss", {"boundary": "points", "change_rate": 0.1, "evolve_size": True}),
    "level-and-centred": ("plasticity-g1g1", {}),
    "grid": ("plasticity-ss", {"input_grid": 21}),
    "scored-targets": ("what-where-learning", {"epochs": 20, "evolve_learning": True, "age_dependent": True}),
    "grey-learners": ("what-where-learning", {"epochs": 20, "dark_cell": 0.2}),
    "grey-weights": ("what-where-weights", {"dark_cell": 1, "score_targets": True, "target_margin": 0.1}),
    "own-points": ("plasticity-g1", {"points": Points.samples()[-1], "label_noise": 0.1}),
}
_NEWER_THAN_THE_FIRST_PINS = {
    "plasticity": {"units_hidden"},
    "what-where": {"links", "modularity", "modularity_at_birth"},
}
"""A pin hashes the statistics that there were when it was made. All but the first pins name theirs."""


def computed(pin):
    kind = presets()[pin["preset"]].experiment.settings_type
    run = Run.start(pin["preset"], 1, kind(**kind.completed(pin["settings"])))
    run.advance(pin["steps"])
    newer = _NEWER_THAN_THE_FIRST_PINS.get(run.experiment.name, ())
    columns = pin.get("columns") or [name for name in run.experiment.columns if name not in newer]
    history = run.frame().history[:, [run.experiment.columns.index(name) for name in columns]]
    return {"state": run.digest, "history": hashlib.sha256(history.tobytes()).hexdigest()}


def _new_pin(name, changes):
    preset = presets()[name]
    settings = preset.settings.changed({"population": 19} | changes)
    steps = min(200, max(3, int(_SECONDS_EACH / preset.experiment.step_seconds(settings))))
    pin = {"preset": name, "steps": steps, "settings": settings.model_dump(), "columns": preset.experiment.columns}
    return pin | {"digests": computed(pin)}


if __name__ == "__main__":
    recorded = json.loads(FILE.read_text("utf-8")) if FILE.exists() else {}
    kept = recorded["pins"] if recorded.get("arithmetic_version") == ARITHMETIC_VERSION else {}
    cases = {name: (name, {}) for name in presets()} | _OFF_THE_PRESETS
    pins = kept | {name: _new_pin(*case) for name, case in cases.items() if name not in kept}
    FILE.write_text(json.dumps({"arithmetic_version": ARITHMETIC_VERSION, "pins": pins}, indent=1) + "\n", "utf-8")
