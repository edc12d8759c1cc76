"""What a view or a page says of itself when asked."""

from typing import NamedTuple


class Explanation(NamedTuple):
    """A few sentences of plain text each. They say how to read the picture, and leave what happens to be seen."""

    drawn: str
    good: str
    """What a good value is."""
    source: str
    """The paper, with its section or figure; and whatever is not the paper's."""
    manual: str = "views.md"
    """Where the manual says more: a page, or `page.md#anchor`."""
