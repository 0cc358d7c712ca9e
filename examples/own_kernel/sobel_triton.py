"""Sobel in Triton: amasia run --algorithms sobel --with sobel_triton.py"""

from typing import Any

import torch
import triton
import triton.language as tl
from amasia import benchmark

BLOCK = 512


@triton.jit  # type: ignore[untyped-decorator]
def sobel_row(
    frames: tl.tensor, out: tl.tensor, rows: tl.int32, cols: tl.int32, stride: tl.int32, block: tl.constexpr
) -> None:
    row, x = tl.program_id(0).to(tl.int64), tl.program_id(1) * block + tl.arange(0, block)
    is_inner = (row % rows > 0) & (row % rows < rows - 1) & (x > 0) & (x < cols - 1)
    gx, gy = tl.zeros([block], tl.int32), tl.zeros([block], tl.int32)
    for dy in tl.static_range(-1, 2):
        for dx in tl.static_range(-1, 2):
            level = tl.load(frames + (row + dy) * stride + x + dx, is_inner, 0).to(tl.int32)
            gx += dx * (2 - dy * dy) * level
            gy += dy * (2 - dx * dx) * level
    strength = tl.minimum(tl.sqrt_rn((gx * gx + gy * gy).to(tl.float32)), 255.0)
    tl.store(out + row * stride + x, strength.to(tl.uint8), x < cols)


def sobel(frames: Any, out: Any, stream: int) -> None:
    with torch.cuda.stream(torch.cuda.ExternalStream(stream)):
        levels, edges = torch.from_dlpack(frames), torch.from_dlpack(out)
        count, rows, cols = levels.shape
        sobel_row[count * rows, triton.cdiv(cols, BLOCK)](levels, edges, rows, cols, levels.stride(1), BLOCK)


benchmark.main("sobel", "triton", lambda parameters, shape: sobel, backend="cuda")
