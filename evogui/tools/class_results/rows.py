"""What the Class page's tables say. While names are hidden, they hold nothing that a student named."""

import math

from evocore.model.catalogue import preset_of
from evocore.runs.authors import one_line
from evocore.runs.snapshot.answers import count_given
from evocore.studies.collecting.hand_ins import HandIn
from evocore.studies.collecting.replaying import Outcome
from evocore.studies.collecting.results import ClassResults, Question, measured
from evogui.plots.scales import number
from evogui.report.class_plots import PRESET, STEP, PoolPicture, value_of
from evogui.tools.class_results.names import Names
from evogui.tools.class_results.table import Cell, TableRow
from evogui.views.captions import value_text
from evogui.views.presentation import statistic_of

_MOST_TWINS_NAMED = 3
_MEANINGS = {
    Outcome.NOT_CHECKED: "Press Verify to replay it.",
    Outcome.REPEATS: "Its seed and logged changes give every statistic and population that it holds.",
    Outcome.DIFFERS: "The replay gave something else than the file holds.",
    Outcome.NOT_REPLAYABLE: "Its past came from other arithmetic or another seed. That does not make it false.",
    Outcome.TOO_COSTLY: "It would take too long or too much memory. That does not make it false.",
    Outcome.UNREADABLE: "It is damaged, or it is no snapshot that this version can open.",
}


def hand_in_rows(results: ClassResults, names: Names, picture: PoolPicture | None) -> tuple[list[str], list[TableRow]]:
    """Every hand-in, whichever are drawn. A column that would be empty is left out, and so is everyone's preset."""
    every = [_cells(each, results, names, picture) for each in results.hand_ins]
    header = [name for name in every[0] if any(cells[name].text for cells in every)]
    if len({work.preset for work in results.works.values()}) == 1:
        header.remove("Preset")
    rows = [TableRow(position, [cells[name] for name in header]) for position, cells in enumerate(every)]
    return header, sorted(rows, key=lambda row: names.order(results.hand_ins[row.position]))


def answer_rows(results: ClassResults, names: Names, question: Question) -> tuple[list[str], list[TableRow]]:
    positions = {each: position for position, each in enumerate(results.hand_ins)}
    return ["Who", "Answer"], [
        TableRow(positions[each], [Cell(names.of(each)), Cell(names.quoted(each, answer.text), measured(answer))])
        for each, answer in sorted(question.answers, key=lambda given: names.order(given[0]))
    ]


def _cells(each: HandIn, results: ClassResults, names: Names, picture: PoolPicture | None) -> dict[str, Cell]:
    work, check, alike = each.work, each.check, results.twins.get(each, [])
    cells = {"Who": Cell(names.of(each)), "Preset": Cell(preset_of(work).title if work else "")}
    cells["Step"] = Cell(f"{work.step:,}", work.step) if work else Cell()
    if picture:
        if picture.against not in (PRESET, STEP):
            value = value_of(work, picture.against) if work else None
            shown = Cell("" if value is None else value_text(value), None if isinstance(value, str) else value)
            cells[picture.pool.factors[picture.against]] = shown
        name = statistic_of(picture.pool.experiment, picture.statistic).name
        own = work.stats if work and work.experiment is picture.pool.experiment else {}
        outcome = own.get(picture.statistic, math.nan)
        cells[name[:1].upper() + name[1:]] = Cell() if math.isnan(outcome) else Cell(number(outcome, 4), outcome)
    detail = f"{_MEANINGS[check.outcome]} {check.detail * (not names.hidden)}".strip()
    cells["Check"] = Cell() if check.outcome is Outcome.NOT_CHECKED else Cell(check.outcome.value, help=detail)
    cells["Identical to"] = _others(each, alike, names)
    given = count_given(work.answers) if work else 0
    cells["Answers"] = Cell(str(given), given) if work and work.answers else Cell()
    if not names.hidden:
        cells["Seed"] = Cell(str(work.seed), work.seed) if work else Cell()
        cells["Title"] = Cell(one_line(work.title), help=f"{work.title}\n{work.notes}".strip()) if work else Cell()
        cells["File"] = Cell(names.file_of(each))
    return cells


def _others(own: HandIn, alike: list[HandIn], names: Names) -> Cell:
    if len(alike) > _MOST_TWINS_NAMED + 1:
        return Cell(f"{len(alike) - 1} others")
    return Cell(", ".join(names.file_of(each) for each in sorted(alike, key=names.order) if each is not own))
