"""Result files, as rows for a table. A field that is absent or null means what it does to the `amasia` command."""

import json
import os
import statistics
import textwrap
from pathlib import Path
from typing import Any

Fields = dict[str, Any]

SCHEMA = 1
REQUIRED = ("algorithm", "backend", "variant", "device", "rows", "cols", "verified")
# With what a file that lacks the field means.
OPTIONAL = {
    "batch": 1,
    "layout": "padded",
    "input": "",
    "input_checksum": "",
    "kernel_path": "",
    "device_index": 0,
    "threads": 0,
    "threads_asked": 0,
    "rank": None,
    "host": "",
    "status": "verified",
    "message": "",
}
# The same, for what only a row with a time has.
MEASURED = {
    "cache": "",
    "timer": "",
    "timer_fault": "",
    "least_bytes": 0.0,
    "copy_bytes_per_second": 0.0,
    "scratch_bytes": 0,
    "waiting_threads": None,
    "link_seconds": None,
}
AGREEMENT = ("tolerance", "wrong_pixels", "first_wrong")
LINK = ("upload_bytes_per_second", "download_bytes_per_second", "latency_seconds")
FLAGS = ("noisy", "throttled", "starved", "shared", "outlier", "host-timed", "unstaged")


def present(fields: Fields) -> Fields:
    return {name: value for name, value in fields.items() if value is not None}


def taken(fields: Fields, required: tuple[str, ...] = (), optional: Fields | None = None) -> Fields:
    given = present(fields)
    row = {name: given[name] for name in required}
    return row | {name: given.get(name, usual) for name, usual in (optional or {}).items()}


def flattened(prefix: str, group: Fields) -> Fields:
    return {
        f"{prefix}_{name}": ",".join(map(str, value)) if isinstance(value, list) else value
        for name, value in group.items()
    }


def label_of(row: Fields, entry: Fields) -> str:
    frames = f"{row['batch']}x" if row["batch"] > 1 else ""
    size = f" {frames}{row['rows']}x{row['cols']}" if row["rows"] or row["cols"] else ""
    start = row["algorithm"] + size + ("" if row["layout"] == "padded" else f", {row['layout']}")
    # In a file of version 1.1 or earlier, only the label has the options as they were typed.
    options = entry.get("options", f"{entry.get('case', '')}, ".removeprefix(f"{start}, ").removesuffix(", "))
    return f"{start}, {options}" if options else str(start)


def spread_of(samples: list[float]) -> float:
    if len(samples) == 1:
        return 0.0
    lower, middle, upper = statistics.quantiles(samples, method="inclusive")
    return (upper - lower) / middle if middle else 0.0


def samples_of(measured: Fields, name: str) -> list[float]:
    return list(present(measured[name])["samples"]) if name in measured else []


def times_of(measured: Fields, row: Fields) -> Fields:
    compute, end_to_end = samples_of(measured, "compute_seconds"), samples_of(measured, "end_to_end_seconds")
    streamed = samples_of(measured, "streamed_seconds")
    if measured and not compute:
        raise ValueError("a row has no compute times, and no status that says why")
    seconds = statistics.median(compute) if compute else None
    copy = row["copy_bytes_per_second"]
    return {
        "compute_seconds": seconds,
        "compute_spread": spread_of(compute) if compute else None,
        "samples": len(compute),
        "launches": len(measured["compute_seconds"].get("launch_medians") or [seconds]) if compute else 0,
        "end_to_end_seconds": statistics.median(end_to_end) if end_to_end else None,
        "streamed_seconds": statistics.median(streamed) if streamed else None,
        "frames_per_second": row["batch"] / seconds if seconds else None,
        "pixels_per_second": row["batch"] * row["rows"] * row["cols"] / seconds if seconds else None,
        "roofline_fraction": row["least_bytes"] / seconds / copy if seconds and copy else None,
    }


def bound_of(measured: Fields, seconds: float | None) -> Fields:
    work, ceilings = present(measured.get("work", {})), present(measured.get("ceilings", {}))
    names = [name for name in sorted(ceilings) if seconds and ceilings[name] > 0 and name in work]
    fractions = {name: fraction for name in names if (fraction := work[name] / seconds / ceilings[name]) <= 1.25}
    nearest = max(fractions, key=fractions.__getitem__, default=None)
    row = flattened("ceiling", ceilings) | flattened("work", work) | {"bound": None, "bound_fraction": None}
    if nearest is None:
        return row
    return row | {"bound": nearest if fractions[nearest] > 0.3 else "unexplained", "bound_fraction": fractions[nearest]}


def flags_of(row: Fields, listed: list[str]) -> str:
    applies = {name: name in listed for name in FLAGS}
    applies["noisy"] = (row["compute_spread"] or 0) > 0.1
    applies["starved"] |= (row["waiting_threads"] or 0) > 0.25
    applies["host-timed"] = bool(row["timer_fault"])
    return " ".join(name for name in FLAGS if applies[name])


def energy_of(energy: Fields) -> Fields:
    figures = ("joules_per_image", "watts")
    words = taken(energy, ("source", "message"))
    return words | (dict.fromkeys(figures) if words["message"] else taken(energy, figures))


def measurements_of(measured: Fields, case: Fields) -> Fields:
    row = taken(measured, optional=MEASURED)
    if row["copy_bytes_per_second"] and "cache" not in measured:
        row["cache"] = "cold"  # the only kind before the field was added
    row |= times_of(measured, case | row)
    row |= bound_of(measured, row["compute_seconds"])
    row["flags"] = flags_of(row, measured.get("flags", []))
    row |= flattened("stage", measured.get("stages", {})) | flattened("telemetry", measured.get("telemetry", {}))
    if "energy" in measured:
        row |= flattened("energy", energy_of(measured["energy"]))
    if "link" in measured:
        row |= flattened("link", taken(measured["link"], LINK, {"both_ways_bytes_per_second": 0.0}))
    return row


def row_of(entry: Fields) -> Fields:
    row = taken(entry, REQUIRED, OPTIONAL)
    row["case"] = label_of(row, entry)
    row["threads_asked"] = max(row["threads"], row["threads_asked"])
    if row["status"] == "verified" and not row["verified"]:
        row["status"] = "unverified"
    row["verified"] = row["status"] == "verified"
    row |= measurements_of(entry if row["status"] in ("verified", "unverified") else {}, row)
    row |= flattened("parameter", entry["parameters"]) | flattened("device", entry.get("device_facts", {}))
    if "agreement" in entry:
        row |= flattened("agreement", taken(entry["agreement"], AGREEMENT, {"max_difference": None, "legs": 0}))
    return row


def read_results(path: str | os.PathLike[str]) -> list[dict[str, Any]]:
    """The rows of a result file of any release, as flat dicts for pandas.DataFrame.

    Times are medians in seconds, and None for a row that has none. Nested fields get a prefix, as in
    `parameter_aperture`, `stage_upload` and `machine_cpu`.

        rows = pandas.DataFrame(amasia.read_results("results.json"))
        rows.pivot_table("compute_seconds", "case", ["backend", "variant"])
    """
    contents = Path(path).read_bytes()
    try:
        record = present(json.loads(contents))
        if record["schema"] != SCHEMA:
            raise ValueError(f"its schema is {record['schema']}, which needs a newer amasia")
        entries = record["results"]
        run = {"label": record.get("settings", {}).get("label", "")} | flattened("machine", record["machine"])
        return [row_of(present(entry)) | run for entry in entries]
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else textwrap.shorten(str(error), 200)
        raise ValueError(f"'{path}' is not a result file that can be read: {cause}") from None
