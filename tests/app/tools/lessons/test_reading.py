import os
import re
import subprocess
import sys
from html.parser import HTMLParser
from importlib.resources import files
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evocore import InputError, Run
from evogui.cli import main
from evogui.tools.lessons.actions import ChangeSettings, RunTo
from evogui.tools.lessons.commands import MAX_COMMANDS
from evogui.tools.lessons.mistakes import LessonError
from evogui.tools.lessons.reading import MAX_LESSON_BYTES, MAX_LESSON_STEPS, MAX_TEXT, parse_lesson, read_lesson

SHIPPED = files("evodata") / "lessons"
SAMPLE = (SHIPPED / "3-lower-mutation.md").read_text("utf-8")
HEAD = "# Title\n## Step\n"
HARMLESS_TAGS = {
    *[
        "p",
        "em",
        "strong",
        "code",
        "pre",
        "ul",
        "ol",
        "li",
        "blockquote",
        "hr",
        "br",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
        "div",
    ]
}


def block(*commands):
    """The first command is on line 5."""
    return HEAD + "\n".join(("```", "preset: what-where-weights", *commands, "```\n"))


def scenes(lesson):
    return [half_step for step in lesson.steps for half_step in (step.opening, step.outcome) if half_step]


def meaning(lesson):
    steps = [(step.title, step.options) for step in lesson.steps]
    return steps, [
        (repr(half_step.start), half_step.moves, half_step.look, half_step.text.html()) for half_step in scenes(lesson)
    ]


def tags_of(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, attributes))
    parser.feed(html)
    return found


def assert_harmless(lesson):
    texts = [lesson.summary, *(text for step in lesson.steps for text in step.texts)]
    for tag, attributes in tags_of("".join(text.html() for text in texts if text)):
        assert tag in HARMLESS_TAGS
        assert not any(name in ("src", "href", "background") or "url" in value for name, value in attributes)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("", 1, "begins with its title"),
        ("\n\nHello\n# Title", 3, "begins with its title"),
        ("# Title\nText", 1, "no steps"),
        ("# Title\n```\nseed: 1\n```\n## Step", 2, "Commands belong in a step"),
        (HEAD + "# Another title", 3, "After the title"),
        (HEAD + "##", 3, "needs some words"),
        (HEAD + "Text\n##Next step", 4, "space after its # signs"),
        (HEAD + "### Prediction", 3, "Did you mean 'Predict'?"),
        (HEAD + "### Predict\nWhy?", 3, "needs an '### Outcome'"),
        (HEAD + "### Outcome\n### Predict", 4, "and then one"),
        (HEAD + "### Write\nWhy?\n### Outcome", 5, "and then one"),
        (HEAD + "### Write\n<!-- Why? -->", 3, "needs a question"),
        (block() + "### Write\nWhy?\n```\nrun to: 5\n```", 8, "Commands belong above"),
        (HEAD + "### Predict\n" + "- a\n" * 9 + "### Outcome", 3, "at most 8 answers"),
        (HEAD + "### Predict\n- [x]\n### Outcome", 4, "needs some words"),
        (HEAD + "```\npreset: what-where-weights\n\n## Next", 3, "never ends"),
        (HEAD + "- item\n  ```\n  seed: 1\n  ```", 4, "inside a list"),
        (HEAD + "One\ntwo ![a picture](secret.png)", 4, "Cannot read"),
        (HEAD + "<!-- One\ntwo -->\nThree $\\frakk{1}$", 5, "Unknown symbol"),
        (HEAD + "$\\hspace{9999}x$", 3, "far too large"),
        (HEAD + "$\\,$", 3, "is empty"),
        (HEAD + "$" + "{" * 6 + "x" + "}" * 6 + "$", 3, "levels of curly brackets"),
        (HEAD + "### Predict\n- $x$\n### Outcome", 4, "cannot hold a formula"),
        (HEAD + "One\ntwo <!-- three\n\nfour -->", 4, "never ends"),
        (HEAD + "<!-- The answer is 3", 3, "never ends"),
        (block("seed: personel"), 5, "Did you mean 'personal'?"),
        (block("compare: seed 1"), 5, "has seed 1 itself"),
        (block("compare: seed 2", "set: selection = none"), 6, "would miss this change"),
        (HEAD + "```\nexample: what-where-fixed\ncompare: seed 2\n```", 5, "Begin with 'preset'"),
        (block("control: student", "run to: 5"), 6, "the student's now"),
        (block("control: student", "set: population = 5"), 6, "cannot change in mid-run"),
        (block("control: teacher"), 5, "Write 'control: student'"),
        (block("minutes: 3", "minutes: 4"), 6, "only one 'minutes'"),
        (block("page: development"), 5, "Unknown page"),
        (block("demo: develop"), 5, "Unknown demo"),
        (block("run to: 5") + "{error_what at 6}", 7, "no step 6 yet"),
        (HEAD + ">" * 30 + " deep", 3, "nested too deeply"),
        (HEAD + "```\nrun to: 5\n```", 4, "no run yet"),
        (HEAD + "```\npreset: what-where-wieghts\n```", 4, "Did you mean 'what-where-weights'?"),
        (HEAD + "```\npreset: ../settings.toml\n```", 4, "Unknown preset"),
        (HEAD + "```\nexample: ../mine.evo\n```", 4, "Unknown example"),
        (HEAD + "```\nexample: plasticity-g1\nseed: 3\n```", 5, "its own seed"),
        (block("import os"), 5, "is not a command"),
        (block("run: 5"), 5, "Did you mean 'run to'?"),
        (block("set: populaton = 5"), 5, "Did you mean 'population'?"),
        (block("set: population 5"), 5, "has no '='"),
        (block("set: selection = turnament"), 5, "Did you mean 'tournament'?"),
        (block("set: selected_fraction = 2"), 5, "from 0 to 1"),
        (block("set: epochs = 5"), 5, "do not learn"),
        (block("run to: 1,000"), 5, "ambiguous"),
        (block("run to: 1e20"), 5, "from 1 to 5000000"),
        (block("run to: 9", "set: population = 5"), 6, "cannot change in mid-run"),
        (block("run to: 9", "run to: 9"), 6, "use 'rewind to'"),
        (block("run to: 9", "rewind to: 10"), 6, "only at step 9"),
        (block("run to: 9", "rewind to: 2", "set: selection = none"), 7, "Name it first"),
        (block("run to: 9", "seed: 2"), 6, "must be the first command"),
        (block("run to: 9", "speed: 5"), 6, "there is none"),
        (block("speed: fast"), 5, "'flat out', or 1 to"),
        (block("branch: main"), 5, "already a branch"),
        (block("branch: Lower", "switch to: Lover"), 6, "Did you mean 'Lower'?"),
        (block("compare: main"), 5, "2 to 4 runs"),
        (block("compare: plasticity-g1"), 5, "another experiment"),
        (block("compare: what-where-fixed", "run to: 5"), 6, "End the comparison first"),
        (block("page: life"), 5, "Unknown page 'life'"),
        (block("demo: rase"), 5, "Did you mean 'race'?"),
        (block("enlarge: histogram"), 5, "Did you mean 'histograms'?"),
        (block("enlarge: learning"), 5, "Unknown view"),
        (block("enlarge: history", "page: probe"), 6, "only one"),
        (block("highlight: selection, populations"), 5, "Did you mean 'population'?"),
        (block("hide: selection", "highlight: selection"), 6, "both highlighted and hidden"),
        (block() + "One\nand {error_wat}", 7, "Did you mean 'error_what'?"),
        (block() + "{error_what of mian}", 6, "Did you mean 'main'?"),
        (HEAD + "{error_what}", 3, "no run yet"),
        (HEAD + "```yaml\npreset: what-where-weights\nrunto: 5\n```", 3, "will not run, because their block is marked"),
        (HEAD + "Look.\n\n    preset: what-where-weights\n    run to: 5", 5, "block is indented"),
        (HEAD + "    ```\n    # Go\n    Run to: 5\n    ```", 3, "block is indented"),
        (HEAD + "Look.\n    set: population = 5", 4, "will not run, because it stands in the text"),
        (HEAD + "- Look.\n\n    run to: 5", 5, "will not run"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, line, message):
    with pytest.raises(LessonError, match=re.escape(message)) as refusal:
        parse_lesson(text)
    assert refusal.value.line == line


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "x" * MAX_LESSON_BYTES, "larger than the limit"),
        (HEAD + "x" * (MAX_TEXT + 1), f"At most {MAX_TEXT} characters"),
        (HEAD + "## Step\n" * MAX_LESSON_STEPS, f"at most {MAX_LESSON_STEPS} steps"),
        (block(*["switch to: main"] * MAX_COMMANDS), f"at most {MAX_COMMANDS} commands"),
    ],
    ids=["file", "text", "steps", "commands"],
)
def test_each_limit_is_stated(tmp_path, text, message):
    (tmp_path / "large.md").write_text(text)
    with pytest.raises(InputError, match=message):
        read_lesson(tmp_path / "large.md")


@pytest.mark.parametrize("rate", ["0.05", "0,05", "5%", "5e-2", "“0.05”", "5\u00a0%  # as in the paper"])
def test_values_are_read_as_people_type_them(rate):
    (step,) = parse_lesson(block("Run to: 80", f"set:\tselected_fraction={rate}")).steps
    assert step.opening.moves == (RunTo(80, 10), ChangeSettings({"selected_fraction": 0.05}))


def test_a_seed_alone_starts_the_same_experiment_again():
    text = block("set: population = 12", "run to: 5", "set: selection = none") + "## Again\n```\nseed: 9\n```"
    again = parse_lesson(text).steps[1].opening
    assert (again.start.seed, again.start.settings, again.moves) == (9, {"population": 12}, ())


@pytest.mark.parametrize(
    "saved",
    [
        SAMPLE.encode("utf-8-sig"),
        SAMPLE.replace("\n", "\r\n").encode(),
        SAMPLE.replace("\n", "\r").encode(),
        SAMPLE.replace("\n", " \n").encode(),
        SAMPLE.rstrip().encode(),
    ],
    ids=["byte-order mark", "CRLF", "CR", "trailing spaces", "no last newline"],
)
def test_any_editors_file_means_the_same(tmp_path, saved):
    (tmp_path / "leçon 1.md").write_bytes(saved)
    assert meaning(read_lesson(tmp_path / "leçon 1.md")) == meaning(parse_lesson(SAMPLE))


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_refused_by_name(tmp_path, encoding):
    (tmp_path / "old.md").write_text(SAMPLE, encoding)
    with pytest.raises(InputError, match="not UTF-8"):
        read_lesson(tmp_path / "old.md")


def test_html_and_links_are_shown_as_text():
    lesson = parse_lesson(
        HEAD + '<img src="a.png"> <style>p {}</style> [the paper](https://example.org/a) &lt;b&gt; `<i>{n}`\n\n'
        "```html\n<table background='a.png'>\n```\n"
    )
    html = lesson.steps[0].opening.text.html()
    assert [tag for tag, _ in tags_of(html)] == ["p", "code", "pre"]
    assert "the paper (https://example.org/a)" in html
    assert "&lt;i&gt;{n}" in html


@settings(max_examples=int(os.environ.get("LESSON_FUZZ", 150)), deadline=None, derandomize=True, database=None)
@given(st.data())
def test_a_mangled_lesson_is_refused_or_harmless(data):
    """For a long hunt: LESSON_FUZZ=100000 pytest --timeout 0 tests/app/tools/lessons/test_reading.py -k mangled"""
    lines = SAMPLE.split("\n")
    marks = ["<img src=x>", "[a](b)", "![a](b)", "|a|\n|-|", "> ", "1. ", "---", "<!--", "-->", "$", "$$", "$x^", "\\"]
    commands = ["### Write", "control: student", "seed: personal", "compare: next seed", "{step at 3 of seed 2}"]
    pieces = st.sampled_from([*lines, *marks, *commands]) | st.text(max_size=8)
    for place, piece, replaced in data.draw(
        st.lists(st.tuples(st.integers(0, len(lines) - 1), pieces, st.booleans()), max_size=4)
    ):
        lines[place] = piece if replaced else lines[place] + piece
    try:
        lesson = parse_lesson("\n".join(lines))
    except LessonError:
        return
    assert_harmless(lesson)


def test_the_manuals_example_is_sound():
    manual = (Path(__file__).parents[4] / "docs" / "lessons.md").read_text("utf-8")
    assert parse_lesson(re.search(r"````markdown\n(.*?)````", manual, re.DOTALL)[1]).steps[0].outcome.moves


def test_the_command_line_names_the_file_and_the_line(tmp_path, capsys):
    (tmp_path / "mine.md").write_text(block("run too: 5"))
    assert main(["lesson", str(tmp_path / "mine.md")]) == 2
    assert "mine.md, line 5: Unknown command 'run too'." in capsys.readouterr().err


def test_checking_a_lesson_needs_no_qt():
    code = "import sys; sys.modules['PySide6'] = None; from evogui.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "lesson", str(SHIPPED / "3-lower-mutation.md")]
    assert b"2. Rewind" in subprocess.run(command, capture_output=True, check=True).stdout


def test_text_that_only_resembles_commands_is_shown():
    text = "```text\nrun to: 5\n```\n```python\nseed: int = 1\nrun = 2\nrun\n```\nPage: two\ncompare: the two"
    assert "run to: 5" in parse_lesson(HEAD + text).steps[0].opening.text.html()


def test_a_table_of_points_is_found_beside_the_lesson(tmp_path):
    (tmp_path / "pets.csv").write_text("4,25,cat\n30,60,dog\n", "utf-8")
    commands = "preset: plasticity-g1\nset: points = pets.csv\nrun to: 1\nset: points = moons\nset: points = pets.csv"
    (tmp_path / "pets.md").write_text(f"# Pets\n\n## Learn them\n\n```\n{commands}\n```\n\nLook.\n", "utf-8")
    assert repr(read_lesson(tmp_path / "pets.md")).count('"labels":["cat","dog"]') >= 2


@pytest.mark.parametrize(
    "text", ["$5 or $10", "$5-$10", "5$ or 10$", "5$/10$", "US$5, US$6", r"\$x\$", "`$x$`", "$ x $", "$5 and `a$`"]
)
def test_prices_stay_text(text):
    shown = parse_lesson(HEAD + text).steps[0].opening.text
    assert (shown.spans("formula"), shown.plain()) == ([], text.replace("\\", "").replace("`", ""))


def test_a_formula_is_found_among_prices_and_its_brackets_and_stars_are_its_own():
    shown = parse_lesson(HEAD + "For $5, $a_{step}*b*c$ and\n$$\nx^2\n$$").steps[0].opening.text
    assert [span.content.strip() for _, span in shown.spans("formula")] == ["a_{step}*b*c", "x^2"]


@pytest.mark.parametrize(
    "text",
    [
        "Seen <!-- secret --> too",
        "Seen\n<!-- secret\n\n## No step\n```\nrun to: 5\n```\n![](a.png) -->\ntoo",
        "<!-- secret --> Seen too",
        "- Seen\n  <!-- secret -->\n- too",
        "> Seen\n> <!-- secret -->\n> too",
    ],
)
def test_a_note_is_for_the_teacher_alone(text):
    (step,) = parse_lesson("<!-- first -->\n" + HEAD + text).steps
    assert (step.opening.text.plain(), step.opening.text.notes()[0][:6]) == ("Seen too", "secret")
    assert "secret" not in step.opening.text.html()


def test_a_note_in_an_answer_or_heading_is_left_out_and_one_in_backticks_is_shown():
    (step,) = parse_lesson("# T\n## A <!-- b -->\n`<!-- c -->`\n### Predict\n- d <!-- e -->\n### Outcome").steps
    assert (step.title, step.opening.text.plain(), step.options[0].text) == ("A", "<!-- c -->", "d")


def test_the_command_line_prints_the_notes_and_the_range_of_each_number_over_seeds(tmp_path, capsys):
    path = tmp_path / "mine.md"
    commands = block("seed: personal", "set: population = 6", "run to: 4", "compare: seed 9")
    path.write_text(commands + "{error_total} {error_best at 0 of seed 9} {seed}\n<!-- Ask why. -->")
    assert main(["lesson", str(path)]) == 0
    assert "Note: Ask why." in capsys.readouterr().out
    assert main(["lesson", str(path), "--seeds", "3", "--threads", "1"]) == 0
    own, others = ([Run.start("what-where-weights", seed + n, {"population": 6}) for n in range(3)] for seed in (1, 9))
    for run in own:
        run.advance(4)
    rows = [line.split()[-3:] for line in capsys.readouterr().out.splitlines()[2:]]
    expected = sorted(run.stats["error_total"] for run in own), sorted(run.stats["error_best"] for run in others)
    assert [list(map(float, row)) for row in rows] == [pytest.approx(each, rel=0.006) for each in expected]
