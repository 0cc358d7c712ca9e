"""What a call needs from the framework that owns its arrays. None is imported here before the caller has done so."""

import sys
from abc import ABC, abstractmethod
from operator import attrgetter
from typing import Any

import numpy as np

from ._native import Visit


class Framework(ABC):
    is_for_host = False  # whether its work stays on the host, though a GPU could reach the memory

    @abstractmethod
    def export(self, array: Any) -> object | None:
        """The array or its DLPack capsule, with no copy and no waiting. None where DLPack cannot describe it."""

    def export_own(self, array: Any) -> object | None:
        """The same for what empty() gave, which needs no checks."""
        return self.export(array)

    @abstractmethod
    def empty(self, like: Any, shape: list[int], dtype: str) -> Any:
        """A new array on the same device, from the framework's own allocator."""

    @abstractmethod
    def packed_copy(self, array: Any) -> Any: ...

    def copy_into(self, out: Any, array: Any) -> None:
        out[...] = array

    def stream(self, array: Any) -> int:
        """The handle of the caller's current CUDA stream."""
        return 0

    def check_writable(self, out: Any) -> None:
        return

    def note_write(self, out: Any) -> None:
        """Tells the framework of a write that it does not see."""
        return

    def free_idle_memory(self, like: Any) -> None:
        """Gives back what its allocator keeps for later."""
        return


class NumPy(Framework):
    is_for_host = True

    def export(self, array: Any) -> object | None:
        dtype = array.dtype
        if dtype.kind not in "ufib" or dtype.itemsize > 8:
            raise TypeError(f"the array holds {dtype}: cast it to float32, and then use amasia.convert")
        return array if dtype.isnative and array.flags.aligned else None

    def export_own(self, array: Any) -> object | None:
        own: object = array
        return own

    def empty(self, like: Any, shape: list[int], dtype: str) -> Any:
        return np.empty(shape, dtype)

    def packed_copy(self, array: Any) -> Any:
        return np.array(array, array.dtype.newbyteorder("="), order="C")

    def check_writable(self, out: Any) -> None:
        if not out.flags.writeable:
            raise ValueError("out is read-only: pass an array that can be written")


class PyTorch(Framework):
    def __init__(self) -> None:
        self.torch = sys.modules["torch"]
        self.dense, self.to_dlpack = self.torch.strided, self.torch.to_dlpack
        self.increment_version = self.torch.autograd.graph.increment_version

    def export(self, array: Any) -> object | None:
        if not (array.is_cuda or array.is_cpu) or array.layout is not self.dense:
            raise ValueError("the tensor must be dense, and on the CPU or a CUDA device: use .to_dense() or .to()")
        self.check_storage(array)
        if array.is_neg():
            return None
        return self.export_own(array.detach() if array.requires_grad else array)

    def export_own(self, array: Any) -> object | None:
        capsule: object = self.to_dlpack(array)
        return capsule

    @staticmethod
    def check_storage(array: Any) -> None:
        """Sharded training frees a tensor's storage, and leaves its shape."""
        span = array.numel()
        if span > 0 and not array.is_contiguous():
            span = 1 + sum((length - 1) * stride for length, stride in zip(array.shape, array.stride(), strict=True))
        if span > 0 and (array.storage_offset() + span) * array.itemsize > array.untyped_storage().nbytes():
            raise ValueError("the tensor's storage has been freed or shrunk: pass a tensor that has its data")

    def empty(self, like: Any, shape: list[int], dtype: str) -> Any:
        try:
            return like.new_empty(*shape, dtype=getattr(self.torch, dtype))
        except RuntimeError as error:
            if "memory" not in str(error):
                raise
            raise MemoryError(str(error)) from error

    def packed_copy(self, array: Any) -> Any:
        return self.empty(array, list(array.shape), str(array.dtype).removeprefix("torch.")).copy_(array.detach())

    def stream(self, array: Any) -> int:
        # As Triton does. The public way builds a Stream object, which takes longer than a launch.
        return int(self.torch._C._cuda_getCurrentRawStream(array.get_device())) if array.is_cuda else 0

    def check_writable(self, out: Any) -> None:
        if out.requires_grad:
            raise ValueError("out requires a gradient, and amasia computes none: pass out.detach()")

    def note_write(self, out: Any) -> None:
        self.increment_version(out)

    def free_idle_memory(self, like: Any) -> None:
        if like.is_cuda and not self.torch.cuda.is_current_stream_capturing():
            self.torch.cuda.empty_cache()


class CuPy(Framework):
    def __init__(self) -> None:
        self.cupy = sys.modules["cupy"]

    def export(self, array: Any) -> object | None:
        if min(array.strides, default=0) < 0:
            return None
        capsule: object = array.__dlpack__(stream=-1)
        return capsule

    def visit(self, array: Any) -> Visit:
        """`with array.device` would make a context on GPU 0 as it ends."""
        return Visit(array.device.id, self.stream(array))

    def empty(self, like: Any, shape: list[int], dtype: str) -> Any:
        with self.visit(like) as visit:
            array = self.cupy.empty(shape, dtype)
            visit.hold(array)
        return array

    def packed_copy(self, array: Any) -> Any:
        copy = self.empty(array, array.shape, array.dtype)
        self.copy_into(copy, array)
        return copy

    def copy_into(self, out: Any, array: Any) -> None:
        with self.visit(out):
            out[...] = array

    def stream(self, array: Any) -> int:
        return int(self.cupy.cuda.get_current_stream(array.device.id).ptr)

    def free_idle_memory(self, like: Any) -> None:
        with self.visit(like):
            self.cupy.get_default_memory_pool().free_all_blocks()


NUMPY = NumPy()
_known: dict[type, Framework | None] = {np.ndarray: NUMPY}


def is_instance(array: object, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(array, attrgetter(name)(sys.modules[module]))


def framework_of(array: object) -> Framework | None:
    kind = type(array)
    if kind not in _known:
        if is_instance(array, "numpy.ma", "MaskedArray"):
            raise TypeError("amasia would ignore the array's mask: pass array.filled(level)")
        if isinstance(array, np.ndarray):
            _known[kind] = NUMPY
        elif is_instance(array, "torch", "Tensor"):
            _known[kind] = PyTorch()
        else:
            _known[kind] = CuPy() if is_instance(array, "cupy", "ndarray") else None
    return _known[kind]
