"""Turns whatever a solver is given into something that the library can multiply by."""

from typing import Any

import numpy as np

from . import _native
from ._arrays import DType, Library, library_of
from ._call import Call, type_of
from ._devices import Device
from ._matrix import Matrix
from ._sparse import is_sparse
from ._views import PackedView, SellView


def analysed(A: Any, device: Device | str | None) -> Any:
    return Matrix(A, device) if is_sparse(A) else A


def operand_of(A: Any, dtype: DType) -> _native.Operand | None:
    return A._operand_for(dtype) if isinstance(A, Matrix | SellView | PackedView) else None


def types_of(*operators: Any) -> list[DType]:
    views = [type_of(A.values) for A in operators if isinstance(A, SellView | PackedView)]
    return views + [A.dtype for A in operators if isinstance(getattr(A, "dtype", None), np.dtype)]


def is_cast(A: Any, dtype: DType) -> bool:
    """Whether a solver has a copy of a view's values, which would not follow them."""
    if not isinstance(A, SellView | PackedView):
        return False
    library = library_of(A.values)
    return type_of(A.values) != dtype or not library.is_plain(library.adopt(A.values))


def operator_of(
    A: Any, call: Call, device: _native.Device, size: int, kept: list[object]
) -> _native.Operator:
    """A callback lives in `kept`, where the garbage collector can see what it refers to."""
    like = np.broadcast_to(np.zeros(1, call.dtype), size)
    if (operand := operand_of(A, call.dtype)) is not None:
        return _native.matrix_operator(operand, like)
    if call.place != call.device.name:
        raise ValueError(f"a callback on {call.device.name} needs a b that is there too")
    dense_or_other = np.asarray(A) if isinstance(A, np.ndarray) else A
    function = A if callable(A) else lambda x: dense_or_other @ x
    library: Library = call.library

    def apply(x: Any, y: Any) -> None:
        # A copy, since the function may keep it or change it.
        given = call.empty(size)
        given[...] = library.module.from_dlpack(x)
        result = call.adopt("a callback's result", function(library.hand_back(given)))
        if tuple(result.shape) != (size,):
            raise ValueError(f"a callback returned the shape {tuple(result.shape)}, not {(size,)}")
        if not np.can_cast(type_of(result), call.dtype, "same_kind"):
            raise TypeError(f"a callback returned {type_of(result)}, but b is {call.dtype}")
        library.module.from_dlpack(y)[...] = result

    kept.append(apply)
    return _native.callback_operator(device, like, apply)
