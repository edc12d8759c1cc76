"""The manual's lines of NumPy give an exported network the errors that its run gave it."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from evocore import Run, network_arrays, write_network
from evocore.plasticity.inspection import answers

PAGE = Path(__file__).parents[2] / "docs" / "exporting.md"
WRITING, LAYER, WHAT_WHERE, PLASTICITY = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def executed(*blocks):
    names = {}
    exec("\n".join(blocks), names)
    return names


def test_the_page_runs_as_it_stands():
    names = executed(WRITING, LAYER, WHAT_WHERE, PLASTICITY)
    assert names["errors"] == names["net"]["errors"]


@pytest.mark.parametrize(
    ("preset", "settings"),
    [
        ("what-where-weights", {"biases": True, "shape_set": 3}),
        ("what-where-weights", {"hidden_units": 5}),
        ("what-where-learning", {"epochs": 5}),
        ("what-where-development", {"epochs": 25}),
        ("what-where-constraints", {"epochs": 5, "link_rule": "signs"}),
        ("what-where-pruning", {"epochs": 25}),
    ],
)
def test_what_where(preset, settings):
    run = Run.start(preset, settings={"population": 4, **settings})
    run.advance(2)
    for individual in range(4):
        write_network(run.frame(), "what-where-weights.npz", individual)
        assert executed(LAYER, WHAT_WHERE)["errors"] == pytest.approx(run.state["errors"][individual], rel=1e-5)


@pytest.mark.parametrize(
    ("preset", "steps", "settings"),
    [
        ("plasticity-g1", 2, {}),
        ("plasticity-ss", 0, {}),
        ("plasticity-ss", 20, {}),
        ("plasticity-size", 1, {"points": "moons", "label_noise": 0.1, "head_start": True}),
    ],
)
def test_plasticity(preset, steps, settings):
    run = Run.start(preset, settings={"population": 8, **settings})
    run.advance(steps)
    settled = 0
    for individual in range(8):
        write_network(run.frame(), "plasticity-g1.npz", individual)
        exact = executed(LAYER, PLASTICITY)
        arrays = network_arrays(run.frame(), individual)
        places, layer = np.array([[0.1, 0.7], [0.9, 0.4]]), exact["layer"]
        answered = layer(layer(places - arrays["origin"], arrays["hidden"]), arrays["output"])[:, 0]
        expected = answers(run.state["weights"][individual], *places.T, run.settings.origin)
        assert answered == pytest.approx(expected, abs=1e-6)
        np.savez("plasticity-g1.npz", **arrays | {"inputs": arrays["inputs"] + 1e-6})
        # Where learning is chaotic, a nudge no larger than the run's rounding changes the outcome.
        nudged = executed(LAYER, PLASTICITY)
        if all(np.allclose(nudged[name], exact[name], rtol=0.002, atol=0.002) for name in ("hidden", "output")):
            settled += 1
            assert exact["errors"] == run.state["errors"][individual]
            for name in ("hidden", "output"):
                assert exact[name] == pytest.approx(arrays[name], rel=0.01, abs=0.01)
    assert settled >= 2


@pytest.mark.parametrize("preset", ["what-where-weights", "plasticity-ss"])
def test_json_holds_the_same_as_arrays(preset):
    frame = Run.start(preset, settings={"population": 2}).frame()
    for name in ("a.json", "a.NPZ"):
        write_network(frame, name)
    with np.load("a.NPZ") as arrays:
        assert json.loads(Path("a.json").read_text("utf-8")) == {name: each.tolist() for name, each in arrays.items()}
