import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

SCRIPT = Path(__file__).parents[2] / "scripts/tables.py"


def tables(*arguments: object) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, SCRIPT, "--bin", os.environ["AMASIA_BINARIES"], *map(str, arguments)]
    return subprocess.run(command, check=False, capture_output=True, text=True)


def rebuilt(folder: Path, marker: str, files: dict[str, Any]) -> str:
    """What takes the place of a stale table, or the refusal."""
    for name, record in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(record))
    page = folder / "page.md"
    page.write_text(f"<!-- {marker} -->\n\n| old |\n\nText.\n")
    assert tables("--results", folder, "--check", page).returncode == 1
    if refusal := tables("--results", folder, page).stderr:
        return refusal
    assert tables("--results", folder, "--check", page).returncode == 0
    return page.read_text().removeprefix(f"<!-- {marker} -->\n\n").removesuffix("\nText.\n")


def timed(*rows: tuple[str, str, float]) -> dict[str, Any]:
    names = ("backend", "library", "seconds")
    return {"rows": [dict(zip(names, row, strict=True), case="a", same_function=row[1] != "Odd") for row in rows]}


def result(case: str, seconds: float, spread: float = 0, **others: Any) -> dict[str, Any]:
    row = {"case": case, "backend": "cuda", "variant": "tuned", "status": "verified", "flags": []}
    return row | {"compute_seconds": {"median": seconds, "spread": spread}} | others


def test_the_docs_figures_are_what_the_result_files_give() -> None:
    done = tables("--check")
    assert done.returncode == 0, done.stderr


def test_a_peer_is_set_against_our_time_on_its_own_backend_and_in_its_own_file(tmp_path: Path) -> None:
    files = {
        "m/peers/one.json": timed(("cuda", "Amasia", 0.002), ("cuda", "Wheel", 0.006)),
        "m/peers/two.json": timed(
            ("cuda", "Amasia", 0.004), ("cuda", "Odd", 0.008), ("opencl", "Amasia", 0.005), ("opencl", "CV", 0.007)
        ),
        "m/peers/gpu-job.json": timed(("cuda", "Amasia", 1), ("cuda", "Whole", 1.5)),
    }
    assert rebuilt(tmp_path, "peers X=m:cuda Y=m:opencl", files) == (
        "|  | X | Y |\n| --- | --- | --- |\n| a | 4.00 ms, 2.00× Odd† | 5.00 ms, 1.40× CV |\n"
    )
    assert rebuilt(tmp_path, "job X=m:cuda", files).endswith("| X | 1.00 s | 1.50 s, Whole | 1.50× |\n")


def test_times_in_doubt_are_marked(tmp_path: Path) -> None:
    rows = [result("a", 2e-6), result("a", 9, variant="plain"), result("b", 3, 0.2), result("c", 4, flags=["starved"])]
    files = {"m/results.json": {"results": rows}}
    assert rebuilt(tmp_path, "times X=m:cuda", files).endswith("| a | 2.00 µs |\n| b | ~3.00 s |\n| c | ~4.00 s |\n")


def test_a_wrong_row_and_an_empty_table_are_refused(tmp_path: Path) -> None:
    files = {"m/results.json": {"results": [result("a", 1, status="wrong")]}}
    assert "not verified" in rebuilt(tmp_path, "times X=m:cuda", files)
    assert "nothing matches" in rebuilt(tmp_path, "times X=m:opencl", files)
