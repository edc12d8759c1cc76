"""The heredity pages as the Explore menu and lessons know them."""

from typing import TYPE_CHECKING

from evogui.services.descriptor import Demo, Tool
from evogui.views.explanation import Explanation

if TYPE_CHECKING:
    from evogui.services.host import Host
    from evogui.tools.heredity.descent import DescentPage
    from evogui.tools.heredity.family import FamilyPage
    from evogui.tools.heredity.slow_motion import SlowMotionPage
    from evogui.tools.heredity.takeover import TakeoverPage


def _slow_motion(host: "Host") -> "SlowMotionPage":
    from evogui.tools.heredity.slow_motion import SlowMotionPage

    return SlowMotionPage(host)


def _family(host: "Host") -> "FamilyPage":
    from evogui.tools.heredity.family import FamilyPage

    return FamilyPage(host)


def _descent(host: "Host") -> "DescentPage":
    from evogui.tools.heredity.descent import DescentPage

    return DescentPage(host)


def _takeover(host: "Host") -> "TakeoverPage":
    from evogui.tools.heredity.takeover import TakeoverPage

    return TakeoverPage(host)


SLOW_MOTION = Tool(
    "slow-motion",
    "Slow motion",
    _slow_motion,
    "Watch one step: who is selected, who breeds, what mutates.",
    explanation=Explanation(
        "One step of evolution, act by act. Each individual is a column of genes with its errors. They are ranked and "
        "selected, have children, and the children mutate and are tested. Point at one for its fate.",
        "A short bar is a small error. Under selection the parents have less error than the rest; see how much of that "
        "their children keep.",
        "Selection and breeding are the run's own, replayed. The picture is ours.",
        "heredity.md#slow-motion",
    ),
)
FAMILY = Tool(
    "family",
    "Family",
    _family,
    "The selected individual beside its parents, with its children.",
    explanation=Explanation(
        "The selected individual's genes beside its parents', with its mutations marked. Its errors stand beside those "
        "that it would have had without them. Click a parent or a child to go there.",
        "A minus sign beside an error means that its mutations helped, and a plus that they harmed.",
        "Ours. The step is replayed once as it was, and once with mutation switched off.",
        "heredity.md#family",
    ),
)
DESCENT = Tool(
    "descent",
    "Descent",
    _descent,
    "The selected individual's ancestors, back to the first population.",
    explanation=Explanation(
        "The errors and genes of the selected individual's ancestors, step by step. The tree joins the lines of all "
        "who live now. Where a child has two parents, its line goes through the first.",
        "An error that falls along the line, and stays down, is a gain that was inherited. The shallower the tree, the "
        "more closely everyone is related.",
        "Ours: the run is replayed to find who bred.",
        "heredity.md#descent",
    ),
)
TAKEOVER = Tool(
    "takeover",
    "Takeover",
    _takeover,
    "How lineages spread and die out, with selection and without.",
    explanation=Explanation(
        "Each band is the share of the population that descends from one founder, or that has one architecture. A band "
        "that fills the height has taken over. Pure drift is the same founders without selection.",
        "None is good or bad. Chance alone also ends with one lineage, and one run may look like drift. Over many "
        "runs, selection makes it happen sooner, and to fitter founders.",
        "Ours. Population geneticists call such a picture a Muller plot.",
        "heredity.md#takeover",
    ),
)

PAGES = (SLOW_MOTION, FAMILY, DESCENT, TAKEOVER)
DEMOS: dict[str, Demo] = {
    "slow-motion": Demo(SLOW_MOTION, lambda page: page.play(), lambda page: page.busy or page.playing),
    "sweep-and-drift": Demo(TAKEOVER, lambda page: page.show_first_sweep(), lambda page: page.busy),
}
