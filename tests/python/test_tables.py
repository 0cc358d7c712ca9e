import json
import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "scripts/tables.py"


def tables(*arguments: object) -> int:
    return subprocess.run([sys.executable, SCRIPT, *map(str, arguments)], check=False).returncode


def test_the_docs_tables_are_what_the_result_files_give() -> None:
    assert tables("--check") == 0


def test_a_stale_table_is_found_and_rebuilt_against_the_fastest_peer(tmp_path: Path) -> None:
    rows = [("Amasia", 0.002, True), ("Slow", 0.009, True), ("Quick", 0.003, False)]
    fields = [dict(zip(("library", "seconds", "same_function"), row, strict=True)) for row in rows]
    (tmp_path / "p.json").write_text(json.dumps({"rows": [{"case": "sobel", "shape": "1x4x5"} | f for f in fields]}))
    page = tmp_path / "page.md"
    marker = f"<!-- peers {tmp_path}/p.json -->\n\n"
    page.write_text(marker + "| old |\n\nText.\n")
    assert tables("--check", page) == 1
    assert tables(page) == 0
    assert page.read_text() == marker + "| case | 4×5 |\n| --- | --- |\n| sobel | 2.00 ms, 1.50× Quick† |\n\nText.\n"


def test_peers_from_two_runs_are_ranked_by_their_own_ratios(tmp_path: Path) -> None:
    rows = [{"library": "Amasia", "seconds": 0.002}, {"library": "Wheel", "seconds": 0.006, "same_function": True}]
    (tmp_path / "p.json").write_text(json.dumps({"rows": [{"case": "median-5", "shape": "1x4x5"} | r for r in rows]}))
    timed = [("tuned", 4000, "verified"), ("npp-a", 8000, "differs in 3 pixels"), ("npp-b", 9000, "verified")]
    benchmarks = [
        {"name": f"median:4x5/cuda/{name}/manual_time", "median_us": t, "label": is_} for name, t, is_ in timed
    ]
    (tmp_path / "b.json").write_text(json.dumps({"benchmarks": benchmarks}))
    page = tmp_path / "page.md"
    page.write_text(
        "".join(f"<!-- {kind} {tmp_path}/p.json {tmp_path}/b.json -->\n" for kind in ("peers", "libraries"))
    )
    assert tables(page) == 0
    assert "| median-5 | 2.00 ms, 2.00× NPP† |" in page.read_text()
    assert "| case | Wheel | NPP |\n| --- | --- | --- |\n| median-5 | 3.00× | 2.00×† |" in page.read_text()
