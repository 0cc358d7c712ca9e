"""Fast image kernels for NumPy, PyTorch, CuPy and JAX arrays.

An array's last two axes are rows and columns, and any before them are a batch of frames. Host arrays run on OpenMP, and
CUDA arrays on the caller's current stream. The result is the same kind of array, on the same device.

Every function also takes:

    channel_axis   the axis of a colour image's channels, each of which is taken alone. It is needed where the last of
                   three or more axes has at most 4 entries: pass -1 for colour, or None for frames that are so narrow
    out            an array of the result's shape and type to write into, which must not overlap the input. A table
                   takes none
    variant        "tuned", or "plain" for the textbook code
    threads        how many run on the host; OpenMP's default if None
    device         "cuda" or "cuda:1" streams a host array through that GPU, and the result is on the host. "cpu" is OpenMP

A memory map or a Zarr array is read a piece at a time. A Dask array gives a lazy one. `chain` joins functions into one.
"""

from . import _functions, _native, _objects
from ._cache import clear_cache
from ._chain import chain
from ._functions import *
from ._objects import *
from ._results import read_results

__version__: str = _native.version
__all__ = ["chain", "clear_cache", "read_results"]
__all__ += _functions.__all__
__all__ += _objects.__all__
