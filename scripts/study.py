#!/usr/bin/env python3
"""Measures this machine for publication, into results/MACHINE. Run it again to go on after an interruption.

It needs the binaries and the Python package of one clean commit, and the peers that docs/performance.md names.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from amasia import _native

ROOT = Path(__file__).parents[1]
KERNELS = ["sobel", "histeq", "downsample", "downsample-f32", "canny", "srad", "median-3", "median-5", "median-5-u16"]
KERNELS += ["bilateral", "label", "erode-31-u16", "otsu-u16"]
ONE_IMAGE = ["--shapes", "1x8192x8192"]
WHOLE_JOB = ["--shapes", "32x2048x2048", "--cases", "cells"]
WITH_BENCH_PEERS = "^(sobel|histeq|downsample|canny|median|bilateral|label):[^/]*(8192|f32|128)/(cuda|opencl)/[^p]"


class Study:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.folder = options.out or ROOT / "results" / options.machine
        self.scratch = scratch
        self.scene = scratch / "scene.pgm"

    def program(self, name: str, *arguments: object) -> str:
        return subprocess.check_output([self.options.bin / name, *map(str, arguments)], text=True)

    def check_commits(self) -> None:
        """Also of what an earlier start has measured."""
        probe = self.scratch / "probe.json"
        self.program("sobel_openmp", 8, 8, "--once", "--json", probe, "--output", probe.with_suffix(".pgm"))
        records = {"the binaries": json.loads(probe.read_text())}
        records |= {str(path): json.loads(path.read_text()) for path in self.folder.rglob("*.json")}
        builds = {name: record.get("machine", record) for name, record in records.items()}
        builds["the Python package"] = {"commit": _native.commit, "modified": _native.is_modified}
        for name, build in builds.items():
            if build.get("modified", True) or build["commit"] == "unknown":
                sys.exit(f"{name}: not of a clean commit. Commit your changes, and build again")
            if build["commit"] != builds["the binaries"]["commit"]:
                sys.exit(f"{name}: of another commit than the binaries. Build it again, or remove it")

    def suite(self, part: str, *arguments: object) -> list[dict[str, Any]]:
        folder = self.folder / part
        if not (folder / "summary.txt").exists():
            print(f"Measuring {folder}", flush=True)
            label = f"{self.options.machine} {part}".strip()
            printed = self.program("amasia", "run", *arguments, "--label", label, "--out", folder, "--resume")
            summary = printed[printed.index("DEVICES") : printed.index("Saved in")]
            (folder / "summary.txt").write_text(summary)
        return list(json.loads((folder / "results.json").read_text())["results"])

    def peers(self, name: str, *command: object) -> None:
        """The command's last argument is the option that takes its file."""
        path = self.folder / "peers" / f"{name}.json"
        if not path.exists():
            print(f"Measuring {path}", flush=True)
            subprocess.run([*map(str, command), self.scratch / path.name], check=True)
            path.parent.mkdir(exist_ok=True)
            path.write_bytes((self.scratch / path.name).read_bytes())

    def in_python(self, name: str, *arguments: object) -> None:
        self.peers(name, sys.executable, ROOT / "scripts/peers", self.scene, *arguments, "--output")

    def run(self) -> None:
        self.check_commits()
        self.program("amasia", "generate", "--size", 2048, "--output", self.scene)
        devices = ["--devices", self.options.devices] if self.options.devices else []
        rows = self.suite("", "--preset", self.options.preset, "--energy", *devices)
        gpus = {(row["backend"], row["device_index"]) for row in rows if row["device_facts"].get("is_gpu")}
        if opencl := ",".join(sorted(f"{backend}:{index}" for backend, index in gpus if backend == "opencl")):
            self.suite(
                "portable", "--preset", self.options.preset, "--variants", "tuned", "--devices", opencl, "--portable"
            )
        if gpus:
            batches = ["--preset", "frames", "--sizes", "64x1080x1920", "--algorithms", "sobel,bilateral,cells"]
            self.suite("streamed", *batches, "--variants", "tuned", "--budget", 0.2, *devices)
        if any(backend == "cuda" for backend, _ in gpus):
            self.in_python("gpu-job", "--device", "cuda", "--peers", "cucim", "--from-host", *WHOLE_JOB)
            self.in_python("gpu", "--device", "cuda", *ONE_IMAGE, "--cases", *KERNELS, "--budget", 0.3)
            quickly = [f"--benchmark_filter={WITH_BENCH_PEERS}", "--benchmark_min_time=0.005"]
            self.peers("bench", self.options.bin / "amasia_bench", "--input", self.scene, *quickly, "--peers")
        if self.options.cpu_peers and any(row["backend"] == "openmp" for row in rows):
            self.in_python("cpu-job", "--peers", "opencv", *WHOLE_JOB)
            with_peers = [kernel for kernel in KERNELS if kernel != "srad"]
            self.in_python("cpu", "--peers", *self.options.cpu_peers, *ONE_IMAGE, "--cases", *with_peers, "--budget", 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("machine", help="the folder's name")
    parser.add_argument("--devices", help="as for amasia run (all)")
    parser.add_argument("--cpu-peers", nargs="*", default=["opencv", "halide"], help="(opencv halide)")
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin", help="the binaries' folder (build/bin)")
    parser.add_argument("--preset", default="study", help="to try the script on other cases (study)")
    parser.add_argument("--out", type=Path, help="in place of results/MACHINE")
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            Study(options, Path(scratch)).run()
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.output or ''}{error}")
    except KeyboardInterrupt:
        sys.exit("Stopped. The same command goes on from here.")


if __name__ == "__main__":
    main()
