"""Each shipped lesson is played in the window, and what its text claims is checked against what happens.

On the way, every step is shown on a small and a large screen, where no text may be cut or overlap.

LESSON_SEEDS=10 tries seeds 1 to 10, to show which claims hang on the seed.
"""

import os
import re
from importlib.resources import files

import numpy as np
import pytest

from app.driving import built
from app.lecturing import Lecturer
from app.legibility import faults
from evocore import Crew, Run
from evocore.plasticity.comparison import EXAMPLE, POPULATION
from evocore.plasticity.task import BETA
from evocore.what_where.task import WHAT, WHERE
from evogui.tools.lessons.reading import read_lesson, shipped_lessons

SILENCE = 40.5
"""The error on one task of a network that never answers."""
SCREENS = {(1024, 768): 16, (1920, 1080): 28}
"""With the least size of projected type."""


class Lecture(Lecturer):
    def __init__(self, drive, seed, folder):
        super().__init__(drive)
        self._seed, self._folder = seed, folder
        self.faults = []

    def begin(self, name):
        lesson = shipped_lessons()[name]
        self.resize(1024, 768, projector=not lesson.is_lab)
        if lesson.is_lab:
            self.window.worksheet.set_name(f"Student {self._seed}")
        if self._seed == 1 or lesson.is_lab:
            self.drive.click(self.panel.entries[list(shipped_lessons()).index(name)])
        else:
            text = (files("evodata") / "lessons" / f"{name}.md").read_text("utf-8")
            text = re.sub("preset: .*", rf"\g<0>\nseed: {self._seed}", text).replace("seed 2", "next seed")
            (self._folder / "seeded.md").write_text(text, "utf-8")
            self.panel.open_file(self._folder / "seeded.md")
        return self.wait()

    def wait(self):
        self.window.setUpdatesEnabled(False)  # Painting every frame on the way would double the time.
        frame = super().wait()
        self.drive.until(lambda: not self.window.jobs.busy and not self._skip_replay())
        self.window.setUpdatesEnabled(True)
        for size in sorted(SCREENS, key=lambda size: size != self.window.size().toTuple()):
            self.resize(*size, self.window.appearance.projector)
            place = f"{self.title}{', outcome' * self.panel.bookmark.at_outcome}, at {size}"
            self.faults += [f"{place}: {fault}" for fault in (*faults(self.window), *self._crowding(SCREENS[size]))]
        return frame

    def hurry(self):
        super().hurry()
        self._skip_replay()

    def _skip_replay(self):
        """Go to the end of a life or film that a page plays. Returns whether the page is still at work."""
        key = self.window.workspace.page
        page = key and built(self.window, key)
        if getattr(page, "playing", False) and not page.busy:
            slider = getattr(page, {"slow-motion": "slider", "life": "age_slider"}.get(key, "epoch_slider"))
            slider.setValue(slider.maximum())
        return getattr(page, "busy", False)

    def _crowding(self, least_type):
        card, projected = self.panel.card, self.window.appearance.projector
        if card.area.verticalScrollBar().maximum():
            yield "the text does not fit its panel"
        if projected and card.type_size < least_type:
            yield f"the type is only {card.type_size} pixels"
        if self.window.workspace.pages.width() < 0.6 * self.window.width():
            yield "the plots have too little of the width"
        if any("…" in self.text(part) for part in (card.opening, card.outcome, card.writing)):
            yield "a number is missing"

    def next(self, title):
        frame = self.go("Next")
        assert self.title == title
        return frame

    def outcome_is(self, answer):
        """Run the step, whose file must mark this answer as the right one."""
        assert [option.text for option in self.panel.bookmark.step.options if option.right] == [answer]
        self.drive.click(self.panel.card.answers[0])
        return self.reveal()

    def reveal(self):
        frame = self.go(self.panel.forward.text())
        assert self.outcome
        return frame

    def end(self):
        assert self.panel.forward.text() in ("Next lesson", "Finish")
        assert not self.session.unsaved
        assert self.faults == []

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


def plasticity_at(age, stats):
    return stats["beta"] + (1 - stats["beta"]) * np.exp(-age / stats["tau"])


def years_to_learn(errors):
    return (errors < 50).argmax()


def where_is_learned_first(life):
    errors = np.array([life.network(moment).errors for moment in range(len(life.epochs))])
    return (errors[:, WHERE] >= 10).sum() < (errors[:, WHAT] >= 10).sum()


@pytest.mark.parametrize("name", shipped_lessons())
def test_the_whole_check_passes_formulas_included(name):
    assert read_lesson(files("evodata") / "lessons" / f"{name}.md").steps


def test_two_tasks_and_one_brain(lecture):
    assert units(lecture.begin("1-two-tasks")) == (0, 0, 18)
    assert lecture.page("probe").network.failures.mean() > 0.7

    lecture.next("Let it learn")
    stats = lecture.outcome_is("Where it is").stats
    assert stats["error_what"] > 3 * stats["error_where"]
    assert where_is_learned_first(lecture.page("learner").schooling)

    lecture.next("Share or split?")
    lecture.page("bench").set_unit(1, slice(0, 10), WHERE)  # A click before the vote must not change the race.
    lecture.outcome_is("Split: it has fewer quarrels")
    bench = lecture.page("bench")
    assert [np.bincount(design, minlength=3).tolist() for design in bench.designs] == [[0, 0, 18], [14, 4, 0]]
    shared, split = bench.standings.errors[:, :, -1, WHAT].mean(axis=1)
    assert split < 0.8 * shared
    lecture.window.workspace.explainer.toggle()
    lecture.go("Back")
    assert (bench.standings, lecture.window.workspace.explainer.isVisible()) == (None, False)
    lecture.reveal()

    assert units(lecture.next("Break one module")) == (14, 4, 0)
    whole = lecture.page("probe").network
    lecture.outcome_is("Nothing at all")
    broken = lecture.page("probe").network
    assert broken.errors[WHAT] == whole.errors[WHAT]
    assert whole.failures[WHERE].mean() < 0.1
    assert broken.failures[WHERE].mean() > 0.85
    assert broken.failures[WHERE].ravel()[lecture.page("probe").pattern]
    lecture.end()

    lecture.go("Back")
    assert lecture.page("probe").network.lesions == frozenset()


def test_evolve_everything(lecture):
    frame = lecture.begin("2-evolve-everything")
    assert (frame.state["weights"].shape, frame.settings.selected_fraction) == ((100, 774), 0.2)

    lecture.next("The first thousand")
    stats = lecture.outcome_is("Where").stats
    assert stats["error_where"] < SILENCE / 2
    assert stats["error_what"] > 0.8 * SILENCE

    lecture.next("Give it time")
    assert lecture.outcome_is("Not nearly").stats["error_what"] > 20

    lecture.next("New wiring")
    frame = lecture.outcome_is("Worse")
    errors, rewired = frame.state["errors"].sum(axis=1), frame.state["rewired"]
    assert errors[rewired].mean() > 1.1 * errors[~rewired].mean()

    frame = lecture.next("Too few units")
    assert units(frame)[0] < 12
    assert units(frame)[1] < 10
    assert abs(frame.column("units_what")[1000] - units(frame)[0]) < 3

    assert units(lecture.next("The right design")) == (14, 4, 0)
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
    assert [chart.title for chart in lecture.window.views.cards["history"].plot.charts] == ["Total error"]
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


def test_how_fast_should_a_brain_learn(lecture):
    lecture.begin("5-fast-learners")

    lecture.next("Evolve the learning itself")
    stats = lecture.outcome_is("Over a hundred times apart").stats
    assert stats["eta_ho"] > 100 * stats["eta_ih"]
    assert stats["eta_ho"] > 1 > stats["eta_ih"]

    frame = lecture.next("The worst of them")
    assert (frame.stats["stage"], frame.settings.age_dependent) == (2, False)
    lecture.outcome_is("Over a hundred")
    assert lecture.page("life").life.errors.min() > max(100, 3 * frame.stats["error_median"])

    rising = lecture.next("Let plasticity change with age").state["genes"][:, BETA] > 0  # In powers of ten.
    assert 0.25 < rising.mean() < 0.75
    stats = lecture.outcome_is("It falls steeply").stats
    assert plasticity_at(20, stats) < 0.2

    lecture.next("The test")
    page = lecture.page("evaluation")
    assert page.circles == 100
    lecture.drive.type(page.circles_field, "5")
    lecture.outcome_is("Most of them vanish")
    plastic, constant = page.results[POPULATION], page.results[EXAMPLE]
    assert plastic.late_over_100 < constant.late_over_100 / 2
    assert plastic.late_mean < constant.late_mean
    lecture.end()
    lecture.go("Back")
    assert not page.results


def test_why_modules_at_all(lecture):
    squared = lecture.begin("6-why-modules")
    assert units(squared)[2] < 3
    first = lecture.outcome_is("Far better")
    assert first.stats["error_total"] < squared.stats["error_total"] / 2
    assert np.median(first.state["errors"].sum(axis=1)) < 0.5

    lecture.next("Let it evolve")
    assert units(lecture.outcome_is("Both"))[2] > 9

    lecture.next("Wires are not free")
    assert units(lecture.outcome_is("Modules return, with most units for What")) == pytest.approx((14, 4, 0), abs=1.5)
    lecture.end()


def test_inheritance_and_drift(lecture):
    assert lecture.begin("7-inheritance-and-drift").settings.selected_fraction * 20 == 4

    lecture.next("Twenty families")
    lecture.outcome_is("One")
    run = Run(lecture.session.snapshot, Crew(1))
    assert len({run.ancestry(place)[50] for place in range(20)}) == 1

    lecture.next("Without selection")
    lecture.outcome_is("Yes, by luck alone")
    found = lecture.page("takeover").found.result
    assert (found.real.left[-1], found.drift.left[-1]) == (1, 1)

    lecture.next("Replay the tape")
    lecture.outcome_is("Roughly their errors, but not their wiring")
    first, second = lecture.compared().values()
    assert 2 / 3 < first.stats["error_total"] / second.stats["error_total"] < 3 / 2
    wirings = [frame.state["architecture"][frame.ranking[0]] for frame in (first, second)]
    assert (wirings[0] != wirings[1]).sum() >= 6
    lecture.end()


def test_the_price_of_a_critical_period(lecture):
    assert plasticity_at(30, lecture.begin("8-critical-period").stats) < 0.2
    lecture.outcome_is("It relearns, but slowly")
    aged = lecture.page("life").tried_life
    assert years_to_learn(aged.errors) <= 2
    assert 8 <= years_to_learn(aged.errors[30:]) <= 12

    assert not lecture.next("Is age to blame?").settings.age_dependent
    assert lecture.page("life").life.boundaries[1].circle == aged.boundaries[1].circle
    lecture.outcome_is("About as fast as a child")
    young = lecture.page("life").tried_life
    assert [each.circle for each in young.boundaries] == [each.circle for each in aged.boundaries]
    assert years_to_learn(young.errors[30:]) <= years_to_learn(young.errors) <= 2

    lecture.next("Evolve in a changing world")
    lecture.outcome_is("More plastic")
    steady, changing = (frame.stats for frame in lecture.compared().values())
    assert plasticity_at(60, changing) > 2 * plasticity_at(60, steady)

    lecture.next("No free lunch")
    assert changing["error_mean"] > 2 * steady["error_mean"]
    lecture.end()


def test_modules_that_develop(lecture):
    random = lecture.begin("9-modules-that-develop").stats
    assert random["modularity"] < 0.1

    lecture.next("Place them by hand")
    assert lecture.outcome_is("Two modules").stats["modularity"] > 0.9

    lecture.next("Let the places evolve")
    evolved = lecture.outcome_is("A lower error, but no clean modules").stats
    assert evolved["error_total"] < 0.8 * random["error_total"]
    assert evolved["modularity"] < 0.6
    lecture.end()


def test_the_lab(lecture):
    """Its seed is that of the name “Student 1”."""
    card, worksheet = lecture.panel.card, lecture.window.worksheet

    def write_and_turn_to(title):
        card.written.setPlainText("An answer.")
        return lecture.next(title)

    assert lecture.begin("lab").seed == worksheet.seed
    assert lecture.panel.bookmark.lesson.minutes == 120
    lecture.next("Part 1: two tasks")
    write_and_turn_to("One life")
    lecture.outcome_is("Where")
    assert where_is_learned_first(lecture.page("learner").schooling)
    write_and_turn_to("Design a brain")
    write_and_turn_to("Let evolution design it")
    what, where, both = units(lecture.outcome_is("In a large What module"))
    assert what > 1.5 * max(where, both)
    write_and_turn_to("The control")
    card.guess.setPlainText("Six.")
    assert units(lecture.reveal())[2] > both

    write_and_turn_to("Part 2: how fast to learn")
    write_and_turn_to("Evolve the rates")
    constant = lecture.outcome_is("Hidden to output").stats
    assert constant["eta_ho"] > constant["eta_ih"]
    write_and_turn_to("Play the gene")
    write_and_turn_to("Evolve s(t)")
    card.guess.setPlainText("A fall.")
    plastic = lecture.reveal().stats
    assert plasticity_at(60, plastic) < 0.5
    assert plastic["error_median"] < constant["error_median"]
    write_and_turn_to("The world changes")
    lecture.drive.click(card.answers[0])
    lecture.reveal()

    write_and_turn_to("Part 3: no learning at all")
    assert lecture.outcome_is("Far worse").stats["error_total"] > 25
    write_and_turn_to("How much mutation?")
    lecture.outcome_is("1%")
    much, less, least = (frame.stats for frame in lecture.compared().values())
    assert less["error_total"] + 5 < min(much["error_total"], least["error_total"])
    assert much["error_total"] - much["error_best"] > least["error_total"] - least["error_best"]
    write_and_turn_to("Is that just your seed?")
    lecture.drive.start("what-where-weights", seed=5)  # As a click on one of the sweep's dots does.
    assert write_and_turn_to("Your own experiment").seed == worksheet.seed
    write_and_turn_to("Hand in")
    assert (lecture.panel.forward.text(), card.footnote.text(), lecture.faults) == ("Save my file", "", [])
    assert {answer.kind for answer in worksheet.answers} == {"prediction", "written", "measured"}
