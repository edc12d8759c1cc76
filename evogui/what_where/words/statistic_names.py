"""What/Where's statistics in words."""

from evogui.views.presentation import Statistic

STATISTICS = {
    "error_what": Statistic("What error", "error"),
    "error_where": Statistic("Where error", "error"),
    "error_total": Statistic("total error", "error"),
    "error_best": Statistic("best error", "error"),
    "units_what": Statistic("What units", "units"),
    "units_where": Statistic("Where units", "units"),
    "units_both": Statistic("Both units", "units"),
    "diverged": Statistic("diverged networks", "networks"),
    "rewired": Statistic("rewired offspring", "networks"),
    "rewired_error_sum": Statistic("summed error of rewired offspring", "summed error"),
    "learning_rate": Statistic("learning rate", "learning gene"),
    "initial_range": Statistic("initial weight range", "learning gene"),
    "beta": Statistic("final plasticity β", "β"),
    "tau": Statistic("plasticity's time scale τ", "τ in epochs"),
    "links": Statistic("links to the outputs", "links"),
    "modularity": Statistic("modularity", "modularity"),
    "modularity_at_birth": Statistic("modularity at birth", "modularity"),
}
