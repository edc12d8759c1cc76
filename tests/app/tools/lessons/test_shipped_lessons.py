"""Each shipped lesson is played in the window, and what its text claims is checked against what happens.

The claims must hold whatever the seed. LESSON_SEEDS=10 tries seeds 1 to 10.
"""

import os
import re
from importlib.resources import files

import numpy as np
import pytest

from app.driving import built
from app.lecturing import Lecturer
from evocore.plasticity.comparison import EXAMPLE, POPULATION
from evocore.what_where.task import WHAT, WHERE
from evogui.tools.lessons.reading import shipped_lessons

SILENCE = 40.5
"""The error on one task of a network that never answers."""


class Lecture(Lecturer):
    def __init__(self, drive, seed, folder):
        super().__init__(drive)
        self._seed, self._folder = seed, folder

    def begin(self, name):
        if self._seed == 1:
            self.drive.click(self.panel.entries[list(shipped_lessons()).index(name)])
        else:
            text = (files("evodata") / "lessons" / f"{name}.md").read_text("utf-8")
            (self._folder / "seeded.md").write_text(re.sub("preset: .*", rf"\g<0>\nseed: {self._seed}", text), "utf-8")
            self.panel.open_file(self._folder / "seeded.md")
        return self.wait()

    def next(self, title):
        frame = self.go("Next")
        assert self.title == title
        return frame

    def outcome_is(self, answer):
        """Run the step, whose file must mark this answer as the right one."""
        assert [option.text for option in self.panel.bookmark.step.options if option.right] == [answer]
        frame = self.go(self.panel.forward.text())
        assert self.outcome
        assert "…" not in self.outcome
        return frame

    def end(self):
        assert self.panel.forward.text() in ("Next lesson", "Finish")
        assert not self.session.unsaved

    def page(self, key):
        assert self.window.workspace.page == key
        return built(self.window, key)

    def compared(self):
        return dict(zip(self.session.status.labels, self.session.status.compared, strict=True))


@pytest.fixture(params=range(1, int(os.environ.get("LESSON_SEEDS", 1)) + 1), ids="seed {}".format)
def lecture(request, drive, tmp_path):
    return Lecture(drive, request.param, tmp_path)


def units(frame):
    return tuple(frame.stats[f"units_{kind}"] for kind in ("what", "where", "both"))


def test_two_tasks_and_one_brain(lecture):
    assert units(lecture.begin("1-two-tasks")) == (0, 0, 18)
    assert lecture.page("probe").network.failures.mean() > 0.7

    lecture.next("One task is harder")
    stats = lecture.outcome_is("What the shape is").stats
    assert stats["error_what"] > max(1, 10 * stats["error_where"])
    assert lecture.page("probe").network.failures[WHERE].sum() == 0
    assert lecture.page("probe").network.failures[WHAT].any()

    lecture.next("Share or split?")
    lecture.outcome_is("Split: it has fewer quarrels")
    bench = lecture.page("bench")
    assert [np.bincount(design, minlength=3).tolist() for design in bench.designs] == [[0, 0, 18], [14, 4, 0]]
    shared, split = bench.standings.errors[:, :, -1, WHAT].mean(axis=1)
    assert split < 0.8 * shared

    assert units(lecture.next("Break one module")) == (14, 4, 0)
    whole = lecture.page("probe").network
    lecture.outcome_is("Nothing at all")
    broken = lecture.page("probe").network
    assert broken.errors[WHAT] == whole.errors[WHAT]
    assert whole.failures[WHERE].mean() < 0.1
    assert broken.failures[WHERE].mean() > 0.85
    lecture.end()

    lecture.go("Back")
    assert lecture.page("probe").network.lesions == frozenset()


def test_why_evolving_everything_fails(lecture):
    frame = lecture.begin("2-evolve-everything")
    assert (frame.state["weights"].shape, frame.settings.selected_fraction) == ((100, 774), 0.2)

    lecture.next("The easy task first")
    stats = lecture.outcome_is("Where").stats
    assert stats["error_where"] < SILENCE / 2
    assert stats["error_what"] > 0.8 * SILENCE

    lecture.next("Give it time")
    assert lecture.outcome_is("Not nearly").stats["error_what"] > 20

    lecture.next("Suspect 1: rewiring hurts")
    frame = lecture.outcome_is("Worse")
    errors, rewired = frame.state["errors"].sum(axis=1), frame.state["rewired"]
    assert errors[rewired].mean() > 1.1 * errors[~rewired].mean()

    frame = lecture.next("Suspect 2: the units are taken")
    assert units(frame)[0] < 12
    assert abs(frame.column("units_what")[1000] - units(frame)[0]) < 3

    assert units(lecture.next("Suspect 3: genes travel together")) == (14, 4, 0)
    frame = lecture.outcome_is("Still not")
    assert frame.stats["error_what"] > 10
    changes = frame.state["errors"] - frame.state["parent_errors"]
    gained = changes[(changes < 0).any(axis=1)]
    assert (gained > 0).any(axis=1).mean() > 0.5
    lecture.end()


def test_what_if_mutation_were_lower(lecture):
    original = lecture.begin("3-lower-mutation")
    assert original.stats["error_total"] > 25

    assert lecture.next("Rewind").step == 2000
    lower = lecture.outcome_is("Lower, but far from zero")
    assert 10 < lower.stats["error_total"] < original.stats["error_total"]
    assert np.array_equal(lower.history[:2001], original.history[:2001])

    lecture.next("The price of variety")
    loads = {name: each.stats["error_total"] - each.stats["error_best"] for name, each in lecture.compared().items()}
    assert loads["main"] > 5
    assert loads["Lower"] < 2
    assert 40 < original.column("rewired")[1:].mean() < 50

    lecture.next("Why mutate at all?")
    errors = lecture.outcome_is("It drops once, then never moves").column("error_total")
    assert errors[2000] > errors[2020] == errors[2020:].min() == errors[2020:].max()
    assert lecture.compared()["Lower"].stats["error_total"] < errors[-1]

    lecture.next("Your turn")
    lecture.end()


def test_evolution_plus_learning(lecture):
    evolved = lecture.begin("4-evolution-plus-learning")
    first = lecture.outcome_is("Far better")
    assert first.step == 0
    assert first.stats["error_total"] < evolved.stats["error_total"] / 2
    assert first.stats["error_what"] < 10

    assert units(lecture.next("Let the wiring evolve")) == pytest.approx((6, 6, 6), abs=1)
    what, where, both = units(lecture.outcome_is("In a large What module"))
    assert what > 9
    assert what > 1.5 * max(where, both)

    lecture.next("Was it really selection?")
    assert units(lecture.outcome_is("They dissolve")) == pytest.approx((6, 6, 6), abs=2)

    assert units(lecture.next("Why this works")) == (what, where, both)
    lecture.end()


def test_fast_learners_fail_and_plasticity_saves_them(lecture):
    lecture.begin("5-fast-learners")

    lecture.next("Evolve the learning itself")
    stats = lecture.outcome_is("Over a hundred times apart").stats
    assert stats["eta_ho"] > 100 * stats["eta_ih"]
    assert stats["eta_ho"] > 1 > stats["eta_ih"]

    frame = lecture.next("Reward speed")
    assert (frame.stats["stage"], frame.settings.age_dependent) == (2, False)
    lecture.outcome_is("Over a hundred")
    assert lecture.page("life").life.errors[-1] > max(100, 3 * frame.stats["error_median"])

    lecture.next("Let plasticity change with age")
    stats = lecture.outcome_is("It falls steeply").stats
    assert stats["beta"] + (1 - stats["beta"]) * np.exp(-20 / stats["tau"]) < 0.2

    lecture.next("The test")
    page = lecture.page("evaluation")
    assert page.circles == 100
    lecture.drive.type(page.circles_field, "5")
    lecture.outcome_is("Most of them vanish")
    plastic, constant = page.results[POPULATION], page.results[EXAMPLE]
    assert plastic.late_over_100 < constant.late_over_100 / 2
    assert plastic.late_mean < constant.late_mean
    lecture.end()


def test_why_modules_at_all(lecture):
    squared = lecture.begin("6-why-modules")
    assert units(squared)[2] < 3
    assert lecture.outcome_is("Far better").stats["error_total"] < squared.stats["error_total"] / 2

    lecture.next("Let it evolve")
    assert units(lecture.outcome_is("Both"))[2] > 9

    lecture.next("Wires are not free")
    assert units(lecture.outcome_is("Modules return, with most units for What")) == pytest.approx((14, 4, 0), abs=1.5)
    lecture.end()
