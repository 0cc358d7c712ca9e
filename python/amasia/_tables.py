"""Runs an operation that gives a table. Its length is known only afterwards, so the call waits, and no compiler can trace it."""

from typing import Any

from numpy.typing import NDArray

from ._arguments import Options
from ._call import described, lender, operation_of, with_memory
from ._colour import PLANES, axis_among_pixels, moved
from ._dispatch import HOST_DEVICES, in_known_framework, known
from ._frameworks import Framework, framework_of, is_instance
from ._native import Frames, Operation

Table = dict[str, NDArray[Any]]


def readable(framework: Framework, array: Any, frame_axes: int = 2) -> Frames:
    source, _ = described(framework, array, frame_axes)
    if source.is_readable_in_place or source.is_empty or len(source.shape) < 2:
        return source
    return described(framework, framework.packed_copy(array), frame_axes)[0]


def call_for_table(
    operation: Operation, framework: Framework, first: Any, arrays: list[Any], options: Options
) -> Table:
    sources = [readable(framework, array) for array in arrays]
    return operation.run_for_table(
        sources, options.variant, options.threads, framework.stream(first), lender(framework, first)
    )


def table_of(name: str, arguments: tuple[Any, ...], arrays: list[Any], options: Options) -> Table:
    operation = operation_of(name, arguments)
    arrays = [known(array) for array in arrays]
    if is_instance(arrays[0], "jax", "core.Tracer"):
        raise TypeError(f"{name} gives a table, whose length JAX cannot foresee: call it outside jit and vmap")
    if (axis := axis_among_pixels(name, arrays[0].shape, options.channel_axis)) is not None:
        arrays = [moved(array, axis, PLANES) for array in arrays]
    if (
        all(is_instance(array, "jax", "Array") for array in arrays)
        and arrays[0].__dlpack_device__()[0] not in HOST_DEVICES
    ):
        sources = [Frames(array.block_until_ready().__dlpack__(), 2, False) for array in arrays]
        return operation.run_for_table(sources, options.variant, options.threads, 0, None)
    arrays = [array if framework_of(array) else in_known_framework(array) for array in arrays]
    framework = framework_of(arrays[0])
    if framework is None or type(framework_of(arrays[-1])) is not type(framework):
        raise TypeError(f"{name} needs its arrays in one framework: convert one of them")
    table: Table = with_memory(call_for_table, operation, framework, arrays[0], arrays, options)
    return table
