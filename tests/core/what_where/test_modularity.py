"""The kinds that links give to units, and the measure of modularity."""

from pathlib import Path

import numpy as np
import pytest

from evocore import Crew, Run
from evocore.what_where.inspection import Network
from evocore.what_where.modularity import inherited_links, modularity, unit_kinds
from evocore.what_where.task import BOTH, WHAT, WHERE, design


def links_of(*counts):
    return np.arange(9) < np.array(counts)[..., None]


def test_a_unit_belongs_to_the_task_that_has_over_four_fifths_of_its_links():
    links = links_of((1, 0), (9, 2), (8, 2), (1, 1), (1, 4), (1, 5), (0, 0))
    assert unit_kinds(links).tolist() == [WHAT, WHAT, BOTH, BOTH, BOTH, WHERE, BOTH]


def test_whole_units_keep_their_genes_and_count_as_the_share_that_is_not_both():
    links = inherited_links(design(9, 3))
    assert unit_kinds(links).tolist() == design(9, 3).tolist()
    assert modularity(links) == pytest.approx(12 / 18)


@pytest.mark.parametrize("density", [0.1, 0.3, 0.9])
def test_links_that_fall_at_random_are_not_modular_however_few(density):
    links = np.random.default_rng(0).random((2000, 18, 2, 9)) < density
    assert modularity(links).mean() == pytest.approx(0, abs=0.015)


def test_units_without_a_pair_of_links_do_not_count():
    assert modularity(links_of((1, 0), (0, 0), (2, 0))) == 1
    assert modularity(links_of((1, 0), (0, 1))) == 0


@pytest.mark.parametrize("name", ["weights", "learning", "development", "constraints", "pruning"])
def test_every_preset_records_the_mean_of_its_networks(name):
    run = Run.start(f"what-where-{name}", 2, {"population": 5}, Crew(1))
    run.advance()
    found = [Network.of(run.frame(), index) for index in range(5)]
    assert run.stats["modularity"] == pytest.approx(np.mean([each.modularity for each in found]))
    assert run.stats["links"] == pytest.approx(np.mean([each.links.sum() for each in found]))
    assert run.stats["units_where"] == pytest.approx(np.mean([len(each.module(WHERE)) for each in found]))
    assert run.stats["modularity_at_birth"] == pytest.approx(np.mean(run.state["architecture"] != BOTH))


def test_a_file_of_format_1_has_the_modularity_that_its_run_has_today():
    old = Run.load(Path(__file__).parents[2] / "fixtures" / "format-1-what-where.evo").frame("main")
    again = Run.start(old.preset, old.seed, old.first_settings, Crew(1))
    again.advance(2)
    np.testing.assert_array_equal(old.history[:3], again.frame().history)


def lesion_harm(frames):
    """For every unit of every network: its kind, and how much its lesion adds to the What and the Where error."""
    networks = [Network.of(frame, index) for frame in frames for index in range(frame.settings.population)]
    harm = [each.lesioned([unit]).errors - each.errors for each in networks for unit in range(each.units)]
    return np.concatenate([each.architecture for each in networks]), np.array(harm)


@pytest.mark.parametrize("name", ["development", "pruning"])
def test_lesions_bear_the_kinds_out(name):
    kinds, harm = lesion_harm([Run.start(f"what-where-{name}", 2, {"population": 48}, Crew(1)).frame()])
    shares = np.abs(harm[:, WHAT]) / np.abs(harm).sum(axis=1)
    what, where, both = (np.median(shares[kinds == kind]) for kind in (WHAT, WHERE, BOTH))
    assert where < 0.1 < both < 0.9 < what
    for task in (WHAT, WHERE):
        assert np.mean(harm[kinds == task].argmax(axis=1) == task) > 0.8
