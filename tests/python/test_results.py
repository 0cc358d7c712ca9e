import csv
from pathlib import Path

import amasia
import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]
FIRST_RELEASE = ROOT / "tests/data/schema1.json"


@pytest.mark.parametrize("path", sorted(ROOT.glob("results/[!l]*/**/results.json")), ids=lambda path: path.parent.name)
def test_rows_match_the_suites_own_table(path: Path) -> None:
    with path.with_suffix(".csv").open() as file:
        table = list(csv.DictReader(file))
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
