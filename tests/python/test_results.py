import copy
import csv
import itertools
import json
import os
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import amasia
import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]
FIRST_RELEASE = ROOT / "tests/data/schema1.json"
TIMES = ("compute_seconds", "end_to_end_seconds", "streamed_seconds")
PUBLISHED = sorted(ROOT.glob("results/[!l]*/**/results.json"))
MACHINES = [path.parent.name for path in PUBLISHED if path.parents[1] == ROOT / "results"]


@pytest.mark.parametrize("path", PUBLISHED, ids=lambda path: str(path.parent.relative_to(ROOT)))
def test_published_runs_are_verified_and_of_a_clean_commit(path: Path) -> None:
    rows = pd.DataFrame(amasia.read_results(path))
    assert rows.verified.all() and set(rows.launches) == {5} and not rows.machine_modified.any()


@pytest.mark.parametrize("pair", list(itertools.combinations(MACHINES, 2)), ids="+".join)
def test_any_two_published_machines_compare_in_every_case(pair: tuple[str, str]) -> None:
    files = [ROOT / "results" / machine / "results.json" for machine in pair]
    printed = subprocess.check_output([Path(os.environ["AMASIA_BINARIES"], "amasia"), "compare", *files], text=True)
    for case in {row["case"] for file in files for row in amasia.read_results(file)}:
        assert f"\n{case}\n  plain " in printed


def test_rows_match_the_suites_own_table(tmp_path: Path) -> None:
    program = Path(os.environ["AMASIA_BINARIES"], "amasia")
    options = ["--backends", "openmp", "--algorithms", "sobel,cells", "--sizes", "2x30x40", "--repeat", "3"]
    subprocess.run([program, "run", *options, "--out", tmp_path / "run"], check=True, capture_output=True)
    path = tmp_path / "run/results.json"
    with path.with_suffix(".csv").open() as file:
        table = list(csv.DictReader(file))
    assert len(table) == 4
    for row, line in zip(amasia.read_results(path), table, strict=True):
        assert not any(isinstance(value, dict | list) for value in row.values())
        assert (row["case"], row["backend"], row["status"]) == (line["case"], line["backend"], line["status"])
        for column in ("compute_seconds", "end_to_end_seconds", "pixels_per_second", "roofline_fraction"):
            assert row[column] == pytest.approx(float(line[column]), rel=1e-5)


def test_a_file_of_the_first_release_gets_the_later_fields() -> None:
    first = pd.DataFrame(amasia.read_results(FIRST_RELEASE)).iloc[0]
    assert (first.batch, first.layout, first.launches, first.parameter_aperture) == (1, "padded", 1, 3)
    assert first.compute_seconds == pytest.approx(0.0002005365)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_windows_saved_reads_the_same(tmp_path: Path, encoding: str) -> None:
    (tmp_path / "r.json").write_text(FIRST_RELEASE.read_text(), encoding, newline="\r\n")
    assert amasia.read_results(tmp_path / "r.json") == amasia.read_results(FIRST_RELEASE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "Expecting value"), ("[]", "list"), ('{"schema": 2}', "newer"), ('{"schema": 1}', "'results' is missing")],
)
def test_another_file_is_refused_with_the_cause(tmp_path: Path, text: str, cause: str) -> None:
    (tmp_path / "r.json").write_text(text)
    with pytest.raises(ValueError, match=f"r.json.*{cause}"):
        amasia.read_results(tmp_path / "r.json")


@pytest.mark.parametrize("schema", ["x" * 1_000_000, "x " * 500_000, [1] * 500_000], ids=["word", "words", "list"])
def test_an_error_quotes_little(tmp_path: Path, schema: Any) -> None:
    (tmp_path / "r.json").write_text(json.dumps({"schema": schema}))
    with pytest.raises(ValueError, match="its schema is") as refusal:
        amasia.read_results(tmp_path / "r.json")
    assert len(str(refusal.value)) < len(str(tmp_path)) + 300


def full_records() -> Iterator[dict[str, Any]]:
    """One for each kind of row, with every field that it can have."""
    record = json.loads((ROOT / "results/h200/streamed/results.json").read_text())
    row = record["results"][0] | {"rank": 1, "host": "node", "threads": 2, "threads_asked": 4, "waiting_threads": 0.5}
    row |= {"case": row["case"] + ", lambda 1", "options": "lambda 1", "timer_fault": "it stood still", "cache": "warm"}
    row |= {"flags": ["noisy", "throttled", "starved", "shared", "outlier", "host-timed", "unstaged"]}
    row |= {"compute_seconds": {"median": 2, "spread": 0.75, "launch_medians": [1, 3], "samples": [1, 1, 2, 4]}}
    row |= {"energy": {"source": "NVML", "joules_per_image": 2.5, "watts": 300.0, "message": ""}}
    row |= {"ceilings": {"memory": 10, "cache": 40, "float": 100}, "work": {"memory": 60, "cache": 60, "float": 100}}
    no_energy = {"source": "RAPL", "joules_per_image": None, "watts": None, "message": "not available: no RAPL"}
    for change in ({}, {"status": "unverified", "verified": False, "energy": no_energy}, {"status": "wrong"}):
        yield {name: record[name] for name in ("schema", "machine", "settings")} | {"results": [row | change]}


def sparse_records() -> Iterator[dict[str, Any]]:
    """Each field absent and each null, and then several at once."""
    choices = random.Random(1)
    for full in full_records():
        row = full["results"][0]
        nested = (*TIMES, "agreement", "energy", "link", "ceilings", "work")
        paths: list[tuple[Any, ...]] = [(name,) for name in full] + [("results", 0, name) for name in row]
        paths += [("results", 0, group, name) for group in nested for name in row[group]]
        several = [sorted(choices.sample(paths, 5), key=len, reverse=True) for _ in range(40)]
        for chosen in [[path] for path in paths] + several:
            for is_null in (False, True):
                record = copy.deepcopy(full)
                for *parents, name in chosen:
                    fields = record
                    for parent in parents:
                        fields = fields[parent]
                    fields[name] = None
                    if not is_null:
                        del fields[name]
                yield record


@pytest.mark.skipif("AMASIA_REWRITE_RECORDS" not in os.environ, reason="CTest names the program with the C++ reader")
def test_absent_fields_mean_what_they_do_to_the_command(tmp_path: Path) -> None:
    paths = []
    for number, record in enumerate(sparse_records()):
        paths.append(tmp_path / f"{number}.json")
        paths[-1].write_text(json.dumps(record))
    subprocess.run([os.environ["AMASIA_REWRITE_RECORDS"], *paths], check=True)

    filled_in = [path for path in paths if path.with_suffix(".full").exists()]
    assert 0 < len(filled_in) < len(paths)
    for path in set(paths) - set(filled_in):
        with pytest.raises(ValueError, match="not a result file"):
            amasia.read_results(path)
    for path in filled_in:
        (row,) = amasia.read_results(path)
        assert [row] == amasia.read_results(path.with_suffix(".full")), path.name
        # Python works these out itself, from either file.
        (entry,) = json.loads(path.with_suffix(".full").read_text())["results"]
        assert row["flags"].split() == entry["flags"]
        assert row["compute_spread"] == pytest.approx((entry["compute_seconds"] or {}).get("spread"))
        for name in row.keys() & entry.keys() - {"flags", *TIMES}:
            assert row[name] == pytest.approx(entry[name]), (path.name, name)
