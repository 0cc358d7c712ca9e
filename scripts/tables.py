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
from typing import Any, NamedTuple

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


class Duel(NamedTuple):
    """A peer's route against our tuned variant, in one run."""

    case: str
    shape: str
    library: str
    ours: float
    theirs: float
    same_function: bool

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours

    @property
    def mark(self) -> str:
        return "" if self.same_function else "†"


def duels_of_script(rows: list[dict[str, Any]]) -> Iterator[Duel]:
    """Ours is among them, against itself, so that a case with no peer has a row."""
    ours = {(row["case"], row["shape"]): row["seconds"] for row in rows if row["library"] == "Amasia"}
    for row in rows:
        key = row["case"], row["shape"].removeprefix("1x")
        yield Duel(
            *key, row["library"], ours[row["case"], row["shape"]], row["seconds"], row.get("same_function", True)
        )


def duels_of_bench(rows: list[dict[str, Any]]) -> Iterator[Duel]:
    """A row's name is such as `downsample:8192x8192:type=f32/cuda/npp-blur/manual_time`."""
    by_name = {tuple(row["name"].split("/")[:3]): row for row in rows if "median_us" in row}
    for (label, backend, contender), row in by_name.items():
        if contender in ("plain", "tuned"):
            continue
        algorithm, shape, *options = label.split(":")
        case = algorithm + ("-f32" if "type=f32" in options else "-5" if algorithm == "median" else "")
        library = "NPP" if backend == "cuda" else f"OpenCV ({BACKENDS[backend]})"
        ours, theirs = (1e-6 * one["median_us"] for one in (by_name[label, backend, "tuned"], row))
        yield Duel(case, shape, library, ours, theirs, row["label"].startswith("verified"))


def duels_in(arguments: tuple[str, ...]) -> list[Duel]:
    """The arguments are files from scripts/peers or amasia_bench, and the shapes that are wanted, if not all."""
    shapes = [argument for argument in arguments if not argument.endswith(".json")]
    duels: list[Duel] = []
    for record in (json.loads((ROOT / path).read_text()) for path in arguments if path not in shapes):
        duels += duels_of_script(record["rows"]) if "rows" in record else duels_of_bench(record["benchmarks"])
    return [duel for duel in duels if duel.shape in shapes or not shapes]


def peers(*arguments: str) -> Cells:
    """Our time, and the fastest peer's as a multiple of it."""
    duels = duels_in(arguments)
    for own in (duel for duel in duels if duel.library == "Amasia"):
        text = duration(own.ours)
        if others := [duel for duel in duels if duel[:2] == own[:2] and duel.library != own.library]:
            best = min(others, key=lambda duel: duel.ratio)
            text += f", {three_digits(best.ratio)}× {best.library}{best.mark}"
        yield own.case, own.shape.replace("x", "×"), text


def libraries(*arguments: str) -> Cells:
    """Each peer's time as a multiple of ours, by its fastest route, at one shape."""
    duels = [duel for duel in duels_in(arguments) if duel.library != "Amasia"]
    for duel in duels:
        best = min((other for other in duels if other[:3] == duel[:3]), key=lambda other: other.ratio)
        yield duel.case, duel.library, f"{three_digits(best.ratio)}×{best.mark}"


def gains(*titled_paths: str) -> Cells:
    """How many times as fast the best shape is as the default. Each argument is TITLE=TUNING_FILE."""
    for title, path in (argument.split("=") for argument in titled_paths):
        for shape in json.loads((ROOT / path).read_text())["devices"][0]["shapes"]:
            gain = f"{shape['default_seconds'] / shape['seconds']:.2f}×" if shape["shape"] else "–"
            yield name_and_shape(shape["case"])[0], title, gain


def ratios(title: str, path: str, baseline_path: str) -> Cells:
    """How many times as long each case takes in one run as in the other."""
    baseline = {(row["case"], row["backend"]): float(row["compute_seconds"]) for row in tuned_rows(baseline_path)}
    for row in tuned_rows(path):
        ratio = float(row["compute_seconds"]) / baseline[row["case"], row["backend"]]
        yield name_and_shape(row["case"])[0], title, f"{ratio:.2f}×"


KINDS: dict[str, Callable[..., Cells]] = {kind.__name__: kind for kind in (times, peers, libraries, gains, ratios)}
MARKED_TABLE = re.compile(rf"^<!-- ({'|'.join(KINDS)}) (.*) -->\n(?:\n(?:\|.*\n)+)?", re.MULTILINE)


def rebuilt(marked: re.Match[str]) -> str:
    kind, arguments = marked.groups()
    cells = {(row, column): text for row, column, text in KINDS[kind](*shlex.split(arguments))}
    if not cells:
        sys.exit(f"nothing matches '{kind} {arguments}'")
    rows, columns = (list(dict.fromkeys(names)) for names in zip(*cells, strict=True))
    lines = [["case", *columns], ["---"] * (1 + len(columns))]
    lines += [[row, *(cells.get((row, column), "") for column in columns)] for row in rows]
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
