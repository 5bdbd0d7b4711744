"""What differs between the libraries that arrays come from.

CuPy and PyTorch are never imported to recognise an array: whoever has one has imported them.
"""

import importlib
import sys
from typing import Any, TypeAlias

import numpy as np

from . import _native

Array: TypeAlias = Any
DType: TypeAlias = np.dtype[Any]

VALUE_TYPES = tuple(np.dtype(name) for name in ("float32", "float64", "complex64", "complex128"))
_DLPACK_CPU = 1


def value_type(*types: Any) -> DType:
    """The type of a result, as NumPy promotes; but integers alone give float64."""
    promoted = np.result_type(*types)
    promoted = np.result_type(promoted, np.float32 if promoted.kind in "fc" else np.float64)
    if promoted.kind == "O":
        raise TypeError("Windrow has no arithmetic in object; pass an array of numbers")
    if promoted not in VALUE_TYPES:
        raise TypeError(
            f"Windrow has no arithmetic in {promoted}; it has {', '.join(map(str, VALUE_TYPES))}"
        )
    return promoted


class Library:
    """NumPy. Other libraries override what they do otherwise."""

    module: Any = np
    is_foreign = False
    may_move_arrays = False  # Whether it frees an array's memory while others still refer to it.

    def adopt(self, given: Array) -> Array:
        """The array as the other methods take it, without a copy."""
        return np.asarray(given)

    def borrow(self, other: Array) -> Array:
        """Another library's array as one of this, without a copy."""
        # Before NumPy 2.2.5, whatever `from_dlpack` returns is read-only.
        view = _native.writable_view(_capsule_of(other), False)
        return np.from_dlpack(other) if view is None else np.asarray(memoryview(view))

    def hand_back(self, array: Array) -> Array:
        return array

    def to_host(self, array: Array) -> Array:
        return array

    def from_host(self, array: Array, place: str) -> Array:
        return array

    def is_writable(self, given: Array) -> bool:
        return bool(self.adopt(given).flags.writeable)

    def note_write(self, given: Array) -> None:
        """Tells the library that an array is written behind its back."""

    def place(self, array: Array) -> str:
        return "cpu"

    def stream(self, place: str) -> int:
        return 0

    def is_capturing(self, place: str) -> bool:
        """Whether the current stream, which is not the default one, is recording a graph."""
        return False

    def dtype(self, array: Array) -> DType:
        dtype: DType = array.dtype
        return dtype

    def is_plain(self, array: Array) -> bool:
        """Whether its elements lie in memory as they read, one after the other."""
        return bool(array.flags.c_contiguous and array.flags.aligned)

    def cast(self, array: Array, dtype: DType) -> Array:
        """A plain array of this type: the one given, or else a copy."""
        if self.is_plain(array) and self.dtype(array) == dtype:
            return array
        return self.copy(array, dtype)

    def copy(self, array: Array, dtype: DType | None = None) -> Array:
        plain = self.empty(tuple(array.shape), dtype or self.dtype(array), self.place(array))
        plain[...] = array
        return plain

    def empty(self, shape: tuple[int, ...], dtype: DType, place: str) -> Array:
        return np.empty(shape, dtype)

    def export(self, array: Array) -> object:
        """What the native module takes. Work runs on the current stream, so nothing waits."""
        return array


class _CuPy(Library):
    def __init__(self) -> None:
        self.module = importlib.import_module("cupy")
        self._vendor = "hip" if self.module.cuda.runtime.is_hip else "cuda"

    def adopt(self, given: Array) -> Array:
        return given

    def borrow(self, other: Array) -> Array:
        return self.module.from_dlpack(other)

    def to_host(self, array: Array) -> Array:
        return array.get()

    def from_host(self, array: Array, place: str) -> Array:
        with self.module.cuda.Device(_index_of(place)):
            return self.module.asarray(array)

    def is_writable(self, given: Array) -> bool:
        return True

    def place(self, array: Array) -> str:
        return f"{self._vendor}:{array.device.id}"

    def stream(self, place: str) -> int:
        return int(self.module.cuda.get_current_stream(_index_of(place)).ptr)

    def is_capturing(self, place: str) -> bool:
        # On HIP, CuPy has no graphs, and refuses the question.
        stream = self.module.cuda.get_current_stream(_index_of(place))
        return self._vendor == "cuda" and bool(stream.is_capturing())

    def is_plain(self, array: Array) -> bool:
        return bool(array.flags.c_contiguous)

    def empty(self, shape: tuple[int, ...], dtype: DType, place: str) -> Array:
        with self.module.cuda.Device(_index_of(place)):
            return self.module.empty(shape, dtype)

    def copy(self, array: Array, dtype: DType | None = None) -> Array:
        with array.device:
            return super().copy(array, dtype)

    def export(self, array: Array) -> object:
        return array.__dlpack__(stream=-1)


class _Torch(Library):
    may_move_arrays = True  # In `resize_`.

    def __init__(self) -> None:
        self.module = importlib.import_module("torch")
        self._vendor = "hip" if self.module.version.hip else "cuda"

    def adopt(self, given: Array) -> Array:
        if given.requires_grad and self.module.is_grad_enabled():
            raise ValueError("Windrow has no gradients; detach() the tensor")
        return given.detach()

    def borrow(self, other: Array) -> Array:
        return self.module.from_dlpack(other)

    def to_host(self, array: Array) -> Array:
        return array.numpy(force=True)

    def from_host(self, array: Array, place: str) -> Array:
        return self.module.tensor(array, device=place.replace("hip", "cuda"))

    def is_writable(self, given: Array) -> bool:
        return True

    def note_write(self, given: Array) -> None:
        # Autograd then refuses a backward pass that needs the old values.
        if not given.is_inference():
            self.module.autograd.graph.increment_version(given)

    def place(self, array: Array) -> str:
        return f"{self._vendor}:{array.device.index}" if array.is_cuda else array.device.type

    def stream(self, place: str) -> int:
        if place == "cpu" or not self.module.cuda.is_initialized():
            return 0
        return int(self.module.cuda.current_stream(_index_of(place)).cuda_stream)

    def is_capturing(self, place: str) -> bool:
        return bool(self.module.cuda.is_current_stream_capturing())

    def dtype(self, array: Array) -> DType:
        return np.dtype(str(array.dtype).removeprefix("torch.").replace("bfloat16", "float16"))

    def is_plain(self, array: Array) -> bool:
        is_aligned = array.data_ptr() % array.dtype.to_real().itemsize == 0
        return bool(
            is_aligned and array.is_contiguous() and not (array.is_conj() or array.is_neg())
        )

    def empty(self, shape: tuple[int, ...], dtype: DType, place: str) -> Array:
        torch_type = getattr(self.module, dtype.name)
        return self.module.empty(shape, dtype=torch_type, device=place.replace("hip", "cuda"))

    def copy(self, array: Array, dtype: DType | None = None) -> Array:
        # NumPy has no name for bfloat16.
        return super().copy(array, dtype) if dtype else array.new_empty(array.shape).copy_(array)

    def export(self, array: Array) -> object:
        return self.module.to_dlpack(array)


class _Foreign(Library):
    """Any other library's host arrays are seen through NumPy."""

    is_foreign = True

    def __init__(self, example: Array) -> None:
        super().__init__()
        self._namespace = getattr(example, "__array_namespace__", None)

    def adopt(self, given: Array) -> Array:
        return self.borrow(given)

    def hand_back(self, array: Array) -> Array:
        return array if self._namespace is None else self._namespace().from_dlpack(array)


class _ForeignOnGpu(_Foreign, _CuPy):
    """And those on a GPU through CuPy, which orders the streams."""

    def is_writable(self, given: Array) -> bool:
        # CuPy has no read-only arrays, so it would not tell.
        return _native.writable_view(_capsule_of(given), True) is not None


NUMPY = Library()
_libraries: dict[type, Library] = {np.ndarray: NUMPY}


def _index_of(place: str) -> int:
    return int(place.partition(":")[2])


def _capsule_of(array: Array) -> object:
    try:
        return array.__dlpack__(max_version=(1, 0))
    except TypeError:  # Its library predates DLPack 1.0.
        return array.__dlpack__()


def current_streams(place: str) -> set[int]:
    return {library.stream(place) for library in list(_libraries.values())}


def is_instance(given: object, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(given, getattr(sys.modules[module], name))


def library_of(given: Array) -> Library:
    kind = type(given)
    if kind in _libraries:
        return _libraries[kind]
    if is_instance(given, "cupy", "ndarray"):
        return _libraries.setdefault(kind, _CuPy())
    if is_instance(given, "torch", "Tensor"):
        return _libraries.setdefault(kind, _Torch())
    if isinstance(given, np.ndarray) or not hasattr(given, "__dlpack__"):
        return NUMPY
    return _Foreign(given) if given.__dlpack_device__()[0] == _DLPACK_CPU else _ForeignOnGpu(given)
