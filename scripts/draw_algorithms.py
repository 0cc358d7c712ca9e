#!/usr/bin/env python3
"""Draws docs/algorithms.png: what each algorithm does to a generated image."""

import argparse
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import amasia
import cv2
import numpy as np

SIDE = 200
CAPTION_ROWS = 26


def generated(program: Path, pattern: str) -> Any:
    with tempfile.NamedTemporaryFile(suffix=".pgm") as file:
        subprocess.run(
            [program, "generate", "--pattern", pattern, "--size", str(SIDE), "--output", file.name], check=True
        )
        return cv2.imread(file.name, cv2.IMREAD_GRAYSCALE)


def panel(caption: str, image: Any) -> Any:
    page = np.full((SIDE + CAPTION_ROWS, SIDE + 8, 3), 255, np.uint8)
    page[: image.shape[0], 4 : 4 + image.shape[1]] = np.atleast_3d(image)
    cv2.putText(page, caption, (4, SIDE + 17), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (0, 0, 0), 1, cv2.LINE_AA)
    return page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("amasia", type=Path, help="such as build/bin/amasia")
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    scene, speckle, mask = (generated(options.amasia, pattern) for pattern in ("scene", "speckle", "mask"))
    smooth = amasia.srad(amasia.convert(speckle, "float32"), roi=(80, 95, 80, 95))
    labels = amasia.label(mask)
    colours = np.random.default_rng(1).integers(70, 256, (labels.max() + 1, 3), np.uint8)
    colours[0] = 0
    rows = [
        {
            "input: scene": scene,
            "sobel": amasia.sobel(scene),
            "canny": amasia.canny(scene),
            "downsample": amasia.downsample(scene),
            "otsu": 255 * (amasia.otsu(scene) > 0),
            "input: mask": mask,
            "label": colours[labels],
        },
        {
            "input: speckle": speckle,
            "srad": amasia.convert(smooth),
            "median": amasia.median(speckle),
            "bilateral": amasia.bilateral(speckle),
            "histeq": amasia.histeq(speckle),
            "morphology: open": amasia.morphology(speckle, "open", 5),
            "": np.zeros((0, 0), np.uint8),
        },
    ]
    page = np.vstack([np.hstack([panel(*item) for item in row.items()]) for row in rows])
    cv2.imwrite(str(options.output), page, [cv2.IMWRITE_PNG_COMPRESSION, 9])


if __name__ == "__main__":
    main()
