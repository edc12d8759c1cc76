from app.pointing import at, drag, press
from evocore import Crew, Run
from evocore.model.experiment import digest


def test_a_click_in_a_time_plot_goes_there_and_looking_changes_no_digest(window, drive):
    drive.run_to(30)
    card = window.views.cards["history"]
    drag(card, at(card, 5, 20), at(card, 10, 20), at(card, 20, 20))
    press(card, "Left", "Plus", "Minus", "0")
    drive.click(card, at(card, 12, 20))
    drive.settle()
    assert (window.session.frame.step, window.session.frame.last_step) == (12, 30)
    drive.run_to(35)
    unwatched = Run.start("what-where-weights", crew=Crew(1))
    unwatched.advance(35)
    assert digest(window.session.frame.state) == digest(unwatched.state)
    assert window.session.branches == ("main",)


def test_another_run_shows_all_its_steps_even_with_the_same_seed(window, drive):
    drive.run_to(30)
    window.views.time.show((2, 7))
    drive.start("what-where-weights")
    assert window.views.time.span is None
