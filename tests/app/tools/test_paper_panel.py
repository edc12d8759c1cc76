"""The Paper panel."""

import pytest

from app.driving import built


def test_it_follows_the_run_and_names_what_is_not_the_papers(window, drive):
    drive.choose("Explore", "Paper")
    panel = built(window, "paper")
    frame = drive.run_to(50)
    assert (panel.source.text(), panel.theirs["error_total"].text()) == ("Table 1", "40.7")
    assert float(panel.ours["error_total"].text()) == pytest.approx(frame.stats["error_total"], rel=0.01)
    assert panel.departures.text().startswith("Every setting")

    drive.type(window.controls.rows["weight_mutation_rate"].editor, "2%")
    drive.settle()
    assert "Weight mutation is 0.02; the paper's is 0.1." in panel.departures.text()

    drive.start("plasticity-g1", population=2, age_dependent=False, single_rate=True)
    assert panel.theirs["eta_ho"].text() == "0.2"
    assert "head start" not in panel.finding.text()

    drive.start("plasticity-g1", population=2, head_start=True)
    assert "head start" in panel.finding.text()

    drive.start("plasticity-g1", population=2, head_start=True, age_dependent=False)
    assert panel.finding.text().endswith("from its first step, momentum and decay were negligible.")
