"""Joins Amasia's functions into one."""

import functools
from collections.abc import Callable
from typing import Any

from ._arguments import Variant, checked_options
from ._program import Program, trace
from ._routes import replay, run_program, shape_and_types
from ._stand_ins import Traced

MOST_PROGRAMS = 256


def chain(function: Callable[..., Any]) -> Callable[..., Any]:
    """Makes one job of a function that takes arrays of one shape, and calls only Amasia's functions on them.

    On the host, a few frames at a time go through all its steps. With `device="cuda"`, each frame crosses to the GPU
    once, and only the results come back. The call also takes `out`, for the first result, and `variant` and `threads`.

    The function runs once for each shape and type, on stand-ins that record its calls. So it sees no pixels, and later
    changes to the variables that it reads have no effect.

    >>> @chain
    ... def edges(frames):
    ...     return sobel(convert(median(frames, 3), high=4095))
    >>> edges(np.zeros((10, 480, 640), np.uint16)).shape
    (10, 480, 640)
    """
    programs: dict[Any, Program] = {}

    @functools.wraps(function)
    def call(
        *arrays: Any, out: Any = None, variant: Variant = "tuned", threads: int | None = None, device: str | None = None
    ) -> Any:
        options, given = checked_options(variant, threads, device, ...), list(arrays)
        if not all(hasattr(array, "shape") or hasattr(array, "__dlpack__") for array in given):
            raise TypeError("a chain takes only arrays: give its function the other arguments with functools.partial")
        key = shape_and_types(given)
        if (program := programs.get(key)) is None:
            program = trace(function, *key)
            if len(programs) >= MOST_PROGRAMS:
                programs.clear()
            programs[key] = program
        if isinstance(given[0], Traced):
            given[0].tracer.check("another chain", given, out, options)
            return program.packed(replay(program, given, None, options))
        return program.packed(run_program(program, "the chain", out, options, given))

    return call
