"""A lesson's text. Qt gets only tags that are written here, so nothing can make it load a file or an address."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from evogui.tools.lessons.mistakes import LessonError

MAX_NESTING = 12
"""A list inside a list is two levels down."""

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("reference")
_NUMBER = re.compile(r"\{(?P<statistic>[A-Za-z]\w{0,50})(?: of (?P<branch>[^{}]{1,200}))?\}")
_SPACELESS_HEADING = re.compile(r"#{1,3}[^# ]")
_STYLES = {
    "table": ' cellspacing="0" cellpadding="3" width="100%"',
    "th": ' align="left"',
    "ul": ' style="-qt-list-indent: 0; margin-left: 22px"',
    "ol": ' style="-qt-list-indent: 0; margin-left: 28px"',
    "blockquote": ' style="margin-left: 14px; margin-right: 0; font-style: italic"',
}


class RunNumber(NamedTuple):
    """A number that the text takes from the run: `{error_what}`, or `{error_what of main}`."""

    statistic: str
    branch: str | None


def parse(text: str) -> list[Token]:
    """The blocks of a Markdown text. Raises `LessonError` for what could not be shown."""
    tokens = _MARKDOWN.parse(text)
    for token in tokens:
        if token.level > MAX_NESTING:
            raise LessonError(line_of(token), "Lists and quotations are nested too deeply.")
    for line, span in _spans(tokens):
        if span.type == "image":
            raise LessonError(line, "A lesson cannot show pictures, because it never opens other files.")
    for token in tokens:
        for line, written in enumerate(token.content.split("\n") if token.type == "inline" else ()):
            if token.level == 1 and _SPACELESS_HEADING.match(written) and not written[1].isdigit():
                raise LessonError(line_of(token) + line, "A heading needs an ordinary space after its # signs.")
    return tokens


def line_of(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


@dataclass(frozen=True, eq=False)
class Prose:
    tokens: Sequence[Token] = ()

    def numbers(self) -> Iterator[tuple[int, RunNumber]]:
        """Each with its line."""
        for line, span in _spans(self.tokens):
            if span.type == "text":
                yield from ((line, RunNumber(*match.groups())) for match in _NUMBER.finditer(span.content))

    def html(self, numbers: Mapping[RunNumber, str] | None = None) -> str:
        """A number that is not given yet shows as an ellipsis."""
        return "".join(_html(self.tokens, numbers or {}))

    def plain(self) -> str:
        """On one line, without any formatting."""
        blocks = (token.children or () for token in self.tokens)
        texts = ("".join(" " if "break" in span.type else span.content for span in block) for block in blocks)
        return " ".join(" ".join(texts).split())


def _spans(tokens: Sequence[Token]) -> Iterator[tuple[int, Token]]:
    for token in tokens:
        line = line_of(token)
        for span in token.children or ():
            line += span.type in ("softbreak", "hardbreak")
            yield line, span


def _html(tokens: Sequence[Token], numbers: Mapping[RunNumber, str]) -> Iterator[str]:
    address = ""
    for token in tokens:
        match token.type:
            case "inline":
                yield from _html(token.children or (), numbers)
            case "text":
                yield escape(_NUMBER.sub(lambda found: numbers.get(RunNumber(*found.groups()), "…"), token.content))
            case "code_inline":
                yield f"<code>{escape(token.content)}</code>"
            case "fence" | "code_block":
                yield f'<pre style="white-space: pre-wrap">{escape(token.content.rstrip())}</pre>'
            case "softbreak":
                yield " "
            case "link_open":
                address = "" if token.markup == "autolink" else f" ({token.attrs['href']})"
            case "link_close":
                yield escape(address)
            case "ordered_list_open":
                yield f'<ol start="{int(token.attrs.get("start", 1))}"{_STYLES["ol"]}>'
            case _ if not token.hidden:
                yield f"</{token.tag}>" if token.nesting < 0 else f"<{token.tag}{_STYLES.get(token.tag, '')}>"
