"""Students swap these files. A bad one is refused with a clear message, in little memory."""

import io
import json
import random
import tracemalloc
import zipfile
from functools import cache

import numpy as np
import pytest

from contract.cases import outcome
from evocore import InputError, Run, read_snapshot
from snapshot_edits import Parts, corrupt_bytes, corrupt_content, npy, npy_header, sample_run

MEMORY_CAP = 30 * 10**6
PRESETS = ("what-where-weights", "plasticity-ss")


@cache
def sample(preset="what-where-weights"):
    return sample_run(preset).snapshot().to_bytes()


def read_under_cap(data):
    """tracemalloc counts NumPy's allocations too, even those that the system has not backed with memory yet."""
    tracemalloc.start()
    try:
        return read_snapshot(data)
    finally:
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < MEMORY_CAP


def assert_refused(data, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read_under_cap(data)
    assert len(str(refusal.value)) < 400


def zip_of(name, data, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        archive.writestr(name, data)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "it is empty"),
        (lambda: b"%PDF-1.7", "not an evogui snapshot"),
        (lambda: zip_of("word/document.xml", "<xml/>"), "not an evogui snapshot"),
        (lambda: zip_of("run.json", '{"format": "other", "format_version": 1}'), "not an evogui snapshot"),
        (lambda: zip_of("run.json", "{"), "run.json is wrong"),
        (lambda: zip_of("run.json", "[" * 100_000), "run.json is wrong"),
        (lambda: zip_of("run.json", "[" + "[]," * 2_000_000 + "0]"), "too many items"),
        (lambda: zip_of("run.json", bytes(20 * 10**6)), "larger than the limit"),
        (lambda: zip_of("weights.npy", bytes(70 * 10**6)), "claims to unpack"),
        (lambda: zip_of("run.json", "{}", zipfile.ZIP_BZIP2), "other than deflate"),
    ],
)
def test_foreign_files(make, cause):
    assert_refused(make(), cause)


def test_a_file_cut_short_anywhere():
    data = sample()
    for length in (*range(2, len(data), 997), *range(len(data) - 30, len(data))):
        assert_refused(data[:length], "damaged or cut short")


@pytest.mark.parametrize(
    ("name", "edit", "cause"),
    [
        ("weights.npy", lambda array: array[:2], r"shape \(3, 774\)"),
        ("weights.npy", lambda array: array.astype(np.float64), "must be float32"),
        ("weights.npy", lambda array: array * np.float32("nan"), "NaN"),
        ("architecture.npy", lambda array: array + 3, "out of range"),
        ("architecture.npy", lambda array: array - 3, "out of range"),
        ("parent.npy", lambda array: array + 3, "out of range"),
        ("diverged.npy", lambda array: (array.view(np.uint8) + 2).view(bool), "out of range"),
        ("history/0.npy", lambda array: array[:-1], "history/0.npy must be"),
        ("history/0.npy", lambda array: array + np.inf, "NaN or infinity"),
        ("history/1-own.npy", lambda array: array + 1, "history disagrees"),
    ],
)
def test_arrays_that_no_run_could_have_made(name, edit, cause):
    parts = Parts(sample())
    parts.members[name] = edit(parts.members[name])
    parts.sign()
    assert_refused(parts.to_bytes(), cause)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (npy_header((10**6, 10**6)), "must be float32 of shape"),
        (npy_header((3, 774)), "damaged or cut short"),
        (npy_header((1,) * 1000), "weights.npy"),
        (npy(np.array([print], object)), "must be float32"),
        (npy(np.zeros((3, 774), np.float32)), "altered after it was saved"),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff", "damaged"),
    ],
    ids=["huge", "no data", "many axes", "pickle", "other values", "huge header"],
)
def test_array_headers_are_not_believed(data, cause):
    parts = Parts(sample())
    parts.members["weights.npy"] = data
    assert_refused(parts.to_bytes(), cause)


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        (("format_version",), 3, "newer version of evogui"),
        (("experiment",), "future", "needs the experiment 'future'"),
        (("experiment",), "plasticity", "unknown statistic"),
        (("seed",), -1, "seed is wrong"),
        (("branch",), "gone", "current branch is missing"),
        (("step",), 2, "not that of its current step"),
        (("first_settings", "population"), 20_000, r"shape \(20000,"),
        (("first_settings", "population"), 10**9, "population is wrong"),
        (("first_settings", "selected_fraction"), float("nan"), "is wrong"),
        (("first_settings", "future"), 1, "unknown setting"),
        (("branches", 1, "name"), "main", "names clash"),
        (("branches", 1, "shares"), [1, 2], "past of branch"),
        (("branches", 1, "shares"), [0, 7], "past of branch"),
        (("comparison", "branches"), ["gone"], "comparison does not fit"),
        (("comparison", "guests"), ["gone"], "not an evogui snapshot"),
        (("first_settings", "selection"), {"sha256": "0" * 64}, "txt is missing"),
        (("branches", 0, "last_step"), 4_000_000, "do not fit together"),
        (("branches", 0, "checkpoints", 0), [0, 99], "do not fit the stored"),
        (("branches", 0, "changes", 0), [9, "selected_fraction", 0.5], "do not fit together"),
        (("branches", 0, "changes", 0), [1, "selected_fraction", 7], "selected_fraction is wrong"),
        (("branches", 0, "changes", 0), [1, "population", 5000], "cannot change in mid-run"),
    ],
)
def test_a_manifest_that_contradicts_itself(place, value, cause):
    parts = Parts(sample())
    holder = parts.manifest
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = value
    assert_refused(parts.to_bytes(), cause)


def test_a_newer_format_is_named_whatever_else_has_changed():
    assert_refused(zip_of("run.json", json.dumps({"format": "evogui-snapshot", "format_version": 7})), "newer version")


@pytest.mark.parametrize("preset", PRESETS)
def test_damaged_bytes_are_refused_or_harmless(preset):
    intact, refused = outcome(sample_run(preset)), 0
    for seed in range(80):
        try:
            assert outcome(Run(read_under_cap(corrupt_bytes(sample(preset), random.Random(seed))))) == intact, seed
        except InputError:
            refused += 1
    assert refused > 40


@pytest.mark.parametrize("preset", PRESETS)
def test_inconsistent_content_is_refused_or_safe_to_run(preset):
    opened = 0
    for seed in range(80):
        try:
            run = Run(read_under_cap(corrupt_content(sample(preset), random.Random(seed))))
        except InputError:
            continue
        opened += 1
        run.advance(run.last_step - run.step + 2)
        assert Run(read_snapshot(run.snapshot().to_bytes())).digest == run.digest, seed
    assert 0 < opened < 40
