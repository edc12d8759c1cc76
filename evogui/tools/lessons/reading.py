"""From a Markdown file to a `Lesson`. docs/lessons.md describes the format."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import dropwhile
from pathlib import Path

from markdown_it.token import Token

from evocore.base.errors import InputError, unknown_name
from evocore.base.files import AnyPath, read_text
from evocore.base.limits import MAX_NAME, short_text
from evocore.base.plugins import leave_out
from evocore.model.catalogue import descriptors
from evogui.services.descriptor import app_descriptor
from evogui.tools.lessons import prose
from evogui.tools.lessons.commands import Script
from evogui.tools.lessons.formulas import outline
from evogui.tools.lessons.lesson import Lesson, Option, Step
from evogui.tools.lessons.mistakes import LessonError, at_line
from evogui.tools.lessons.prose import Prose, line_of

MAX_LESSON_BYTES = 200_000
MAX_LESSON_STEPS = 100
MAX_TEXT = 5000
"""Characters under one heading."""
MAX_ANSWERS = 8
MAX_FORMULAS = 200

_FENCE_THEM = "Put commands between two lines of ``` at the left margin"
_PARTS = ("predict", "outcome", "write")
_BARE_COMMAND = re.compile(r"([a-z ]+): ?(\w+ ?= ?\S+|[\w-]+)")
_TICK_BOX = re.compile(r"\[([xX ]?)\] ?")


@dataclass
class _Section:
    """A heading, and all that stands under it."""

    rank: int
    title: str
    line: int
    blocks: list[list[Token]] = field(default_factory=list)


def read_lesson(path: AnyPath, check_formulas: bool = True) -> Lesson:
    """Raises `InputError`, which names the file and the line."""
    try:
        return parse_lesson(read_text(path, MAX_LESSON_BYTES), Path(path).parent, check_formulas)
    except LessonError as error:
        raise InputError(f"{path}, {error}") from None


@cache
def shipped_lessons() -> dict[str, Lesson]:
    """By name: the lecture in its order, then the experiments' own."""
    lecture = sorted(Path(str(files("evodata") / "lessons")).glob("*.md"))
    own = [path for each in descriptors().values() for path in app_descriptor(each.experiment).lessons]
    lessons = {}
    for path in lecture + own:
        try:
            # Our own formulas are checked by the tests, so that the list need not wait for matplotlib.
            lessons[path.stem] = read_lesson(path, check_formulas=path in own)
        except InputError as error:
            leave_out("A lesson", str(error))
    return lessons


def parse_lesson(text: str, folder: Path = Path(), check_formulas: bool = True) -> Lesson:
    """Paths in it start in `folder`. Raises `LessonError` at the first mistake."""
    tokens = prose.parse(text, folder)
    cover, *sections = _sections(tokens)
    script = Script(cover.title, folder)
    if check_formulas:
        _check_formulas(Prose(tokens))
    for token in tokens:
        _refuse_idle_commands(script, token)
    groups: list[list[_Section]] = []
    for section in sections:
        if section.rank == 2:
            groups.append([])
        elif section.rank != 3 or not groups:
            raise LessonError(
                section.line, "After the title, a heading is '## A step', '### Predict', '### Outcome' or '### Write'."
            )
        if len(groups) > MAX_LESSON_STEPS:
            raise LessonError(section.line, f"A lesson has at most {MAX_LESSON_STEPS} steps.")
        groups[-1].append(section)
    if not groups:
        raise LessonError(cover.line, "The lesson has no steps. Begin each with a heading like '## The first step'.")
    for block in filter(_holds_commands, cover.blocks):
        raise LessonError(line_of(block[0]), "Commands belong in a step, under a '## heading'.")
    summary = _text(cover)
    script.check_numbers(summary)
    return Lesson(cover.title, summary, tuple(_step(script, *group) for group in groups))


def _check_formulas(text: Prose) -> None:
    for count, (line, formula) in enumerate(text.spans("formula"), 1):
        with at_line(line):
            if count > MAX_FORMULAS:
                raise InputError(f"A lesson has at most {MAX_FORMULAS} formulas.")
            outline(formula.content)


def _sections(tokens: Sequence[Token]) -> list[_Section]:
    tokens = list(dropwhile(lambda token: token.type == "note", tokens))
    if not tokens or tokens[0].tag != "h1":
        raise LessonError(line_of(tokens[0]) if tokens else 1, "A lesson begins with its title, like '# My lesson'.")
    sections = []
    for block in _blocks(tokens):
        if block[0].type == "heading_open":
            sections.append(_Section(int(block[0].tag[1]), _label("A heading", block), line_of(block[0])))
        else:
            sections[-1].blocks.append(block)
            for token in block[1:]:
                if token.type == "heading_open" or _holds_commands([token]):
                    raise LessonError(line_of(token), "Headings and commands cannot stand inside a list or quotation.")
    return sections


def _blocks(tokens: Sequence[Token], level: int = 0) -> Iterator[list[Token]]:
    block = []
    for token in tokens:
        block.append(token)
        if token.level == level and token.nesting <= 0:
            yield block
            block = []


def _step(script: Script, opening: _Section, *others: _Section) -> Step:
    parts = _parts(others)
    script.begin_step()
    half_step = script.cut(_take_commands(script, opening))
    question = None
    options: tuple[Option, ...] = ()
    if predict := parts.get("predict"):
        lists = [block for block in predict.blocks if block[0].tag in ("ul", "ol")]
        options = _options(predict, [item for block in lists for item in _blocks(block[1:-1], level=1)])
        predict.blocks = [block for block in predict.blocks if block[0].tag not in ("ul", "ol")]
        script.check_numbers(_text(predict))  # It is asked before its commands are carried out.
        question = _take_commands(script, predict)
    outcome = script.cut(_take_commands(script, parts["outcome"])) if "outcome" in parts else None
    writing = _writing(script, parts["write"]) if "write" in parts else None
    return Step(opening.title, half_step, question, options, outcome, writing, script.minutes)


def _writing(script: Script, section: _Section) -> Prose:
    for block in filter(_holds_commands, section.blocks):
        raise LessonError(line_of(block[0]), "Commands belong above '### Write'.")
    text = _take_commands(script, section)
    if not text.plain():
        raise LessonError(section.line, "'### Write' needs a question under it.")
    script.check_numbers(text)
    return text


def _parts(sections: Sequence[_Section]) -> dict[str, _Section]:
    parts: dict[str, _Section] = {}
    for section in sections:
        name = section.title.lower().removesuffix(":")
        with at_line(section.line):
            if name not in _PARTS:
                raise unknown_name("part of a step", section.title, map(str.capitalize, _PARTS))
            if parts.keys() & _PARTS[_PARTS.index(name) :]:
                raise InputError("A step has at most one '### Predict', one '### Outcome' and then one '### Write'.")
        parts[name] = section
    if "predict" in parts and "outcome" not in parts:
        raise LessonError(parts["predict"].line, "A prediction needs an '### Outcome' after it.")
    return parts


def _options(section: _Section, items: Sequence[list[Token]]) -> tuple[Option, ...]:
    if len(items) > MAX_ANSWERS:
        raise LessonError(section.line, f"A prediction offers at most {MAX_ANSWERS} answers.")
    options = []
    for item in items:
        text = _label("An answer", item)
        box = _TICK_BOX.match(text)
        options.append(Option(text[box.end() :], box[1].lower() == "x") if box else Option(text, False))
    return tuple(options)


def _label(what: str, block: Sequence[Token]) -> str:
    """A short piece of plain text."""
    text = Prose(block).plain()
    with at_line(line_of(block[0])):
        if not _TICK_BOX.sub("", text):
            raise InputError(f"{what} needs some words.")
        if any(Prose(block).numbers()):
            raise InputError(f"{what} cannot take a number from the run.")
        if Prose(block).spans("formula", "image"):
            raise InputError(f"{what} cannot hold a formula or a picture. For a plain dollar sign, write '\\$'.")
        return short_text(what, text, MAX_NAME)


def _holds_commands(block: Sequence[Token]) -> bool:
    return block[0].type == "fence" and not block[0].info.strip()


def _refuse_idle_commands(script: Script, token: Token) -> None:
    """Commands anywhere but in a plain fence would only be shown, and the lesson would seem to do nothing."""
    language = token.info.strip().lower()
    lines = [line.strip() for line in token.content.split("\n")]
    if token.type == "code_block" or (token.type == "fence" and language not in ("", "text")):
        lines = [line.removeprefix("- ") for line in lines if line and not line.startswith(("#", "```", "~~~"))]
        commands = sum(":" in line and script.knows(line.partition(":")[0].strip().lower()) for line in lines)
        if commands and 2 * commands >= len(lines):
            why, cure = (f"marked {language}", f"Remove the word {language}") if language else ("indented", _FENCE_THEM)
            message = f"These commands will not run, because their block is {why}. {cure}"
            raise LessonError(line_of(token), f"{message}. To show them as text, begin the block with ```text")
    elif token.type == "inline":
        for number, line in enumerate(lines, line_of(token)):
            if (match := _BARE_COMMAND.fullmatch(line)) and script.knows(match[1]):
                raise LessonError(number, f"{line!r} will not run, because it stands in the text. {_FENCE_THEM}.")


def _take_commands(script: Script, section: _Section) -> Prose:
    """Hand a section's commands to the script, and return its text."""
    for fence, *_ in section.blocks:
        if fence.type == "fence" and fence.map:
            lines = fence.content.removesuffix("\n").split("\n") if fence.content else []
            if len(lines) + 2 > fence.map[1] - fence.map[0]:
                raise LessonError(line_of(fence), "This block never ends. Close it as it begins, with a line like ```")
            for line, text in enumerate(lines if _holds_commands([fence]) else (), line_of(fence) + 1):
                script.take(line, text)
    return _text(section)


def _text(section: _Section) -> Prose:
    tokens = [token for block in section.blocks if not _holds_commands(block) for token in block]
    if sum(len(token.content) or 1 for token in tokens if token.type != "note") > MAX_TEXT:
        raise LessonError(section.line, f"At most {MAX_TEXT} characters of text fit under one heading.")
    return Prose(tokens)
