#!/usr/bin/env python3
"""Times the OpenCV of `pip install opencv-python-headless`, which has IPP, beside Amasia's tuned OpenMP variants.

Amasia starts with cold caches, as in every other run. OpenCV, its outputs allocated beforehand, is timed both ways.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike

Route = Callable[[], object]


def sobel(image: MatLike) -> Route:
    gx, gy = (np.empty(image.shape, np.float32) for _ in range(2))
    out = np.empty_like(image)
    return lambda: cv2.convertScaleAbs(
        cv2.magnitude(cv2.Sobel(image, cv2.CV_32F, 1, 0, gx), cv2.Sobel(image, cv2.CV_32F, 0, 1, gy), gx), out
    )


def histeq(image: MatLike) -> Route:
    out = np.empty_like(image)
    return lambda: cv2.equalizeHist(image, out)


def downsample(image: MatLike) -> Route:
    full, out = np.empty_like(image), np.empty_like(image[::2, ::2])
    return lambda: cv2.resize(
        cv2.GaussianBlur(image, (13, 13), 2, full, borderType=cv2.BORDER_REPLICATE),
        (out.shape[1], out.shape[0]),
        out,
        interpolation=cv2.INTER_NEAREST,
    )


def canny(image: MatLike) -> Route:
    out = np.empty_like(image)
    return lambda: cv2.Canny(image, 50, 150, out)


def opencv_seconds(route: Route, before_each: Route) -> float:
    samples = []
    for _ in range(12):
        before_each()
        start = time.perf_counter()
        route()
        samples.append(time.perf_counter() - start)
    return statistics.median(samples[1:])


def amasia_seconds(command: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*command, "--json", "result.json"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        return float(json.loads(Path(folder, "result.json").read_text())["results"][0]["compute_seconds"]["median"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binaries", type=Path, help="such as build/bin")
    parser.add_argument("input", type=Path, help="an 8-bit grey image, which is repeated to the size")
    parser.add_argument("--size", type=int, default=8192)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()

    tile = cv2.imread(str(options.input), cv2.IMREAD_GRAYSCALE)
    if tile is None:
        parser.error(f"OpenCV cannot read {options.input}")
    indices = np.arange(options.size)
    image = np.ascontiguousarray(tile[np.ix_(indices % tile.shape[0], indices % tile.shape[1])])
    cv2.setNumThreads(options.threads)
    larger_than_caches = np.ones(1 << 27)
    print(f"OpenCV {cv2.getVersionString()}, {options.threads} threads, {options.size}x{options.size}")
    for case, route in {
        "sobel": sobel(image),
        "histeq": histeq(image),
        "downsample": downsample(image),
        "downsample --type f32": downsample(image.astype(np.float32)),
        "canny": canny(image),
    }.items():
        algorithm, *flags = case.split()
        binary = options.binaries.resolve() / f"{algorithm}_openmp"
        sizes = [str(options.size), str(options.size), str(options.threads)]
        ours = amasia_seconds([str(binary), *sizes, *flags, "--input", str(options.input.resolve())])
        cold, warm = opencv_seconds(route, larger_than_caches.sum), opencv_seconds(route, lambda: None)
        peer = f"OpenCV cold {1e3 * cold:7.2f} ms {cold / ours:5.2f}x, warm {1e3 * warm:7.2f} ms {warm / ours:5.2f}x"
        print(f"{case:<22} ours {1e3 * ours:6.2f} ms, {peer}")


if __name__ == "__main__":
    main()
