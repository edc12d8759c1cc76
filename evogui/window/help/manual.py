"""The manual's own Markdown files, as sections to show and to search. No Qt."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from evocore.base.errors import unknown_name

_DATA = Path(str(files("evodata")))
ROOT = _DATA / "manual" if (_DATA / "manual").is_dir() else _DATA.parents[1]
"""A wheel has the files among its data, and a checkout at its top."""
_MARKDOWN = MarkdownIt("commonmark").enable("table")
_PROSE = 24
"""A column of sentences needs room for so many letters."""


class ManualPlace(NamedTuple):
    page: str
    """From `ROOT`, such as `docs/views.md`."""
    anchor: str = ""


@dataclass(frozen=True)
class ManualSection:
    place: ManualPlace
    level: int
    heading: str
    text: str
    """Plain, and on one line."""


@dataclass(frozen=True)
class ManualPage:
    tokens: Sequence[Token]
    sections: Sequence[ManualSection]
    links: Sequence[str]
    pictures: Sequence[str]
    """Like the links, as they are written."""

    @property
    def title(self) -> str:
        return self.sections[0].heading

    def html(self, letters: float) -> str:
        """For lines of about so many letters."""
        edges = [at + (each.nesting < 0) for at, each in enumerate(self.tokens) if each.tag == "table"]
        parts = (self.tokens[start:end] for start, end in pairwise([0, *edges, len(self.tokens)]))
        html = "".join(_table(part, letters) if place % 2 else _html(part) for place, part in enumerate(parts))
        return html.replace("\n</code></pre>", "</code></pre>").replace("<p><img", '<p class="picture"><img')


@cache
def manual_pages() -> dict[str, ManualPage]:
    """The README, the pages in the order of its table, and then any others."""
    front = _page("README.md")
    docs = [f"docs/{path.name}" for path in sorted((ROOT / "docs").glob("*.md"))]
    listed = sorted(docs, key=lambda name: max((at for at, to in enumerate(front.links) if to == name), default=1e9))
    return {"README.md": front} | {name: _page(name) for name in (*listed, "CHANGELOG.md", "LICENSE")}


def linked(page: str, link: str) -> ManualPlace:
    """Where a link on a page leads, if it has no scheme."""
    path, _, anchor = unquote(link).partition("#")
    return ManualPlace(posixpath.normpath(posixpath.join(posixpath.dirname(page), path)) if path else page, anchor)


def place_named(name: str) -> ManualPlace:
    """Of `views`, `views.md` or `views.md#time-plots`. Raises `InputError`."""
    page, _, anchor = name.partition("#")
    pages, stem = {Path(each).stem.lower(): each for each in manual_pages()}, page.lower().removesuffix(".md")
    if stem not in pages:
        raise unknown_name("page of the manual", page, pages)
    return ManualPlace(pages[stem], anchor)


def search(words: Sequence[str]) -> list[ManualSection]:
    """The sections that have all of some lower-case words: by the whole phrase, the heading, and how often."""
    scored = []
    for page in manual_pages().values():
        for section in page.sections:
            heading, text = section.heading.lower(), section.text.lower()
            if all(word in heading or word in text for word in words):
                phrase = len(words) > 1 and " ".join(words) in f"{heading} {text}"
                scored.append(((phrase, sum(word in heading for word in words), min(map(text.count, words))), section))
    return [section for _, section in sorted(scored, key=lambda each: each[0], reverse=True)]


def _page(name: str) -> ManualPage:
    text = (ROOT / name).read_text("utf-8")
    tokens = [
        token for token in _MARKDOWN.parse(text if name.endswith(".md") else f"# {text}") if token.type != "html_block"
    ]
    for token in tokens:
        if token.type == "table_open":
            token.attrs |= {"width": "100%", "cellspacing": 0}
        if token.children:  # Qt would show an animation's first picture only, so the wheel has none.
            token.children = [span for span in token.children if not str(span.attrs.get("src")).endswith(".gif")]
    spans = [span for token in tokens for span in token.children or ()]
    links, pictures = ([str(span.attrs[key]) for span in spans if key in span.attrs] for key in ("href", "src"))
    return ManualPage(tokens, list(_sections(name, tokens)), links, pictures)


def _html(tokens: Sequence[Token]) -> str:
    return str(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _table(tokens: Sequence[Token], letters: float) -> str:
    """One that is too wide becomes a paragraph for each row, in which each cell has its column's name."""
    cells, count = [each for each in tokens if each.type == "inline"], sum(each.type == "th_open" for each in tokens)
    columns = [[_plain([cell]) for cell in cells[place::count]] for place in range(count)]
    longest_words = (max(map(len, " ".join(column).split()), default=0) for column in columns)
    prose = (_PROSE * (max(map(len, column)) > 3 * _PROSE) for column in columns)
    if sum(2 + max(needs) for needs in zip(longest_words, prose, strict=True)) <= letters:
        return _html(tokens)
    names, *rows = ([_html([cell]) for cell in cells[start : start + count]] for start in range(0, len(cells), count))
    records = []
    for first, *others in rows:
        named = (f"<i>{name}:</i> " * bool(name) + cell for name, cell in zip(names[1:], others, strict=True) if cell)
        records.append(f'<p class="row"><b>{first}</b></p><p class="cells">{" · ".join(named)}</p>')
    return "".join(records)


def _sections(page: str, tokens: Sequence[Token]) -> Iterator[ManualSection]:
    """With the anchors that GitHub gives their headings."""
    starts = [at for at, token in enumerate(tokens) if token.type == "heading_open"]
    seen = Counter[str]()
    for start, end in zip(starts, [*starts[1:], len(tokens)], strict=True):
        heading = _plain(tokens[start + 1 : start + 2])
        slug = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        place = ManualPlace(page, slug + f"-{seen[slug]}" * bool(seen[slug]))
        seen[slug] += 1
        yield ManualSection(place, int(tokens[start].tag[1]), heading, _plain(tokens[start + 2 : end]))


def _plain(tokens: Sequence[Token]) -> str:
    def said(span: Token) -> str:
        return " " if span.type in ("softbreak", "hardbreak", "html_inline", "image") else span.content

    blocks = ("".join(map(said, token.children or [token])) for token in tokens)
    return " ".join(" ".join(blocks).split())
