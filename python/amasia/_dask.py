"""Runs a program on each chunk of a Dask array, once those hold whole frames."""

import importlib
import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ._program import Program
from ._tables import Table

Run = Callable[[list[Any]], list[Any]]


def run_chunk(run: Run, numbers: Any, *blocks: Any) -> list[Any]:
    """`numbers` has those of the chunk's frames."""
    numbers = np.ravel(numbers)
    try:
        results = run(list(blocks))
    except ValueError as error:
        raise ValueError(f"counting from frame {numbers[0]}, where its chunk starts, {error}") from error
    return [one | {"frame": numbers[one["frame"]]} if isinstance(one, dict) else one for one in results]


def joined(tables: list[Table]) -> Table:
    columns = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    order = np.argsort(columns["frame"], kind="stable")
    return {name: column[order] for name, column in columns.items()}


def run_lazily(program: Program, arrays: list[Any], run: Run) -> list[Any]:
    dask, da = importlib.import_module("dask"), importlib.import_module("dask.array")
    arrays = [da.asarray(array) for array in arrays]
    first, leading = arrays[0], program.leading(arrays[0].shape)
    outer, inner = tuple(range(len(leading))), tuple(range(len(leading), first.ndim))
    if any(first.numblocks[axis] > 1 for axis in inner):
        first = first.rechunk({axis: "auto" if axis in outer else -1 for axis in outer + inner})
    numbers = da.from_array(np.arange(math.prod(leading)).reshape(leading), first.chunks[: len(outer)])
    blocks = [part for array in [first, *arrays[1:]] for part in (array.rechunk(first.chunks), outer + inner)]
    lists = da.blockwise(
        partial(run_chunk, run),
        outer,
        numbers,
        outer,
        *blocks,
        concatenate=True,
        meta=np.empty((0,) * len(outer), object),
    )

    results: list[Any] = []
    for place, output in enumerate(program.outputs):
        if output.kind == "table":
            results.append(dask.delayed(joined)([one[place] for one in lists.to_delayed().ravel()]))
            continue
        new_axes = dict(enumerate(output.shape, len(outer)))
        meta = da.utils.meta_from_array(first, len(outer) + len(new_axes), output.dtype)
        results.append(
            da.blockwise(operator.itemgetter(place), (*outer, *new_axes), lists, outer, new_axes=new_axes, meta=meta)
        )
    tables = list(
        dask.compute(*(one for one, output in zip(results, program.outputs, strict=True) if output.kind == "table"))
    )
    return [
        tables.pop(0) if output.kind == "table" else one for one, output in zip(results, program.outputs, strict=True)
    ]
