#!/usr/bin/env python3
"""Runs clang-tidy on the named C++ files, with the compile commands of build/. For scripts/lint.sh.

Files that the build joins are linted together, so that their headers are parsed once. Their texts are pasted into one
file, since some checks look at nothing that is included. Files of optional parts that were not built are left out.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# readability-duplicate-include starts afresh at a macro.
BETWEEN_FILES = "#undef AMASIA_NEXT_FILE\n"


@dataclass
class Unit:
    sources: list[Path]
    flags: list[str]


def sources_in(file: Path) -> list[Path]:
    """See amasia_join() in cmake/Targets.cmake."""
    if file.parent.name != "joined":
        return [file]
    return [ROOT / name for name in re.findall(r'"(.+)"', file.read_text())]


def flags_of(command: str) -> list[str]:
    words = shlex.split(command)
    # One vector target shows the tuned code as well as four do.
    return [*words[1 : words.index("-o")], "-w", "-DHWY_COMPILE_ONLY_STATIC"]


def units_with(wanted: set[Path]) -> list[Unit]:
    """The largest first, so that the cores finish together."""
    units = []
    for entry in json.loads((ROOT / "build/compile_commands.json").read_text()):
        if sources := [source for source in sources_in(Path(entry["file"]).resolve()) if source in wanted]:
            units.append(Unit(sources, flags_of(entry["command"])))
    return sorted(units, key=lambda unit: -sum(source.stat().st_size for source in unit.sources))


def is_clean(unit: Unit) -> bool:
    texts = {source: source.read_text() + BETWEEN_FILES for source in unit.sources}
    places = [f"{source}:{line + 1}" for source, text in texts.items() for line in range(text.count("\n"))]
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as pasted:
        print(*texts.values(), sep="", end="", file=pasted, flush=True)
        command = ["clang-tidy-22", "--quiet", f"--config-file={ROOT}/.clang-tidy", pasted.name, "--", *unit.flags]
        done = subprocess.run(command, check=False, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    print(re.sub(re.escape(pasted.name) + r":(\d+)", lambda found: places[int(found[1]) - 1], done.stdout), end="")
    return done.returncode == 0


def main() -> int:
    units = units_with({Path(name).resolve() for name in sys.argv[1:]})
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(is_clean, units))) else 1


if __name__ == "__main__":
    sys.exit(main())
