"""Times Amasia beside its peers, on the same arrays and with one timer.

On the CPU the peers are OpenCV, Halide and SciPy. On a GPU they are CV-CUDA, cuCIM and torch.compile.
"""

import argparse
import datetime
import importlib
import json
import os
import statistics
import time
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from contest import CASES, USUAL_CASES, Case, Route
from inputs import input_of
from timers import CudaTimer, HostTimer

PEERS = {"cpu": ["opencv", "halide", "scipy"], "cuda": ["cvcuda", "cucim", "torch"]}
SHAPES = ["1x8192x8192", "256x1080x1920", "256x768x1366", "1024x512x512", "1024x502x458"]
FEWEST_ROUNDS, MOST_ROUNDS = 5, 41


def compare_areas(ours: Any, theirs: list[Any]) -> dict[str, Any]:
    """Peers may number the same objects in another order."""
    a, b = (
        np.sort(ours["area"]),
        np.sort(np.concatenate([area.get() if hasattr(area, "get") else area for area in theirs])),
    )
    differing = float(np.mean(a != b)) if len(a) == len(b) else abs(len(a) - len(b)) / max(len(a), len(b))
    return {
        "same_function": differing == 0,
        "share_differing": differing,
        "max_difference": float(abs(a.sum() - b.sum())),
    }


def compare(case: Case, ours: Any, theirs: Any) -> dict[str, Any]:
    """On the first frame and the last."""
    if case.gives_table:
        return compare_areas(ours, theirs)
    a, b = (
        np.stack([np.asarray(array[i].cpu() if hasattr(array, "cpu") else array[i]) for i in (0, -1)])
        for array in (ours, theirs)
    )
    difference = np.abs(a.astype(np.float32) - b)
    differing = float(np.mean(~(difference <= case.tolerance)))
    return {"same_function": differing == 0, "share_differing": differing, "max_difference": float(difference.max())}


def is_usual(case: Case) -> bool:
    """What a peer takes, unless it has a takes() of its own."""
    return case.dtype != "uint16" and (
        case.function != "median" or (case.dtype == "uint8" and case.keywords["aperture"] <= 7)
    )


def our_route(case: Case, frames: Any, threads: int, is_from_host: bool) -> Route:
    import amasia

    if is_from_host:
        return Route("tuned", partial(getattr(amasia, case.function), frames, **case.keywords, device="cuda"))
    if case.function == "measure":
        labels = amasia.label(frames, threads=threads)
        return Route(
            "tuned",
            lambda: amasia.measure(
                amasia.label(frames, **case.keywords, threads=threads, out=labels), frames, threads=threads
            ),
        )
    call = partial(getattr(amasia, case.function), frames, **case.keywords, threads=threads)
    return Route("tuned", call if case.gives_table else partial(call, out=call()))


def time_case(
    case: Case, frames: Any, peers: list[Any], timer: Any, options: argparse.Namespace
) -> list[dict[str, Any]]:
    import amasia

    threads = options.threads
    routes = [our_route(case, frames, threads, options.from_host)]
    out = routes[0].run()
    rows: list[dict[str, Any]] = [{"library": "Amasia", "version": amasia.__version__, "route": "tuned"}]
    for peer in filter(lambda peer: getattr(peer, "takes", is_usual)(case), peers):
        for route in peer.routes(case, frames, out, threads):
            routes.append(route)
            rows.append(
                {"library": peer.NAME, "version": peer.VERSION, "route": route.name} | compare(case, out, route.run())
            )

    # The routes take turns, so that a slow spell of the machine falls on them all.
    rounds: list[list[float]] = []
    deadline = time.monotonic() + options.budget
    while len(rounds) < FEWEST_ROUNDS or (len(rounds) < MOST_ROUNDS and time.monotonic() < deadline):
        rounds.append([timer(route.run) for route in routes])
    for row, samples in zip(rows, zip(*rounds, strict=True), strict=True):
        row |= {"seconds": statistics.median(samples), "samples": samples}
    return rows


def show(title: str, rows: list[dict[str, Any]]) -> None:
    ours, *others = rows
    print(f"{title}: Amasia {1e3 * ours['seconds']:.4g} ms", flush=True)
    for row in others:
        differs = f"{row['share_differing']:.3%} differ, by up to {row['max_difference']:.4g}"
        route = f"{row['library']}, {row['route']}"
        verdict = "the same function" if row["same_function"] else differs
        print(
            f"  {route:<44}{1e3 * row['seconds']:9.4g} ms {row['seconds'] / ours['seconds']:6.2f}x  {verdict}",
            flush=True,
        )


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python scripts/peers", description=__doc__)
    parser.add_argument("input", type=Path, help="an 8-bit grey image, which is repeated to each shape")
    parser.add_argument("--device", choices=PEERS, default="cpu")
    parser.add_argument("--peers", nargs="+", choices=[*PEERS["cpu"], *PEERS["cuda"]], help="(the device's)")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=USUAL_CASES)
    parser.add_argument("--shapes", nargs="+", default=SHAPES, metavar="FRAMESxROWSxCOLS")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--budget", type=float, default=3, help="seconds for a case, which gets at least five rounds")
    parser.add_argument("--from-host", action="store_true", help="time cells on a GPU from ordinary host memory")
    parser.add_argument("--output", type=Path, help="a JSON file for the measurements")
    options = parser.parse_args()
    options.photograph = cv2.imread(str(options.input), cv2.IMREAD_GRAYSCALE)
    if options.photograph is None:
        parser.error(f"cannot read {options.input}")
    if not set(options.peers or []) <= set(PEERS[options.device]):
        parser.error(f"the peers on {options.device} are {', '.join(PEERS[options.device])}")
    if options.from_host and (options.device, options.peers, options.cases) != ("cuda", ["cucim"], ["cells"]):
        parser.error("--from-host needs --device cuda --peers cucim --cases cells")
    return options


def main() -> None:
    options = parse_options()
    # As OpenMP loads, these would confine this thread to one core, and with it the threads that peers start.
    for name in ("OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY"):
        os.environ.pop(name, None)
    peers = [importlib.import_module(f"{name}_routes") for name in options.peers or PEERS[options.device]]
    torch = importlib.import_module("torch") if options.device == "cuda" else None
    if torch:
        torch.cuda.set_stream(torch.cuda.Stream())
    timer = CudaTimer() if torch and not options.from_host else HostTimer()
    processor = Path("/proc/cpuinfo").read_text().partition("model name")[2].partition("\n")[0].strip("\t :")
    target = {
        "backend": "cuda" if torch else "openmp",
        "device": torch.cuda.get_device_name() if torch else processor,
        "threads": 0 if torch else options.threads,
    }
    native = importlib.import_module("amasia._native")
    record: dict[str, Any] = {
        "date": datetime.date.today().isoformat(),
        "commit": native.commit,
        "modified": native.is_modified,
        "rows": [],
    }
    for shape in options.shapes:
        for name in options.cases:
            case = CASES[name]
            samples = input_of(case, options.photograph, shape)
            frames = torch.from_numpy(samples).cuda() if torch and not options.from_host else samples
            rows = time_case(case, frames, peers, timer, options)
            show(f"{name} {shape}", rows)
            label = case.label + (", from host memory" if options.from_host else "")
            source = "spots" if case.is_on_spots else options.input.name
            record["rows"] += [{"case": label, "shape": shape, "input": source} | target | row for row in rows]
            if options.output:
                options.output.write_text(json.dumps(record) + "\n")


main()
