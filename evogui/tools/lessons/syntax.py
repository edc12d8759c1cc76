"""The Markdown of lessons: CommonMark with tables, `$formulas$` and `<!-- notes -->`, and without HTML."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

NOTE_OPENS, NOTE_CLOSES = "<!--", "-->"
# Pandoc's rule, which leaves prices alone: no space inside either sign, and no digit outside.
_FORMULA = re.compile(r"\$\$((?:\\.|[^$\\`])+)\$\$|(?<![\d$])\$(?!\s)((?:\\.|[^$\\`])+)(?<!\s)\$(?!\d)", re.DOTALL)


def _formula(state: StateInline, silent: bool) -> bool:
    if not (match := _FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("formula", "", 0)
        token.markup, token.content = "$$" if match[1] else "$", match[1] or match[2]
    state.pos = match.end()
    return True


def _note_in_a_line(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith(NOTE_OPENS, state.pos):
        return False
    start = state.pos + len(NOTE_OPENS)
    end = state.src.find(NOTE_CLOSES, start, state.posMax)
    if not silent:
        state.push("endless_note" if end < 0 else "note", "", 0).content = state.src[start : max(start, end)]
    state.pos = state.posMax if end < 0 else end + len(NOTE_CLOSES)
    return True


def _note_of_whole_lines(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    """It may hold anything, even steps."""
    start = state.bMarks[first] + state.tShift[first]
    if not state.src.startswith(NOTE_OPENS, start):
        return False
    start += len(NOTE_OPENS)
    if (end := state.src.find(NOTE_CLOSES, start, state.eMarks[limit - 1])) < 0:
        return False
    last = first + state.src.count("\n", start, end)
    if state.src[end + len(NOTE_CLOSES) : state.eMarks[last]].strip():
        return False
    if not silent:
        token = state.push("note", "", 0)
        token.content, token.map = state.src[start:end], [first, last + 1]
        state.line = last + 1
    return True


MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("reference")
MARKDOWN.inline.ruler.before("escape", "formula", _formula)
MARKDOWN.inline.ruler.before("autolink", "note", _note_in_a_line)
MARKDOWN.block.ruler.before("table", "note", _note_of_whole_lines, {"alt": ["paragraph", "blockquote", "list"]})
