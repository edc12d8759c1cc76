"""The heredity pages as the Explore menu and lessons know them."""

from typing import TYPE_CHECKING

from evogui.services.descriptor import Demo, Tool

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
    "slow-motion", "Slow motion", _slow_motion, "Watch one step: who is selected, who breeds, what mutates."
)
FAMILY = Tool("family", "Family", _family, "The selected individual beside its parents, with its children.")
DESCENT = Tool("descent", "Descent", _descent, "The selected individual's ancestors, back to the first population.")
TAKEOVER = Tool("takeover", "Takeover", _takeover, "How lineages spread and die out, with selection and without.")

PAGES = (SLOW_MOTION, FAMILY, DESCENT, TAKEOVER)
DEMOS: dict[str, Demo] = {
    "slow-motion": Demo(SLOW_MOTION, lambda page: page.play(), lambda page: page.busy or page.playing),
    "sweep-and-drift": Demo(TAKEOVER, lambda page: page.show_first_sweep(), lambda page: page.busy),
}
