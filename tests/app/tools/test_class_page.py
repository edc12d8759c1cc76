"""The Class page, through drops and clicks."""

import pytest
from openpyxl import load_workbook
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from app.driving import built, drop
from evocore import Run, collect
from evocore.model.experiment import digest
from evogui.plots.reading import stops
from evogui.tools.class_results.names import Names
from generated_class import generated_run, write_class, zipped


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = write_class(tmp_path_factory.mktemp("Generated"), 4, population=4)
    other = generated_run(5, "plasticity-ss", steps=0, population=4)
    other.rename("main", "Generated branch")
    other.save(folder / "Generated other.evo")
    generated_run(1, population=4).save(folder / "Generated twin.evo")
    (folder / "Generated wreck.evo").write_bytes(b"PK")
    return folder


@pytest.fixture
def page(window, drive, folder):
    drop(window, folder)
    drive.finish_jobs()
    return built(window, "class")


def column(table, name):
    model = table.model()
    return [row.cells[model.header.index(name)].text for row in table.rows]


def click_row(drive, table, row):
    table.scrollTo(index := table.model().index(row, 0))
    drive.click(table.viewport(), table.visualRect(index).center())
    drive.settle()


def all_text(window, page):
    """All that is on show or a hover away."""
    widgets = [each for each in window.findChildren(QWidget) if each.isVisible()]
    texts = [window.windowTitle(), *(each.toolTip() + each.accessibleName() for each in widgets)]
    texts += [each.text() for each in widgets if isinstance(each, QLabel) and each is not page.question]
    texts += [
        cell.text + cell.help
        for table in (page.table, page.answers)
        if table.isVisible()
        for row in table.rows
        for cell in row.cells
    ]
    return " ".join(texts + [stop.tip for stop in stops(page.outcomes.plot)])


def test_a_dropped_folder_is_tabulated_drawn_and_verified(page, drive):
    assert (page.against.currentData(), len(stops(page.outcomes.plot))) == ("weight_mutation_rate", 5)
    drive.click(page.verify_button)
    drive.finish_jobs()
    assert sorted(column(page.table, "Check")) == [*["repeats"] * 6, "unreadable"]
    assert page.state.text() == "7 hand-ins: 6 replay exactly, 1 unreadable. 2 are identical to another."
    header = page.table.horizontalHeader()
    page.table.horizontalHeader().setSortIndicator(
        page.table.model().header.index("Weight mutation"), header.sortIndicatorOrder()
    )
    assert column(page.table, "Weight mutation") == ["0.001", "0.01", "0.01", "0.01", "0.1", "", ""]


def test_every_subject_statistic_and_setting_can_be_drawn(page):
    for subject in range(page.subject.count()):
        page.subject.setCurrentIndex(subject)
        for choice in (page.statistic, page.against) if page.against.isVisible() else ():
            for index in range(choice.count()):
                choice.setCurrentIndex(index)
                assert stops(page.outcomes.plot)
        page.grab()
    assert len(column(page.answers, "Answer")) == 6
    assert page.answers.rowHeight(0) < 3 * page.fontMetrics().height()


def test_a_click_opens_a_copy_that_stays_its_authors(page, window, drive, folder, tmp_path):
    window.worksheet.set_name("Teacher")
    click_row(drive, page.table, column(page.table, "Who").index("Generated student 03"))
    run = Run.load(next(folder.glob("*03*")))
    assert (digest(window.session.frame.state), window.workspace.page, window.document.path) == (run.digest, None, None)
    assert (window.worksheet.author, window.worksheet.answers) == (run.author, ())
    drive.take_offer("Back to the class")
    page.grab()
    dot = stops(page.outcomes.plot)[1]
    drive.click(page.outcomes, page.outcomes.position_of(dot.x, dot.y).toPoint())
    assert drive.settle().seed == page.results.hand_ins[dot.id].work.seed


def test_the_projector_hides_whatever_gives_a_name_away(page, window, drive):
    click_row(drive, page.table, column(page.table, "Who").index("Generated student 05"))
    window.show_tool("class")
    assert "Generated" in all_text(window, page)
    drive.press(Qt.Key.Key_F5)
    drive.settle()
    for subject in range(page.subject.count()):
        page.subject.setCurrentIndex(subject)
        assert "Generated" not in all_text(window, page)
    assert "Seed" not in page.table.model().header
    click_row(drive, page.answers, 0)
    assert window.session.snapshot.author.startswith("Hand-in")
    assert not any(letter.isdigit() for letter in window.transport.seed.displayText())
    assert "Generated" not in all_text(window, page)
    drive.start("what-where-weights", seed=7, population=4)
    assert (window.transport.seed.displayText(), drive.notices()) == ("7", [])


def test_hidden_names_leave_no_order_of_the_alphabet_among_rows_that_sort_alike(page):
    page.table.horizontalHeader().setSortIndicator(page.table.model().header.index("Step"), Qt.SortOrder.AscendingOrder)
    page.hiding.setChecked(True)
    alike = [
        who for who, step in zip(column(page.table, "Who"), column(page.table, "Step"), strict=True) if step == "4"
    ]
    assert (len(alike), alike) == (5, sorted(alike))


def test_hidden_names_blank_signatures_seeds_and_neighbours(tmp_path):
    for number, author in enumerate(("Zoë Müller", "Will Long 12")):
        run = generated_run(number, steps=0, population=4)
        run.author = author
        run.save(tmp_path / f"{number}.evo")
    results = collect(tmp_path)
    text = "Seed 658132857 will give 12, said Will. zoe MULLER"
    assert Names(results, hidden=True).quoted(results.hand_ins[0], text) == "Seed … will give 12, said …. … …"
    assert Names(results, hidden=False).quoted(results.hand_ins[0], text) == text


def test_a_late_file_joins_the_class_and_unchanged_files_keep_their_checks(window, drive, tmp_path):
    folder = write_class(tmp_path / "class", 3, population=4)
    drop(window, folder)
    drive.finish_jobs()
    page, on_show = built(window, "class"), window.session.status.serial
    drive.click(page.verify_button)
    drive.finish_jobs()
    generated_run(2, steps=9, population=4).save(next(folder.glob("*02*")))
    generated_run(4, population=4).save(tmp_path / "late.evo")
    drop(window, tmp_path / "late.evo")
    drive.answer("Add")
    drive.finish_jobs()
    assert (column(page.table, "Check"), window.session.status.serial) == (["repeats", "", "repeats", ""], on_show)
    drive.click(page.verify_button)
    drive.finish_jobs()
    assert page.state.text() == "4 hand-ins: 4 replay exactly."
    drop(window, tmp_path / "late.evo")
    drive.answer("Replace")
    drive.finish_jobs()
    assert page.state.text() == "1 hand-in: 1 replays exactly."


def test_the_figure_marks_nobody(page):
    def layers():
        return [len(plot.rows[0][0].layers) for plot, _ in page.figure_rows(page.theme)[0]]

    before = layers()
    page.table.selectRow(0)
    assert len(page.curves.plot.rows[0][0].layers) == before[0] + 1
    assert layers() == before


def test_a_zip_is_exported_and_an_empty_folder_leaves_it_on_show(window, drive, folder, tmp_path):
    drop(window, zipped(tmp_path / "course.zip", [(path.name, path.read_bytes()) for path in folder.iterdir()]))
    drive.finish_jobs()
    page = built(window, "class")
    (tmp_path / "empty").mkdir()
    drop(window, tmp_path / "empty")
    drive.answer("Replace")
    assert "no snapshot" in drive.answer("OK")
    drive.choose("A row for each answer…", menu=page.table_button.menu())
    drive.choose_file(tmp_path / "answers.xlsx")
    drive.click(page.export_button)
    drive.choose_file(tmp_path / "class.svg")
    drive.finish_jobs()
    assert load_workbook(tmp_path / "answers.xlsx").active.max_row == 19
    assert "5 hand-ins" in (tmp_path / "class.svg").read_text("utf-8")


def test_a_twin_goes_by_its_file_and_only_the_students_own_answers_count(page):
    ((second, first),) = page.results.same_as.items()
    assert set(column(page.table, "Identical to")) == {"", first.place.name, second.place.name}
    assert {answer.kind for answer in first.work.answers} == {"prediction", "measured", "written"}
    assert set(column(page.table, "Answers")) == {"", "2"}
    page.hiding.setChecked(True)
    assert max(column(page.table, "Identical to")) in column(page.table, "Who")


def test_questions_are_listed_by_step_and_the_arrows_go_through_them(page, drive):
    subject, first = page.subject, page.subject.count() - len(page.results.questions)
    assert subject.itemText(first).startswith("Step 2 · Predicted (6): ")
    assert subject.view().textElideMode() == Qt.TextElideMode.ElideRight
    drive.press(Qt.Key.Key_Tab)
    drive.click(subject)
    drive.qtbot.keyClick(subject.view(), Qt.Key.Key_Down)
    drive.qtbot.keyClick(subject.view(), Qt.Key.Key_Return)
    drive.press(Qt.Key.Key_Down)
    assert subject.currentIndex() == 2
