"""A moment of a film: the old population above, ranked; the new one below; and who came from whom."""

import math
from collections.abc import Sequence
from dataclasses import replace
from textwrap import wrap

import numpy as np

from evocore.model.selection import TRUNCATION
from evogui.plots.data import (
    Area,
    Array,
    Axis,
    Bars,
    Chart,
    Crowd,
    Key,
    Layer,
    Line,
    Marks,
    Plot,
    Pointer,
    Targets,
    Text,
)
from evogui.plots.scales import number, ticks
from evogui.tools.heredity.film import (
    BIRTHS,
    CONTESTS,
    MOST_COLUMNS,
    MUTATION,
    OLD_AGE,
    RANKING,
    SELECTION,
    STRIP,
    TESTING,
    Film,
)
from evogui.views.gene_colours import Palette, error_end
from evogui.views.scene import notes, spread

OLD, NEW = "old", "new"
"""The kinds of target, whose ids are places in the two populations."""
_FATES, _RIBBON_TOP, _RIBBON_END = STRIP + 0.035, STRIP + 0.07, 0.99 - STRIP
"""Heights in the middle chart, from 0 at its top to 1."""
_CURVE = np.linspace(0, 1, 17)
_VEIL = 0.78
_MOST_NUMBERED, _MOST_AGES_IN_WORDS, _MOST_NAMED_ROWS = 30, 14, 5


def film_plot(
    film: Film, moment: float, palette: Palette, hovered: Pointer | None = None, news: Sequence[str] = ()
) -> Plot:
    """`news` is what the children met, and their parents did not."""
    return _Still(film, moment, palette).plot(hovered, ", ".join(news))


def _eased(share: Array | float) -> Array:
    share = np.clip(share, 0, 1)
    eased: Array = share * share * (3 - 2 * share)
    return eased


def _count(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


class _Still:
    """The film at one moment."""

    def __init__(self, film: Film, moment: float, palette: Palette) -> None:
        self.film, self.told, self.palette, self.theme = film, film.told, palette, palette.theme
        self.number = film.act_at(moment)
        self.act = film.acts[self.number]
        # Each act holds its last picture for a fifth of its time.
        self.done = {act: min(max(moment - at, 0) / 0.8, 1) for at, act in enumerate(film.acts)}
        self.chosen = self.done[CONTESTS] ** 2.5 if CONTESTS in self.done else self.done[SELECTION]
        self.colours = [colour for genes in film.groups for colour in palette.of_genes(genes)]
        self.half = film.width * (0.42 if len(film.old) <= 120 else 0.5)
        self.mark = min(max(50 / len(film.old), 0.4), 0.9)
        self.old_x = film.old + 1 + (film.middles - film.old - 1) * _eased(self.done[RANKING])
        # The first births come slowly enough to follow.
        starts = (np.repeat(film.broods[:-1], np.diff(film.broods)) / film.count) ** 0.6 * 0.85
        self.fallen = (
            np.clip((self.done[BIRTHS] - starts) / 0.15, 0, 1) if self.done[BIRTHS] < 1 else np.ones(film.count)
        )

    def plot(self, hovered: Pointer | None, news: str) -> Plot:
        film, told, theme = self.film, self.told, self.theme
        x = Axis("", 0.5, film.count + 0.5, ticks=(), numbered=False)
        y = Axis("error", 0, error_end(np.concatenate(film.errors).sum(axis=1)))
        ends = film.middles - film.width / 2, film.middles + film.width / 2

        def targets(kind: str, top: float, bottom: float) -> list[Targets]:
            who, tip = (film.old, film.describe_old) if kind == OLD else (film.new, film.describe_new)
            ready = self.done[RANKING if kind == OLD else BIRTHS] == 1
            return [Targets(kind, Bars(*ends, top, bottom, ""), who, lambda column: tip(int(who[column])))] * ready

        middle = [
            Bars(0, film.count + 1, 0, 1, theme.surface),
            *self._old_genes(),
            *self._ribbons(),
            *self._choosing(),
            *self._new_genes(),
            *self._ties(hovered),
            *self._ages(),
            *self._gene_names(),
            *self._frame(hovered, OLD, 0, STRIP),
            *self._frame(hovered, NEW, 1 - STRIP, 1),
        ]
        name = told.step_name.capitalize()
        ranked = "fittest on the left" if self.done[RANKING] == 1 else "in no order"
        old, new = (
            [*self._errors(which, y.high), *self._frame(hovered, kind, 0, y.high)]
            for which, kind in enumerate((OLD, NEW))
        )
        ranks = replace(x, ticks=self._ranks(), numbered=True)
        above = Chart(ranks, y, old, targets(OLD, 0, y.high), f"{name} {told.step - 1:,}", "before")
        below = Chart(x, y, new, targets(NEW, 0, y.high), f"{name} {told.step:,}", "after")
        both = targets(OLD, 0, _RIBBON_TOP) + targets(NEW, 1 - STRIP, 1)
        charts = [
            replace(above, note=notes(ranked, self._mean(0))),
            Chart(x, Axis("", 1, 0, ticks=self._row_labels()), middle, both, name="genes", height=4.6),
            replace(below, note=notes(self._mean(1) * (self.done[TESTING] == 1), news)),
        ]
        keys = [*self.palette.keys(film.groups), Key("out", theme.danger, "cross")]
        keys += [Key("old age", theme.text, "triangle")] * (OLD_AGE in self.done)
        keys += [Key("lives on", theme.faded(theme.muted, 0.3), "bar")] * (not told.born.all())
        keys += [Key("children", theme.faded(theme.accent, 0.6), "bar")]
        keys += [Key("second parent", theme.trail)] * bool((told.parents[:, 1] >= 0).any())
        note = f"new since the parents: {news}" * (bool(news) and self.act is TESTING)
        return Plot(f"{self.number + 1}. {self._headline()}", [[chart] for chart in charts], keys, note)

    def _ranks(self) -> list[tuple[float, str]]:
        count = self.film.count
        every = [round(rank) for rank, _ in ticks(Axis("", 1, count, whole=True), 10) if rank > 1 + count / 16]
        later = range(2, count + 1) if count <= _MOST_NUMBERED else every
        return [(1, "rank 1"), *((rank, f"{rank:,}") for rank in later)] if self.done[RANKING] == 1 else []

    def _ages(self) -> list[Layer]:
        """Over the columns, where those are wide enough."""
        film, ages = self.film, self.told.ages
        if ages is None or film.count > _MOST_NUMBERED:
            return []
        return [
            Text(
                x,
                0,
                "age " * (film.count <= _MOST_AGES_IN_WORDS or not at) + str(age),
                self.theme.muted,
                size=0.76,
                shift=(0, 0.45),
            )
            for at, (x, age) in enumerate(zip(self.old_x.tolist(), ages[film.old].tolist(), strict=True))
        ]

    def _row_labels(self) -> list[tuple[float, str]]:
        film, start = self.film, 0
        labels: list[tuple[float, str]] = []
        for genes in film.groups:
            edges, start = film.rows[start : start + genes.places.size + 1], start + genes.places.size
            if self._named_by_row() and genes.names:
                labels += zip(((edges[:-1] + edges[1:]) / 2).tolist(), genes.names, strict=True)
            else:
                labels.append((float(edges[0] + edges[-1]) / 2, genes.label.lower()))
        return [(top + at, label) for top in (0, 1 - STRIP) for at, label in labels]

    def _named_by_row(self) -> bool:
        return len(self.film.rows) - 1 <= _MOST_NAMED_ROWS

    def _gene_names(self) -> list[Layer]:
        """Rows that are too thin to be labelled are listed, until the children need the room."""
        if self.done[BIRTHS] or self._named_by_row():
            return []
        lists = [f"{genes.label}, from the top: {', '.join(genes.names)}" for genes in self.film.groups if genes.names]
        return [
            Text(self.film.count / 2 + 0.5, 1, line, self.theme.muted, size=0.85, shift=(0, 0.8 + 1.15 * at))
            for at, line in enumerate(reversed([line for each in lists for line in wrap(each, 76)]))
        ]

    def _frame(self, hovered: Pointer | None, kind: str, top: float, bottom: float) -> list[Layer]:
        """Round the column under the pointer."""
        if hovered is None or hovered.kind != kind:
            return []
        middles = self.film.middles[(self.film.old if kind == OLD else self.film.new) == hovered.id]
        x = middles[:, None] + self.film.width / 2 * np.array([-1, 1, 1, -1, -1])
        return [Crowd(x, np.tile([top, top, bottom, bottom, top], (len(x), 1)), self.theme.text, 1, 2.2)]

    def _who(self, rank: int) -> str:
        ages = self.told.ages
        return f"rank {rank:,}" + ("" if ages is None else f" (age {ages[self.film.ranking[rank - 1]]})")

    def _mean(self, which: int) -> str:
        return f"mean error {number(float(self.film.errors[which].sum(axis=1).mean()), 4)}"

    def _headline(self) -> str:
        film, told = self.film, self.told
        kept, born = f"{len(told.selected):,} of {film.count:,}", int(told.born.sum())
        if self.act is RANKING:
            return f"Ranking: all {film.count:,} line up by fitness"
        if self.act is CONTESTS:
            if 0 < self.chosen < 1 and len(told.contests):
                return f"Contest {self._contest() + 1:,} of {len(told.contests):,}: the worst of those who meet is out"
            return f"Contests: {_count(len(told.contests), 'loser is', 'losers are')} out, and {kept} are left"
        if self.act is SELECTION:
            cut = told.selection.rule == TRUNCATION
            return f"The cut: the best {kept} are selected" if cut else f"No selection: {kept} are drawn by pure chance"
        if self.act is OLD_AGE:
            return f"Old age: {_count(len(told.died_of_age), 'more dies', 'more die')}, however fit"
        if self.act is BIRTHS:
            survivors = f", and {_count(film.count - born, 'lives', 'live')} on" * (born < film.count)
            parents = _count(int(np.count_nonzero(told.children)), "parent has", "parents have")
            return f"Births: {parents} {_count(born, 'child', 'children')}{survivors}"
        if self.act is MUTATION:
            counts = (
                f"{each.sum():,} in the {genes.label.lower()}"
                for genes, each in zip(told.genes, film.mutated, strict=True)
            )
            return f"Mutations: {', '.join(counts)}"
        if told.ages is not None:
            young = (
                f", and the newborn's mean error is {number(film.errors[1][told.born].sum() / born)}" if born else ""
            )
            return f"Testing: all live for a {told.step_name}{young}"
        better = film.errors[1].sum(axis=1) < film.errors[0].sum(axis=1)[told.parents[:, 0]]
        whose = "first parent" if (told.parents[:, 1] >= 0).any() else "parent"
        return f"Testing: of {_count(born, 'child', 'children')}, {better[told.born].sum():,} beat their {whose}"

    def _contest(self) -> int:
        return min(int(self.chosen * len(self.told.contests)), len(self.told.contests) - 1)

    def _out(self) -> Array:
        """Which columns of the old population have dropped out by now."""
        return np.asarray(self.film.gone_at[self.film.old] < self.chosen)

    def _aged(self) -> Array:
        dead = self.told.died_of_age[: math.ceil(self.done.get(OLD_AGE, 0) * len(self.told.died_of_age))]
        return np.isin(self.film.old, dead)

    def _veil(self, top: float, bottom: float) -> Bars:
        x, half = self.film.middles[self._out() | self._aged()], self.film.width / 2
        return Bars(x - half, x + half, top, bottom, self.theme.surface, _VEIL)

    def _errors(self, which: int, high: float) -> list[Layer]:
        film = self.film
        errors = film.errors[which][film.new if which else film.old] * (_eased(self.done[TESTING]) if which else 1)
        x, tops = film.middles if which else self.old_x, errors.cumsum(axis=1).T
        bars: list[Layer] = [
            Bars(x - self.half, x + self.half, top - height, top, self.theme.faded(colour, 0.85))
            for top, height, colour in zip(tops, errors.T, self.palette.of_measures(self.told.measures), strict=True)
        ]
        return bars if which else [*bars, self._veil(0, high), *self._cut(high, 0, 0, 0.4)]

    def _cut(self, top: float, bottom: float, begins: float, ends: float) -> list[Layer]:
        if self.told.selection.rule != TRUNCATION or self.chosen <= begins:
            return []
        x, fallen = len(self.told.selected) + 0.5, min((self.chosen - begins) / (ends - begins), 1)
        return [Line([x, x], [top, top + (bottom - top) * fallen], self.theme.danger, 3.5, label="the cut")]

    def _cells(self, levels: Array, x: Array, top: Array | float, scale: Array | float = 1.0) -> list[Layer]:
        """A column of genes at each `x`. A cell that is scaled to nothing is not drawn."""
        rows = self.film.rows
        y, reach = np.reshape(top, (-1, 1)) + (rows[:-1] + rows[1:]) / 2, np.diff(rows) / 2 * scale
        across, x = self.half * scale, x[:, None]
        left, right, low, high, _ = np.broadcast_arrays(x - across, x + across, y - reach, y + reach, levels)
        cells = ((levels == level, self.colours[level]) for level in np.unique(levels))
        return [Bars(left[some], right[some], low[some], high[some], colour) for some, colour in cells]

    def _old_genes(self) -> list[Layer]:
        return [*self._cells(self.film.levels[0], self.old_x, 0), self._veil(0, STRIP)]

    def _choosing(self) -> list[Layer]:
        film, theme = self.film, self.theme
        layers: list[Layer] = [*self._cut(0, _RIBBON_TOP, 0.4, 0.6)]
        if self.act is CONTESTS and 0 < self.chosen < 1 and len(self.told.contests):
            seats = self.told.contests[self._contest()]
            loser, *others = (film.rank[seats[seats >= 0]] + 1).tolist()
            arch = _FATES + 0.2 * np.sin(np.pi * _CURVE) ** 0.7
            layers += [
                Crowd(
                    loser + np.outer(np.subtract(others, loser), _eased(_CURVE)), [arch] * len(others), theme.text, 1, 2
                ),
                Marks(others, _FATES, theme.accent, size=1.1, outline=theme.surface),
                Marks(loser, _FATES, theme.danger, size=1.1, outline=theme.surface),
            ]
            winners = self._who(others[0]) if len(others) == 1 else f"{len(others)} others"
            words = f"{self._who(loser).capitalize()} loses to {winners}"
            layers.append(Text(film.count / 2 + 0.5, 0.64, words, theme.text, size=1.3, bold=True))
        return [
            *layers,
            Marks(film.middles[self._out()], _FATES, theme.danger, "cross", self.mark),
            Marks(film.middles[self._aged()], _FATES, theme.text, "triangle", max(self.mark, 0.8)),
        ]

    def _ribbons(self) -> list[Layer]:
        """From each parent to the slots of its children, as far as they have fallen."""
        film, told, theme = self.film, self.told, self.theme
        shown = spread(len(film.broods) - 1, MOST_COLUMNS)
        shown = shown[self.fallen[film.broods[shown]] > 0]
        first, last = film.broods[shown], film.broods[shown + 1]
        source, born = film.rank[told.parents[film.order[first], 0], None] + 1.0, told.born[film.order[first]]
        along = self.fallen[first, None] * _CURVE
        bend, y = _eased(along), _RIBBON_TOP + (_RIBBON_END - _RIBBON_TOP) * along
        inset, least = 0.08 * (film.count <= 120), np.maximum(film.width - 1, 0) / 2
        left = (source - 0.42) * (1 - bend) + (first[:, None] + 0.5 + inset) * bend - least
        right = (source + 0.42) * (1 - bend) + (last[:, None] + 0.5 - inset) * bend + least
        xs, ys = np.hstack([left, right[:, ::-1]]), np.hstack([y, y[:, ::-1]])
        odd = born.cumsum() % 2 == 1
        looks = ((~born, theme.muted, 0.22), (born & odd, theme.accent, 0.62), (born & ~odd, theme.accent, 0.4))
        layers: list[Layer] = [
            Area(xs[some].ravel(), ys[some].ravel(), colour, alpha) for some, colour, alpha in looks if some.any()
        ]
        seconds = film.new[(told.parents[film.new, 1] >= 0) & (self.fallen[film.slot[film.new]] == 1)]
        return [*layers, self._threads(told.parents[seconds, 1], seconds, theme.trail, 0.7, 0)]

    def _threads(self, parents: Array, children: Array, colour: str, alpha: float, width: float) -> Crowd:
        start, end = self.film.rank[parents, None] + 1.0, self.film.slot[children, None] + 1.0
        y = np.tile(_RIBBON_TOP + (_RIBBON_END - _RIBBON_TOP) * _CURVE, (len(children), 1))
        return Crowd(start + (end - start) * _eased(_CURVE), y, colour, alpha, width)

    def _new_genes(self) -> list[Layer]:
        film, lit = self.film, float(_eased(self.done[MUTATION]))
        fallen = self.fallen[film.slot[film.new]]
        here, source = fallen > 0, film.rank[self.told.parents[film.new, 0]] + 1
        x = source + (film.middles - source) * _eased(fallen)
        layers = self._cells(film.levels[1][here], x[here], (1 - STRIP) * fallen[here])
        if lit:
            # Once they are tested, the children are shown as they are, with the mutations still standing out.
            veil = _VEIL * lit - 0.2 * self.done[TESTING]
            growth = np.clip(len(film.new) / 100, 0.6, 1)  # Only narrow cells need to outgrow their places.
            scale = lit * growth * np.where(self._whole(), 1.25, 0.7 + 0.9 * film.sizes) * (film.sizes > 0)
            layers += [Bars(0, film.count + 1, 1 - STRIP, 1, self.theme.surface, veil)]
            layers.append(self._outlines(np.where(self._whole(), scale, 0)))
            layers += self._cells(film.levels[2], film.middles, 1 - STRIP, scale)
        return layers

    def _whole(self) -> Array:
        """The rows in which a mutation has no size."""
        return np.concatenate([np.full(genes.places.size, bool(genes.kinds)) for genes in self.film.groups])

    def _outlines(self, scale: Array) -> Bars:
        column, row = np.nonzero(scale)
        rows, size = self.film.rows + 1 - STRIP, scale[column, row]
        x, y = self.film.middles[column], (rows[row] + rows[row + 1]) / 2
        across, down = 1.3 * self.half * size, 0.8 * np.diff(rows)[row] * size
        return Bars(x - across, x + across, y - down, y + down, self.theme.text)

    def _ties(self, hovered: Pointer | None) -> Sequence[Layer]:
        """Those of the individual under the pointer."""
        if hovered is None or hovered.kind not in (OLD, NEW) or self.done[BIRTHS] < 1 or hovered.id >= self.film.count:
            return []
        pairs = self.told.parents
        own = (
            pairs == hovered.id
            if hovered.kind == OLD
            else (pairs >= 0) & (np.arange(len(pairs)) == hovered.id)[:, None]
        )
        children = np.nonzero(own)[0]
        some = spread(len(children), 40)
        return [self._threads(pairs[own][some], children[some], self.theme.selection, 1, 2.2)]
