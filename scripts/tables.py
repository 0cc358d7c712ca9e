#!/usr/bin/env python3
"""Rebuilds the tables of figures in the README and the docs from the files in results/.

A line such as `<!-- peers results/xeon-2-cores/peers.json -->` names a function below and its arguments. Its table
follows after a blank line.
"""

import argparse
import csv
import json
import re
import shlex
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
BACKENDS = {"cuda": "CUDA", "opencl": "OpenCL", "openmp": "OpenMP"}
Cells = Iterator[tuple[str, str, str]]  # row, column, text


def three_digits(value: float) -> str:
    return f"{value:#.3g}".rstrip(".") if value < 999.5 else f"{value:.0f}"


def duration(seconds: float) -> str:
    unit, size = next(unit for unit in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)) if seconds >= unit[1] or unit[0] == "µs")
    return f"{three_digits(seconds / size)} {unit}"


def name_and_shape(case: str) -> tuple[str, str]:
    """Of a label such as `srad 256x768x1366, packed, iterations 20`."""
    algorithm, shape, *options = re.split(r",? ", case, maxsplit=2)
    named = [option for option in "".join(options).split(", ") if option not in ("", "packed")]
    return ", ".join([algorithm, *named]), shape


def tuned_rows(path: str) -> list[dict[str, str]]:
    with (ROOT / path).open() as file:
        rows = [row for row in csv.DictReader(file) if row["variant"] == "tuned"]
    if any(row["status"] != "verified" for row in rows):
        sys.exit(f"{path} has a row that is not verified")
    return rows


def times(path: str, *wanted: str) -> Cells:
    """A frame's time and its roofline fraction. `wanted` is one shape, for a column each backend, or one backend."""
    for row in tuned_rows(path):
        name, shape = name_and_shape(row["case"])
        if set(wanted) <= {shape, row["backend"]}:
            seconds = float(row["compute_seconds"]) / int(row.get("batch", 1))
            column = BACKENDS[row["backend"]] if shape in wanted else shape.replace("x", "×")
            yield name, column, f"{duration(seconds)}, {float(row['roofline_fraction']):.2f}"


def peers(path: str, *shapes: str) -> Cells:
    """Our time, and the fastest peer's as a multiple of it. The file is from scripts/peers."""
    contests: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for row in json.loads((ROOT / path).read_text())["rows"]:
        if not shapes or row["shape"] in shapes:
            contests.setdefault((row["case"], row["shape"]), []).append(row)
    for (case, shape), (ours, *others) in contests.items():
        text = duration(ours["seconds"])
        if others:
            best = min(others, key=lambda row: row["seconds"])
            mark = "" if best["same_function"] else "†"
            text += f", {three_digits(best['seconds'] / ours['seconds'])}× {best['library']}{mark}"
        yield case, shape.removeprefix("1x").replace("x", "×"), text


def gains(*titled_paths: str) -> Cells:
    """How many times as fast the best shape is as the default. Each argument is TITLE=TUNING_FILE."""
    for title, path in (argument.split("=") for argument in titled_paths):
        for shape in json.loads((ROOT / path).read_text())["devices"][0]["shapes"]:
            gain = f"{shape['default_seconds'] / shape['seconds']:.2f}×" if shape["shape"] else "–"
            yield name_and_shape(shape["case"])[0], title, gain


def ratios(title: str, path: str, baseline_path: str) -> Cells:
    """How many times as long each case takes in one run as in the other."""
    baseline = {row["case"]: float(row["compute_seconds"]) for row in tuned_rows(baseline_path)}
    for row in tuned_rows(path):
        yield name_and_shape(row["case"])[0], title, f"{float(row['compute_seconds']) / baseline[row['case']]:.2f}×"


KINDS: dict[str, Callable[..., Cells]] = {"times": times, "peers": peers, "gains": gains, "ratios": ratios}
MARKED_TABLE = re.compile(rf"^<!-- ({'|'.join(KINDS)}) (.*) -->\n(?:\n(?:\|.*\n)+)?", re.MULTILINE)


def rebuilt(marked: re.Match[str]) -> str:
    kind, arguments = marked.groups()
    cells = {(row, column): text for row, column, text in KINDS[kind](*shlex.split(arguments))}
    if not cells:
        sys.exit(f"nothing matches '{kind} {arguments}'")
    rows, columns = (list(dict.fromkeys(names)) for names in zip(*cells, strict=True))
    lines = [["case", *columns], ["---"] * (1 + len(columns))]
    lines += [[row, *(cells.get((row, column), "not run") for column in columns)] for row in rows]
    return f"<!-- {kind} {arguments} -->\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, default=[ROOT / "README.md", *ROOT.glob("docs/*.md")])
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if a table is out of date")
    options = parser.parse_args()
    for page in options.pages:
        old = page.read_text()
        if (new := MARKED_TABLE.sub(rebuilt, old)) == old:
            continue
        if options.check:
            sys.exit(f"{page} has a table that its file does not give: run scripts/tables.py")
        page.write_text(new)


main()
