"""What a call needs from the framework that owns its arrays. None is imported here before the caller has done so."""

import sys
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

READ_ONLY = "out is read-only: pass an array that can be written"


class Framework(ABC):
    @abstractmethod
    def export(self, array: Any) -> object | None:
        """The array or its DLPack capsule, with no copy and no waiting. None where DLPack cannot describe it."""

    @abstractmethod
    def empty(self, like: Any, shape: list[int], dtype: str) -> Any:
        """A new array on the same device, from the framework's own allocator."""

    @abstractmethod
    def packed_copy(self, array: Any) -> Any: ...

    def stream(self, array: Any) -> int:
        """The handle of the caller's current CUDA stream."""
        return 0

    def why_read_only(self, out: Any) -> str | None:
        return None


class NumPy(Framework):
    def export(self, array: Any) -> object | None:
        dtype = array.dtype
        if dtype.kind not in "ufib" or dtype.itemsize > 8:
            raise TypeError(f"the array holds {dtype}: cast it to float32, and then use amasia.convert")
        return array if dtype.isnative and array.flags.aligned else None

    def empty(self, like: Any, shape: list[int], dtype: str) -> Any:
        return np.empty(shape, dtype)

    def packed_copy(self, array: Any) -> Any:
        return np.array(array, array.dtype.newbyteorder("="), order="C")

    def why_read_only(self, out: Any) -> str | None:
        return None if out.flags.writeable else READ_ONLY


class PyTorch(Framework):
    def __init__(self) -> None:
        self.torch = sys.modules["torch"]
        self.dense, self.to_dlpack = self.torch.strided, self.torch.to_dlpack

    def export(self, array: Any) -> object | None:
        if not (array.is_cuda or array.is_cpu) or array.layout is not self.dense:
            raise ValueError("the tensor must be dense, and on the CPU or a CUDA device: use .to_dense() or .to()")
        if array.is_neg():
            return None
        capsule: object = self.to_dlpack(array.detach() if array.requires_grad else array)
        return capsule

    def empty(self, like: Any, shape: list[int], dtype: str) -> Any:
        try:
            return like.new_empty(*shape, dtype=getattr(self.torch, dtype))
        except RuntimeError as error:
            if "memory" not in str(error):
                raise
            raise MemoryError(f"{error} Pass fewer frames at a time") from error

    def packed_copy(self, array: Any) -> Any:
        return self.empty(array, list(array.shape), str(array.dtype).removeprefix("torch.")).copy_(array.detach())

    def stream(self, array: Any) -> int:
        # As Triton does. The public way builds a Stream object, which takes longer than a launch.
        return int(self.torch._C._cuda_getCurrentRawStream(array.get_device())) if array.is_cuda else 0

    def why_read_only(self, out: Any) -> str | None:
        return "out requires a gradient, and amasia computes none: pass out.detach()" if out.requires_grad else None


class CuPy(Framework):
    def __init__(self) -> None:
        self.cupy = sys.modules["cupy"]

    def export(self, array: Any) -> object | None:
        if min(array.strides, default=0) < 0:
            return None
        capsule: object = array.__dlpack__(stream=-1)
        return capsule

    def empty(self, like: Any, shape: list[int], dtype: str) -> Any:
        with like.device:
            return self.cupy.empty(shape, dtype)

    def packed_copy(self, array: Any) -> Any:
        with array.device:
            return array.copy(order="C")

    def stream(self, array: Any) -> int:
        return int(self.cupy.cuda.get_current_stream(array.device.id).ptr)


NUMPY = NumPy()
_known: dict[type, Framework | None] = {np.ndarray: NUMPY}


def is_instance(array: object, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(array, getattr(sys.modules[module], name))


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
