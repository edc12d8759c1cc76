"""A lesson's text. Qt gets only tags that are written here, so nothing can make it load a file or an address."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import NamedTuple

from markdown_it.token import Token

from evogui.tools.lessons.mistakes import LessonError, at_line
from evogui.tools.lessons.pictures import Album, Picture
from evogui.tools.lessons.syntax import MARKDOWN, NOTE_CLOSES

MAX_NESTING = 12
"""A list inside a list is two levels down."""

_NUMBER = re.compile(r"\{([A-Za-z]\w{0,50})(?: at ([0-9]{1,9}))?(?: of ([^{}]{1,200}))?\}")
_SPACELESS_HEADING = re.compile(r"#{1,3}[^# ]")
_STYLES = {
    "table": ' cellspacing="0" cellpadding="3" width="100%"',
    "th": ' align="left"',
    "ul": ' style="-qt-list-indent: 0; margin-left: 22px"',
    "ol": ' style="-qt-list-indent: 0; margin-left: 28px"',
    "blockquote": ' style="margin-left: 14px; margin-right: 0; font-style: italic"',
}


class RunNumber(NamedTuple):
    """A number that the text takes from the run: `{error_what}`, `{error_what of main}` or `{error_what at 0}`."""

    statistic: str
    step: int | None
    branch: str | None

    def __str__(self) -> str:
        at, of = f" at {self.step}" * (self.step is not None), f" of {self.branch}" * bool(self.branch)
        return f"{self.statistic}{at}{of}"


Numbers = Mapping[RunNumber, str]
Painter = Callable[[str | Picture], str]
"""Gives the HTML for a formula or a picture."""


def parse(text: str, folder: Path) -> list[Token]:
    """The blocks of a Markdown text, with its pictures from `folder`. Raises `LessonError` for what cannot be shown."""
    tokens, album = MARKDOWN.parse(text), Album(folder)
    for token in tokens:
        if token.level > MAX_NESTING:
            raise LessonError(line_of(token), "Lists and quotations are nested too deeply.")
    for line, span in _spans(tokens):
        if span.type == "endless_note":
            problem = f"This note never ends. Close it with {NOTE_CLOSES}, and give a long one lines of its own."
            raise LessonError(line, problem)
        if span.type == "image":
            with at_line(line):
                span.meta["picture"] = album.picture(str(span.attrs["src"]))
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
        for line, span in self.spans("text"):
            yield from ((line, _number(match)) for match in _NUMBER.finditer(span.content))

    def spans(self, *kinds: str) -> list[tuple[int, Token]]:
        """Each with its line."""
        return [(line, span) for line, span in _spans(self.tokens) if span.type in kinds]

    def notes(self) -> list[str]:
        """What the author wrote for the teacher alone."""
        spans = (span for token in self.tokens for span in (token, *(token.children or ())))
        return [" ".join(span.content.split()) for span in spans if span.type == "note"]

    def html(self, numbers: Numbers | None = None, paint: Painter = lambda insert: "") -> str:
        """A number that is not given yet shows as an ellipsis."""
        return "".join(_html(self.tokens, numbers or {}, paint))

    def plain(self, numbers: Numbers | None = None) -> str:
        """On one line, without any formatting. Without `numbers`, they stand as they were written."""
        texts = ("".join(_plain(span, numbers) for span in token.children or ()) for token in self.tokens)
        return " ".join(" ".join(texts).split())


def _number(match: re.Match[str]) -> RunNumber:
    return RunNumber(match[1], int(match[2]) if match[2] else None, match[3])


def _filled(text: str, numbers: Numbers) -> str:
    return _NUMBER.sub(lambda match: numbers.get(_number(match), "…"), text)


def _plain(span: Token, numbers: Numbers | None) -> str:
    if span.type == "text" and numbers is not None:
        return _filled(span.content, numbers)
    return " " if "break" in span.type else "" if span.type == "note" else span.content


def _spans(tokens: Sequence[Token]) -> Iterator[tuple[int, Token]]:
    for token in tokens:
        line = line_of(token)
        for span in token.children or ():
            yield line, span
            line += (span.type in ("softbreak", "hardbreak")) + span.content.count("\n")


def _html(tokens: Sequence[Token], numbers: Numbers, paint: Painter) -> Iterator[str]:
    address = ""
    for token in tokens:
        match token.type:
            case "inline":
                yield from _html(token.children or (), numbers, paint)
            case "text":
                yield escape(_filled(token.content, numbers))
            case "formula" if token.markup == "$$":
                yield f'<div align="center">{paint(token.content)}</div>'
            case "formula":
                yield paint(token.content)
            case "image":
                yield paint(token.meta["picture"])
            case "note":
                pass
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
