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
