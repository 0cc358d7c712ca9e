"""The wheel opencv-python-headless, which has IPP."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import cv2
import numpy as np
from contest import Case, Route

NAME = "OpenCV"
VERSION = cv2.getVersionString()
Filter = Callable[[Any, Any], object]
own = threading.local()


def spare(name: str, like: Any, dtype: Any) -> Any:
    key = (name, like.shape, dtype)
    if key not in vars(own).setdefault("arrays", {}):
        own.arrays[key] = np.empty(like.shape, dtype)
    return own.arrays[key]


def sobel(image: Any, out: Any) -> None:
    gx = cv2.Sobel(image, cv2.CV_32F, 1, 0, spare("gx", image, np.float32))
    gy = cv2.Sobel(image, cv2.CV_32F, 0, 1, spare("gy", image, np.float32))
    cv2.convertScaleAbs(cv2.magnitude(gx, gy, gx), out)


def downsample(image: Any, out: Any) -> None:
    full = cv2.GaussianBlur(image, (13, 13), 2, spare("full", image, image.dtype), borderType=cv2.BORDER_REPLICATE)
    cv2.resize(full, out.shape[::-1], out, interpolation=cv2.INTER_NEAREST)


def label(image: Any, out: Any, threshold: int) -> None:
    _, mask = cv2.threshold(image, threshold, 255, cv2.THRESH_BINARY, spare("mask", image, np.uint8))
    cv2.connectedComponents(mask, out.view(np.int32))


def morphology(image: Any, out: Any, operation: str, aperture: int) -> Any:
    code, square = getattr(cv2, f"MORPH_{operation.upper()}"), np.ones((aperture, aperture), np.uint8)
    return cv2.morphologyEx(image, code, square, out, borderType=cv2.BORDER_REPLICATE)


def otsu(image: Any, out: Any) -> Any:
    """Its own mask would have 16 bits."""
    level, _ = cv2.threshold(image, 0, 255, cv2.THRESH_OTSU | cv2.THRESH_DRYRUN)
    return above(image, out, level)


def above(image: Any, out: Any, level: float) -> Any:
    return cv2.compare(image, np.array([level]), cv2.CMP_GT, out)


def areas_in(mask: Any) -> Any:
    """With the boxes and the centroids. It has no intensities."""
    return cv2.connectedComponentsWithStats(mask, spare("labels", mask, np.int32))[2][1:, cv2.CC_STAT_AREA]


def cells(image: Any, aperture: int, background: int) -> Any:
    smooth = cv2.medianBlur(image, aperture, spare("smooth", image, image.dtype))
    flat = morphology(smooth, spare("flat", image, image.dtype), "tophat", background)
    return areas_in(otsu(flat, spare("mask", image, np.uint8)))


def takes(case: Case) -> bool:
    if case.function == "median":
        return bool(case.dtype == "uint8" or case.keywords["aperture"] <= 5)
    return (case.function, case.dtype) != ("bilateral", "uint16")


def filter_for(case: Case) -> Filter | None:
    given = case.keywords
    filters: dict[str, Filter] = {
        "sobel": sobel,
        "histeq": cv2.equalizeHist,
        "downsample": downsample,
        "canny": lambda image, out: cv2.Canny(image, given["low"], given["high"], out),
        "median": lambda image, out: cv2.medianBlur(image, given["aperture"], out),
        "bilateral": lambda image, out: cv2.bilateralFilter(
            image, 2 * given["radius"] + 1, given["sigma_range"], given["sigma_space"], out, cv2.BORDER_REPLICATE
        ),
        "label": lambda image, out: label(image, out, given["threshold"]),
        "morphology": lambda image, out: morphology(image, out, **given),
        "otsu": otsu,
        "measure": lambda image, out: out.append(
            areas_in(above(image, spare("mask", image, np.uint8), given["threshold"]))
        ),
        "cells": lambda image, out: out.append(cells(image, **given)),
    }
    return filters.get(case.function)


@cache
def pool_of(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads)


def routes(case: Case, frames: Any, like: Any, threads: int) -> Iterator[Route]:
    apply = filter_for(case)
    if apply is None:
        return
    out: Any = [deque(maxlen=1) for _ in frames] if case.gives_table else np.empty_like(like)

    def outcome() -> Any:
        return [areas[0] for areas in out] if case.gives_table else out

    def in_its_threads() -> Any:
        cv2.setNumThreads(threads)
        for image, result in zip(frames, out, strict=True):
            apply(image, result)
        return outcome()

    def shared(count: int, work: Callable[[int], object]) -> Any:
        cv2.setNumThreads(1)
        list(pool_of(threads).map(lambda first: [work(i) for i in range(first, count, threads)], range(threads)))
        return outcome()

    def band(index: int) -> None:
        top = max(0, index * band_rows - margin)
        rows = frames[0, top : (index + 1) * band_rows + margin]
        result = spare("band", rows, out.dtype)
        apply(rows, result)
        out[0, index * band_rows :][:band_rows] = result[index * band_rows - top :][:band_rows]

    if len(frames) > 1:
        yield Route("a thread for each frame", lambda: shared(len(frames), lambda i: apply(frames[i], out[i])))
        return
    yield Route("its own threads", in_its_threads)
    # These run mostly on one thread, unless their caller cuts the image up.
    if case.function in ("sobel", "median", "morphology"):
        margin = case.keywords.get("aperture", 3) // 2 * (2 if case.keywords.get("operation") == "tophat" else 1)
        band_rows = 16 if case.function == "sobel" else min(32 * margin, -(-frames.shape[1] // threads))
        yield Route("a thread for each band", lambda: shared(-(-frames.shape[1] // band_rows), band))
