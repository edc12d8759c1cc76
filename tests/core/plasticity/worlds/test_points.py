"""Tables of points, as people save them."""

import numpy as np
import pytest
from openpyxl import Workbook

from evocore import InputError, Run, evaluate
from evocore.plasticity.settings import PlasticitySettings
from evocore.plasticity.worlds import point_files
from evocore.plasticity.worlds.painting import Painting
from evocore.plasticity.worlds.points import Points

CLEAN = "x,y,label\n1.5,1200,grün\n-2.25,900.5,rot\n0.125,3000,grün\n4,1500,rot\n"
ROWS = [(1.5, 1200, "grün"), (-2.25, 900.5, "rot"), (0.125, 3000, "grün"), (4, 1500, "rot")]
EXPECTED = Points.of(*zip(*ROWS, strict=True))


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8"):
        (tmp_path / "mine.csv").write_bytes(text.encode(encoding))
        return Points.typed("mine.csv", tmp_path)

    return read_text


def test_each_axis_is_stretched_over_the_square_and_the_last_label_is_inside(read):
    points = read(CLEAN)
    expected = [[0, 0, 1], [0.38, 1, -1], [0.6, 299.5 / 2099.5, -1], [1, 599.5 / 2099.5, 1]]
    np.testing.assert_allclose(points.table, expected, atol=2e-5)
    assert (points.legend.low, points.legend.high) == ((-2.25, 900.5), (4, 3000))
    assert points.legend.labels == ("grün", "rot")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", "  "),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
        "x;y;label\n1,5;1.200;grün\n−2,25;900,5;rot\n0,125;3 000;grün\n4;1.500;rot\n",
        'x,y,label\n150%,"1,200",GRÜN\n-2.25,900.5,Rot\n.125,3e3,gru\u0308n\n+4,"1,500.0",rot',
        "My measurements,,\n\n" + CLEAN.replace("\n", ",,\n,,\n") + "# the end\n",
        CLEAN.partition("\n")[2],
        CLEAN.replace("rot\n", "rot\nx,y,label\n", 1),
        "label,y,x\n" + "".join(f"{label},{y},{x}\n" for x, y, label in ROWS[::-1]),
        ",x,y,kind\n" + "".join(f"{k},{x},{y},{label}\n" for k, (x, y, label) in enumerate(ROWS)),
        "id,Class,x,y,note\n" + "".join(f"{k},{label},{x},{y},\n" for k, (x, y, label) in enumerate(ROWS)),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_points(read, text):
    assert read(text) == EXPECTED


def test_another_encoding_gives_the_same_points_unless_a_label_is_lost(read):
    assert read(CLEAN, "utf-16") == EXPECTED
    assert np.array_equal(read("Größe\n" + CLEAN.replace("ü", "u"), "cp1252").table, EXPECTED.table)
    with pytest.raises(InputError, match=r"row 2, the label .* is not UTF-8"):
        read(CLEAN, "cp1252")


def test_a_column_of_remarks_is_passed_over_and_accents_stay(read):
    points = read("kg,cm,kind,remark\n1,2,Roë Lânô-Maçsövü,\n3,5,thé vert,checked\n4,6,thé vert,\n")
    assert (points.legend.axes, points.legend.labels) == (("kg", "cm"), ("Roë Lânô-Maçsövü", "thé vert"))


def test_labels_are_shown_as_written_and_name_the_table(read):
    text = "1,2,Katze\n3,5,hund\n4,6,KATZE\n5,1,Katze\n"
    points = read(text)
    assert (points.legend.labels, points.short) == (("hund", "Katze"), f"hund or Katze {points.fingerprint}")
    assert np.array_equal(points.table, read(text.lower()).table)
    assert EXPECTED.short.startswith("grun or rot ")
    for labels in (["=1+1", "b"], ["猫", "犬"], [0, 1], ["a,1", "a;2"]):
        assert Points.of([0, 1], [0, 1], labels).short.startswith("2 points ")


def test_numbers_are_labels_too(read):
    points = read("x1,x2,y\n0,5,1.0\n1,6,-1\n2,7,+1\n")
    assert (points.legend.axes, points.legend.labels) == (("x1", "x2"), ("-1", "1"))
    assert points.table[:, 2].tolist() == [1, -1, 1]


def test_a_workbook_gives_the_same_points_from_the_sheet_that_has_them(tmp_path):
    book = Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Data")
    for row in [["A title"], [], ["x", "y", "label"], ["1.5", 1200, "grün "], *ROWS[1:]]:
        sheet.append([None, *row])
    book.save(tmp_path / "mine.xlsx")
    assert Points.typed("mine.xlsx", tmp_path) == EXPECTED
    book.copy_worksheet(sheet)
    book.save(tmp_path / "mine.xlsx")
    with pytest.raises(InputError, match="'Data', 'Data Copy' all hold points"):
        Points.typed("mine.xlsx", tmp_path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no row holds two numbers and a label"),
        ("x,y\n1,2\n3,4\n", "no row holds two numbers and a label"),
        (CLEAN + "5,6,blau\n", "two labels, not 3.*row 6 has 'blau'"),
        (CLEAN.replace("rot", "grün"), "every point has the label 'grün'"),
        (CLEAN + "5,6,\n", "row 6, the label is missing"),
        (CLEAN + "5,,rot\n", "row 6, y is missing"),
        (CLEAN + "nan,6,rot\n", "row 6, x is 'nan', which is not a number"),
        (CLEAN.replace("1.5", "l.5"), "row 2, x is 'l.5'"),
        (CLEAN.replace("1200,grün", ","), "row 2, y is missing"),
        (CLEAN + "1e999,6,rot\n", "finite"),
        (CLEAN + '"5,5",6,rot\n', "row 6, x is '5,5', but other rows have another decimal mark"),
        (CLEAN + "5,5,6,rot\n", "row 6 has 4 cells"),
        ("x;y;label\n1,234;5;a\n7;6;b\n", "row 2, x is '1,234', where the mark may stand for thousands"),
        ("a,b,c,d\n1,2,3,u\n4,5,6,v\n", "4 columns .*name those to use x, y and label"),
        ("PK\x03\x04 and no more", "damaged"),
    ],
)
def test_a_faulty_table_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_the_limit_on_rows_is_exact(read, monkeypatch):
    monkeypatch.setattr(point_files, "MAX_POINTS", 4)
    assert read(CLEAN) == EXPECTED
    with pytest.raises(InputError, match="more than 4 rows"):
        read(CLEAN + "5,6,rot\n")


@pytest.mark.parametrize("text", ["mine.csv", EXPECTED[:-3], EXPECTED.partition("\n")[0], EXPECTED[:-4] + "////"])
def test_what_a_snapshot_holds_is_checked_and_never_taken_for_a_path(text):
    with pytest.raises(InputError):
        Points(text)


@pytest.mark.parametrize(
    ("text", "cause"), [("01/1", "row 2 has 1 cells"), ("0x", "row 1"), ("", "up to 64"), ("0/" * 65, "up to 64")]
)
def test_a_faulty_painting_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        Painting(text)


def test_points_travel_in_the_snapshot_and_rewind_without_their_file(tmp_path):
    (path := tmp_path / "mine.csv").write_text(CLEAN, "utf-8")
    run = Run.start("plasticity-g1", 1, {"population": 3})
    tested = evaluate(run, 1, world={"points": path})
    assert run.settings == PlasticitySettings(population=3)
    run.change(points=path)
    assert np.array_equal(tested.mean_by_age, evaluate(run, 1).mean_by_age)
    run.advance(2)
    run.save(tmp_path / "run.evo")
    path.unlink()
    opened = Run.load(tmp_path / "run.evo")
    opened.seek(0)
    opened.advance(2)
    assert (opened.digest, opened.settings.boundary, opened.settings.points) == (run.digest, "points", EXPECTED)
    with pytest.raises(InputError, match="hidden_units cannot be changed for an evaluation"):
        evaluate(run, 1, world={"hidden_units": 3})
