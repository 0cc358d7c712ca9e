#!/usr/bin/env python3
"""Rebuilds the figures in the README and the docs from the files in results/.

A line such as `<!-- times CUDA=h200:cuda -->` names a function below and its arguments. Its table or block follows
after a blank line.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).parents[1]
Row = dict[str, Any]
Cells = Iterator[tuple[str, str, str]]  # row, column, text


def three_digits(value: float) -> str:
    return f"{value:#.3g}".rstrip(".") if value < 999.5 else f"{value:.0f}"


def duration(seconds: float) -> str:
    unit, size = next(unit for unit in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)) if seconds >= unit[1] or unit[0] == "µs")
    return f"{three_digits(seconds / size)} {unit}"


class Duel(NamedTuple):
    ours: Row
    theirs: Row

    @property
    def ratio(self) -> float:
        return float(self.theirs["seconds"] / self.ours["seconds"])

    @property
    def peer(self) -> str:
        return str(self.theirs["library"]) + ("" if self.theirs["same_function"] else "†")


class Source(NamedTuple):
    """One backend of one run. It is written TITLE=FOLDER:BACKEND, with :TIME for another time than `compute`."""

    title: str
    folder: Path
    backend: str
    time: str = "compute"

    def rows(self, path: Path, field: str) -> list[Row]:
        rows = [row for row in json.loads(path.read_text())[field] if row["backend"] == self.backend]
        if any(row.get("status", "verified") != "verified" for row in rows):
            sys.exit(f"{path} has a row that is not verified")
        return rows

    def duels(self, is_job: bool) -> dict[str, Duel]:
        """For each case, the peer's route that comes nearest to our time in the same file."""
        nearest: dict[str, Duel] = {}
        for path in sorted(self.folder.glob("peers/*.json")):
            rows = self.rows(path, "rows") if path.stem.endswith("-job") == is_job else []
            ours = {row["case"]: row for row in rows if row["library"] == "Amasia"}
            for duel in (Duel(ours[row["case"]], row) for row in rows if row["library"] != "Amasia"):
                case = duel.ours["case"]
                nearest[case] = min(nearest.get(case, duel), duel, key=lambda one: one.ratio)
        return nearest


def time_of(row: Row, name: str) -> str:
    time = row[f"{name}_seconds"]
    if name == "link":  # which is worked out, and has no samples
        return duration(time)
    is_in_doubt = time["spread"] > 0.1 or set(row["flags"]) - {"noisy"}
    return ("~" if is_in_doubt else "") + duration(time["median"])


def times(*sources: Source) -> Cells:
    for source in sources:
        for row in source.rows(source.folder / "results.json", "results"):
            if row["variant"] == "tuned":
                yield row["case"], source.title, time_of(row, source.time)


def peers(*sources: Source) -> Cells:
    """Our time, and the fastest peer's as a multiple of it."""
    for source in sources:
        for case, duel in source.duels(is_job=False).items():
            yield case, source.title, f"{duration(duel.ours['seconds'])}, {three_digits(duel.ratio)}× {duel.peer}"


def job(*sources: Source) -> Cells:
    for source in sources:
        for duel in source.duels(is_job=True).values():
            yield source.title, "Amasia", duration(duel.ours["seconds"])
            yield source.title, "peer", f"{duration(duel.theirs['seconds'])}, {duel.peer}"
            yield source.title, "ratio", f"{three_digits(duel.ratio)}×"


def table(kind: Callable[..., Cells], options: argparse.Namespace, *arguments: str) -> str:
    parts = [re.split("[=:]", argument) for argument in arguments]
    sources = [Source(title, options.results / folder, *rest) for title, folder, *rest in parts]
    cells = {(row, column): text for row, column, text in kind(*sources)}
    if not cells:
        sys.exit(f"nothing matches '{shlex.join(arguments)}'")
    rows, columns = (list(dict.fromkeys(names)) for names in zip(*cells, strict=True))
    lines = [["", *columns], ["---"] * (1 + len(columns))]
    lines += [[row, *(cells.get((row, column), "") for column in columns)] for row in rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def excerpt(text: str, pattern: str) -> str:
    found = [match[0] for match in re.finditer(pattern, text, re.MULTILINE)]
    if not found:
        sys.exit(f"nothing matches '{pattern}'")
    return "```\n" + "\n...\n".join(found) + "\n```\n"


def summary(options: argparse.Namespace, folder: str, pattern: str) -> str:
    return excerpt((options.results / folder / "summary.txt").read_text(), pattern)


def compared(options: argparse.Namespace, pattern: str, *arguments: str) -> str:
    command = [options.bin.resolve() / "amasia", "compare", *arguments]
    return excerpt(subprocess.check_output(command, cwd=options.results, text=True), pattern)


KINDS: dict[str, Callable[..., str]] = {kind.__name__: partial(table, kind) for kind in (times, peers, job)}
KINDS |= {"summary": summary, "compared": compared}
MARKED = re.compile(rf"^(<!-- ({'|'.join(KINDS)}) (.*) -->\n)(?:\n(?:(?:\|.*\n)+|```\n(?:.*\n)*?```\n))?", re.MULTILINE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, default=[ROOT / "README.md", *ROOT.glob("docs/*.md")])
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if a figure is out of date")
    parser.add_argument("--results", type=Path, default=ROOT / "results", help="the machines' folders (results)")
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin", help="the binaries' folder (build/bin)")
    options = parser.parse_args()
    for page in options.pages:
        old = page.read_text()
        new = MARKED.sub(lambda marked: f"{marked[1]}\n{KINDS[marked[2]](options, *shlex.split(marked[3]))}", old)
        if new == old:
            continue
        if options.check:
            sys.exit(f"{page} has a figure that its file does not give: run scripts/tables.py")
        page.write_text(new)


main()
