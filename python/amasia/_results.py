"""Result files, as rows for a table."""

import json
import os
import statistics
from pathlib import Path
from typing import Any

SCHEMA = 1
REQUIRED = ("algorithm", "backend", "variant", "device", "rows", "cols", "verified")
# With what a file that lacks the field means.
OPTIONAL = {
    "case": "",
    "batch": 1,
    "layout": "padded",
    "input": "",
    "input_checksum": "",
    "kernel_path": "",
    "device_index": 0,
    "threads": 0,
    "rank": None,
    "host": "",
    "message": "",
    "cache": "",
    "timer": "",
    "least_bytes": None,
    "copy_bytes_per_second": None,
    "scratch_bytes": None,
}
GROUPS = {
    "parameters": "parameter",
    "stages": "stage",
    "agreement": "agreement",
    "device_facts": "device",
    "telemetry": "telemetry",
    "energy": "energy",
    "link": "link",
}


def flattened(prefix: str, group: dict[str, Any] | None) -> dict[str, Any]:
    return {
        f"{prefix}_{name}": ",".join(map(str, value)) if isinstance(value, list) else value
        for name, value in (group or {}).items()
    }


def times_of(entry: dict[str, Any]) -> dict[str, Any]:
    compute = entry.get("compute_seconds") or {"samples": []}
    end_to_end = entry.get("end_to_end_seconds") or {"samples": []}
    seconds = statistics.median(compute["samples"]) if compute["samples"] else None
    frames = entry.get("batch", 1)
    copy = entry.get("copy_bytes_per_second")
    return {
        "compute_seconds": seconds,
        "compute_spread": compute.get("spread"),
        "samples": len(compute["samples"]),
        "launches": 0 if seconds is None else len(compute.get("launch_medians") or [seconds]),
        "end_to_end_seconds": statistics.median(end_to_end["samples"]) if end_to_end["samples"] else None,
        "frames_per_second": frames / seconds if seconds else None,
        "pixels_per_second": frames * entry["rows"] * entry["cols"] / seconds if seconds else None,
        "roofline_fraction": entry.get("least_bytes", 0) / seconds / copy if seconds and copy else None,
    }


def row_of(entry: dict[str, Any], record: dict[str, Any]) -> dict[str, Any]:
    row = {name: entry[name] for name in REQUIRED} | {name: entry.get(name, usual) for name, usual in OPTIONAL.items()}
    row["status"] = entry.get("status", "verified" if entry["verified"] else "unverified")
    row["flags"] = " ".join(entry.get("flags", []))
    row["label"] = record.get("settings", {}).get("label", "")
    row |= times_of(entry)
    for field, prefix in GROUPS.items():
        row |= flattened(prefix, entry.get(field))
    return row | flattened("machine", record["machine"])


def read_results(path: str | os.PathLike[str]) -> list[dict[str, Any]]:
    """The rows of a result file of any release, as flat dicts for pandas.DataFrame.

    Times are medians in seconds, and None for a row that has none. Nested fields get a prefix, as in
    `parameter_aperture`, `stage_upload` and `machine_cpu`.

        rows = pandas.DataFrame(amasia.read_results("results.json"))
        rows.pivot_table("compute_seconds", "case", ["backend", "variant"])
    """
    contents = Path(path).read_bytes()
    try:
        record = json.loads(contents)
        if record["schema"] != SCHEMA:
            raise ValueError(f"its schema is {record['schema']}, which needs a newer amasia")
        return [row_of(entry, record) for entry in record["results"]]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise ValueError(f"'{path}' is not a result file that can be read: {cause}") from error
