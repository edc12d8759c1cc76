"""Gathering a class's hand-ins, replaying them, and tabulating them."""

import csv
import io
import unicodedata
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from openpyxl import load_workbook

from contract.cases import small_run
from evocore import Answer, Cancelled, Crew, InputError, Run, collect
from evocore.runs.history import History
from evocore.studies.collecting import gathering, hand_ins
from evocore.studies.collecting.places import Bundle
from fuzz_snapshots import fuzz_classes
from generated_class import generated_run, zipped
from snapshot_edits import Parts, sample_run

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture(scope="module")
def files():
    return [generated_run(number, population=4).snapshot().to_bytes() for number in range(1, 6)]


def inner(members):
    return zipped(io.BytesIO(), members).getvalue()


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def checks(results):
    return {"/".join(each.place.parts[1:]): each.check.outcome for each in results.hand_ins}


def check_of(tmp_path, data, **options):
    (tmp_path / "a.evo").write_bytes(data)
    return collect(tmp_path / "a.evo", verify=True, **options).hand_ins[0].check


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_course_systems_zip_is_read_as_it_comes_and_every_run_opens_again(tmp_path, files):
    decomposed = unicodedata.normalize("NFD", "Généré 名")
    members = [
        ("A_101_assignsubmission_file_/", b""),
        ("A_101_assignsubmission_file_/lab.evo", files[0]),
        ("A_101_assignsubmission_file_/lab.evo", files[1]),
        ("B_102_assignsubmission_file\\lab.EVO", files[2]),
        ("__MACOSX/A_101_assignsubmission_file_/._lab.evo", b"\0\5\x16\7"),
        ("Lab_c_attempt_2027-01-02-10-00-00.txt", b"Name: C"),
        ("d_LATE_1_2_work.zip", inner([("x" * len(decomposed.encode()) + "/lab", files[3]), (".DS_Store", b"")])),
        ("../../e.evo.zip", files[4]),
        ("essay.docx", inner([("word/document.xml", b"")])),
    ]
    # As macOS does it: UTF-8, decomposed, without the flag that says so.
    members[6] = members[6][0], members[6][1].replace(b"x" * len(decomposed.encode()), decomposed.encode())
    results = collect(zipped(tmp_path / "course.zip", members))
    assert {each.place.parts[1:] for each in results.hand_ins} == {
        ("A_101_assignsubmission_file_", "lab.evo"),
        ("B_102_assignsubmission_file", "lab.EVO"),
        ("d_LATE_1_2_work.zip", "Généré 名", "lab"),
        ("e.evo.zip",),
    }
    assert sorted(each.snapshot().to_bytes() for each in results.hand_ins) == sorted(files)
    assert [place.ending for place in results.other_files] == [".txt", ".docx"]
    assert list(tmp_path.iterdir()) == [tmp_path / "course.zip"]


def test_bad_files_are_listed_and_spoil_nothing(tmp_path, files):
    newer, foreign = Parts(files[0]), Parts(files[0])
    newer.manifest["format_version"], foreign.manifest["experiment"] = 99, "ants"
    deep = files[0]
    for name in ("a.evo", *["a.zip"] * 5):
        deep = inner([(name, deep)])
    locked = bytearray(inner([("a.evo", files[0])]))
    locked[locked.rindex(b"PK\1\2") + 8] |= 1
    middle = len(files[0]) // 2
    bad = {
        "empty.evo": (b"", "empty"),
        "cut.evo": (files[0][:middle], "cut short"),
        "scratched.evo": (files[0][:middle] + b"scratch!" + files[0][middle + 8 :], "damaged"),
        "text.evo": (b"hello", "not an evogui snapshot"),
        "newer.evo": (newer.to_bytes(), "newer version"),
        "foreign.evo": (foreign.to_bytes(), "'ants'"),
        "cut.zip": (inner([("a.evo", files[0])])[:-30], "zip is damaged"),
        "deep.zip": (deep, "within 4 others"),
        "locked.zip": (bytes(locked), "password"),
        "bzip.zip": (zipped(io.BytesIO(), [("a.evo", files[0])], zipfile.ZIP_BZIP2).getvalue(), "method"),
        "work.7z": (b"7z", "Unpack it"),
    }
    for name, (data, _) in (bad | {"good.evo": (files[0], "")}).items():
        (tmp_path / name).write_bytes(data)
    results = collect([tmp_path, tmp_path / "good.evo"], verify=True)
    details = {each.place.parts[1]: each.check.detail for each in results.hand_ins}
    assert all(cause in details[name] for name, (_, cause) in bad.items()), details
    assert results.summary() == "12 hand-ins: 1 replays exactly, 11 unreadable."


def test_what_would_take_too_much_is_listed_at_once(tmp_path, files, monkeypatch):
    for module in (gathering, hand_ins):
        monkeypatch.setattr(module, "MAX_HAND_IN_BYTES", 2 * len(files[0]))
    small_run("what-where-weights", population=40).save(tmp_path / "large.evo")
    zipped(tmp_path / "a.zip", [("bomb.zip", bytes(30 * 10**6)), ("good.evo", files[0]), ("film.mp4", bytes(10**6))])
    expected = {"large.evo": "too costly", "a.zip/bomb.zip": "too costly", "a.zip/good.evo": "not checked"}
    assert checks(collect(tmp_path)) == expected
    assert check_of(tmp_path, files[0], most_seconds=0).outcome == "too costly"


def test_nothing_to_collect_is_an_error(tmp_path):
    for source, cause in ((tmp_path, "no snapshot"), (tmp_path / "gone", "no such file")):
        with pytest.raises(InputError, match=cause):
            collect(source)


def test_honest_files_repeat_whatever_their_branches_and_format(tmp_path):
    for preset in ("what-where-weights", "plasticity-ss"):
        run = sample_run(preset)
        run.seek(0)
        run.change(selected_fraction=0.5)
        run.advance(2)
        run.save(tmp_path / f"{preset}.evo")
    results = collect(
        [tmp_path, *FIXTURES.glob("format-?-[pw]*.evo"), FIXTURES / "format-1-branched-weights.evo"], True
    )
    assert {each.check for each in results.hand_ins} == {hand_ins.Verification(hand_ins.Outcome.REPEATS)}


def _other_seed(parts):
    parts.manifest["seed"] += 1


def _better_outcome(parts):
    parts.manifest["stats"]["error_total"] = 1.0
    parts.members["history/1-own.npy"][1, parts.manifest["columns"].index("error_total")] = 1.0


def _prettier_curve_in_another_branch(parts):
    parts.members["history/0.npy"][4, 0] *= 0.999


def _other_population(parts):
    parts.members["weights.npy"][0, 0] += 1
    parts.sign()


def _change_left_out_of_the_common_past(parts):
    del parts.manifest["branches"][1]["changes"][0]


@pytest.mark.parametrize(
    ("edit", "fact"),
    [
        (_other_seed, "step 0 of branch “main”"),
        (_better_outcome, "step 5 of branch “=drift <b>é</b>”, error_total is 1 in the file"),
        (_prettier_curve_in_another_branch, "step 4 of branch “main”"),
        (_other_population, "another population"),
        (_change_left_out_of_the_common_past, "step 3 of branch “=drift"),
    ],
)
def test_a_replay_says_where_a_file_first_differs(tmp_path, edit, fact):
    parts = Parts(sample_run().snapshot().to_bytes())
    edit(parts)
    check = check_of(tmp_path, parts.to_bytes())
    assert (check.outcome, fact in check.detail) == ("differs", True), check


def test_a_file_from_other_arithmetic_is_not_called_different(tmp_path):
    parts = Parts(sample_run().snapshot().to_bytes())
    parts.manifest["arithmetic_version"] += 1
    assert check_of(tmp_path, parts.to_bytes()).outcome == "repeats"
    _other_seed(parts)
    assert check_of(tmp_path, parts.to_bytes()).outcome == "not replayable"


def test_a_long_invented_history_is_given_up_at_once(tmp_path):
    run = small_run("what-where-learning")
    branch = run.snapshot().present
    long = replace(branch, history=History.of(branch.history.rows.repeat(100_001, 0)), step=100_000)
    long = replace(long, checkpoints={0: branch.state, 100_000: type(branch.state)(branch.state)})
    data = run.snapshot().with_branch(long).to_bytes()
    assert check_of(tmp_path, data).outcome == "too costly"
    assert "step 1 of" in check_of(tmp_path, data, most_seconds=10**9).detail


def test_collecting_can_be_cancelled(tmp_path, files):
    path, crew, seen = zipped(tmp_path / "a.zip", [(f"{n}.evo", data) for n, data in enumerate(files)]), Crew(1), []
    with pytest.raises(Cancelled):
        collect(path, True, crew, lambda done, total: (seen.append((done, total)), done == 2 and crew.cancel()))
    assert seen == [(0, 5), (1, 5), (2, 5)]


def test_the_tables_hold_mixed_experiments_and_keep_text_as_text(tmp_path, files):
    odd = sample_run("plasticity-g1")
    odd.title, odd.answers = "<r>R&D</r>", [*odd.answers, Answer("Generated lab", "10", "Reworded?", "@x")]
    folder = tmp_path / "in"
    (folder / "late").mkdir(parents=True)
    odd.save(folder / "odd.evo")
    for name, data in {"late/a.evo": files[0], "b.evo": files[0], "c.evo": files[1], "=d.evo": b""}.items():
        (folder / name).write_bytes(data)
    collect(folder, verify=True).write(tmp_path / "out")
    broken, first, copy, other, mixed = table(tmp_path / "out" / "results.csv")
    assert list(first)[:9] == ["file", "author", "title", "preset", "seed", "step", "digest", "verified", "same_as"]
    assert (broken["file"], broken["verified"], broken["check"], broken["seed"]) == (
        "'=d.evo",
        "false",
        "unreadable",
        "",
    )
    assert [each["same_as"] for each in (first, copy, other)] == ["", "a.evo", ""]
    assert [each["identical"] for each in (first, copy, other)] == ["2", "2", ""]
    assert (copy["same_as_folder"], copy["verified"], copy["weight_mutation_rate"]) == ("in/late", "true", "0.01")
    run = Run.load(folder / "c.evo")
    assert (other["digest"], other["author"], int(other["seed"])) == (run.digest, run.author, run.seed)
    assert {name: float(other[name]) for name in run.stats} == run.stats
    assert (mixed["error_what"], float(mixed["error_mean"])) == ("", odd.stats["error_mean"])
    assert (mixed["author"], mixed["step"], mixed["changed"]) == (f"'{odd.author}", "5", "selected_fraction selection")
    cells = list(load_workbook(tmp_path / "out" / "results.xlsx").active.rows)[-1]
    assert [(cell.data_type, cell.value) for cell in cells[1:3]] == [("s", odd.author), ("s", odd.title)]
    answers = table(tmp_path / "out" / "answers.csv")
    assert [each["key"] for each in answers] == [*"222333", *["10"] * 4, "2", "10"]
    assert answers[-1]["answer"] == "'=1+1\nand <b>so</b> on"
    (summed,) = table(tmp_path / "out" / "measurements.csv")
    errors = sorted(round(float(each["error_total"]), 1) for each in (first, copy, other))
    assert [float(summed[name]) for name in ("count", "lowest", "median", "highest")] == [3, *errors]
    counted = [(each["prediction"], each["right"], each["count"]) for each in table(tmp_path / "out/predictions.csv")]
    assert counted == [("The rate in between", "true", "3"), ("'+1%", "false", "1")]


def test_a_zip_is_closed_even_while_something_still_holds_it(tmp_path, files, monkeypatch):
    held, unpacked = [], Bundle.unpacked
    monkeypatch.setattr(Bundle, "unpacked", lambda self, place: held.append(self) or unpacked(self, place))
    collect(zipped(tmp_path / "class.zip", [("a.evo", files[0])]))
    assert [bundle.close.alive for bundle in held] == [False]


def test_no_damage_escapes_the_fuzzer():
    tally = fuzz_classes(1)
    assert tally.total()
    assert not tally["failed"]
