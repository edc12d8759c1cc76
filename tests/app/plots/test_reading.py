import numpy as np
import pytest

from app.drawn import Recorder
from evogui.plots.canvas import Box
from evogui.plots.data import Axis, Band, Bars, Chart, Key, Line, Marks, Plot, Rule, Targets
from evogui.plots.placing import Placed
from evogui.plots.reading import read, walk

RED, BLUE = "#ff0000", "#0000ff"
AGE, ERROR = Axis("age", 0, 10), Axis("error", 0, 100)
AGES = np.arange(11)


def words(chart, x, y, *keys):
    placed = Placed(chart, Box(0, 0, 500, 300), 12)
    readout = read(placed, placed.pointer(*placed.points(x, y)), Plot("", [[chart]], keys))
    return readout and readout.words


def test_lines_are_named_by_label_key_or_letter_and_decoration_is_left_out():
    layers = [
        Band(AGES, AGES, 3 * AGES, RED),
        Line(AGES, 2 * AGES, RED),
        Line(AGES, 5 * AGES, BLUE),
        Marks(9, 45, BLUE, letter="B"),
        Line(AGES, 7 * AGES, "#00ff00", label="green"),
        Line(AGES, 9 * AGES, "#cccccc"),
    ]
    assert words(Chart(AGE, ERROR, layers), 4.3, 90, Key("mean", RED)) == "age: 4; mean 8 band 4 to 12; B 20; green 28"


def test_a_smooth_line_is_read_at_round_numbers_and_a_gap_not_at_all():
    x = np.linspace(0, 1, 30) ** 2 * 10
    assert words(Chart(AGE, ERROR, [Line(x, 3 * x, RED)]), 2.53, 50) == "age: 2.5; error 7.5"
    assert words(Chart(AGE, ERROR, [Line(AGES, np.where(AGES == 4, np.nan, 1), RED)]), 4, 50) == "age: 4"


def test_an_axis_may_say_what_its_positions_stand_for():
    y = Axis("error", 1, 100, log=True, reads=lambda height: f"{height - 1:g}")
    assert words(Chart(AGE, y, [Line(AGES, AGES + 1, RED)]), 3, 10) == "age: 3; error 3"


def test_bars_standing_or_lying_marks_and_blank_places_are_read():
    standing = Chart(Axis("", 0, 2, ticks=[(0.5, "A"), (1.5, "B")]), ERROR, [Bars([0, 1], [1, 2], 0, [30, 70], RED)])
    assert words(standing, 1.2, 90) == "B; error 70"
    lying = Chart(ERROR, Axis("", 1.5, -0.5, ticks=[(0, "What"), (1, "Where")]), [Bars(0, 42, -0.3, 0.3, RED)])
    assert words(lying, 80, 0.1) == "What; error 42"
    dots = Chart(AGE, ERROR, [Marks([2, 7], [33, 100], RED)])
    assert words(dots, 2.05, 34, Key("child", RED, "circle")) == "child; age 2; error 33"
    assert words(dots, 7, 99) == "age 7; error 100 or beyond"
    assert words(dots, 5, 50) == "age 5; error 50"
    assert [(stop().x, stop().y) for stop in walk(dots, [])] == [(2, 33), (7, 100)]


def test_stacked_bands_cells_and_what_a_chart_tells_itself():
    stack = Chart(AGE, ERROR, [Band(AGES, 0, 100, RED, 1, "all"), Band(AGES, 20, 20 + AGES, BLUE, 1, "few")])
    assert (words(stack, 5, 22), words(stack, 5, 60)) == ("age: 5; few 20 to 25", "age: 5; all 0 to 100")
    cells = Chart(Axis("unit", 0.5, 3.5, ticks=[(1, "1")]), Axis("spread", 0, 1, ticks=()))
    assert words(cells, 2.3, 0.4) == "unit 2"
    assert [stop().x for stop in walk(cells, [])] == [1, 2, 3]
    assert words(Chart(AGE, AGE, bare=True, tells=lambda x, y: f"sum {x + y:.0f}"), 2, 3) == "sum 5"


def test_a_diagram_says_only_its_tips():
    chart = Chart(AGE, AGE, targets=[Targets("unit", Marks(5, 5, ""), tip=lambda _: "a unit")], bare=True)
    assert (words(chart, 5, 5), words(chart, 1, 1)) == ("a unit", None)


class Places(Recorder):
    def __init__(self, *arguments):
        self.places = {}
        super().__init__(*arguments)

    def text(self, x, y, text, *_, **__):
        self.places[text] = x, y


@pytest.mark.parametrize(("width", "height"), [(800, 480), (330, 480), (330, 90)])
def test_a_changes_label_keeps_its_value(width, height):
    chart = Chart(AGE, ERROR, [Rule(5, RED, "Architecture mutation → 0.01")])
    assert any(text.endswith("→ 0.01") for text in Places(Plot("", [[chart]]), width, height).places)


def test_a_label_gives_way_to_the_curves():
    def label(*lines):
        return Places(Plot("", [[Chart(AGE, ERROR, [Rule(5, RED, "a label"), *lines])]])).places["a label"]

    x, y = label()
    assert label(Line([5.1, 10], [97, 97], BLUE))[0] < x
    assert label(Line([0, 10], [97, 97], BLUE))[1] > y + 12


def test_numbers_of_a_low_axis_do_not_touch():
    y = Axis("", 0, 18, ticks=[(count, f"y{count}") for count in range(0, 19, 3)])
    places = Places(Plot("", [[Chart(AGE, y)]]), 300, 110).places
    assert {"y0", "y18"} <= set(places)
    assert np.diff(sorted(down for text, (_, down) in places.items() if text.startswith("y"))).min() >= 12
