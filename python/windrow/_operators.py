"""Turns whatever a solver is given into something that the library can multiply by."""

from functools import partial
from typing import Any

import numpy as np
import scipy.sparse

from . import _native
from ._arrays import Array, DType, Library, is_instance, library_of
from ._call import Call, type_of
from ._devices import Device
from ._matrix import Matrix
from ._sparse import is_sparse
from ._views import View


def analysed(A: Any, device: Device | str | None) -> Any:
    return Matrix(A, device) if is_sparse(A) else A


def with_entries(A: Any, device: Device) -> Any:
    """A copy as a Matrix, for what has entries but would be applied as a callback."""
    if isinstance(A, Matrix):
        return A if A._is_native() else Matrix(A.tocsr(), device)
    if callable(A) or is_view(A) or not hasattr(A, "__dlpack__"):
        return A
    library = library_of(A)
    return Matrix(scipy.sparse.csr_array(library.to_host(library.adopt(A))), device)


def as_inverse(M: Any) -> Any:
    """SciPy's and CuPy's factors and PyAMG's solvers are no operators, but each has one."""
    if is_instance(M, "scipy.sparse.linalg", "SuperLU"):
        # Asking for its L would copy the factors.
        return partial(_solve_with, M, M.solve(np.zeros(M.shape[0], np.float32)).dtype)
    if is_instance(M, "cupyx.scipy.sparse.linalg", "SuperLU"):
        return partial(_solve_with, M, M.L.dtype)
    return M.aspreconditioner() if hasattr(M, "aspreconditioner") else M


def _solve_with(factors: Any, dtype: DType, r: Array) -> Array:
    """Factors take only vectors of their own type."""
    if type_of(r).kind == "c" and dtype.kind != "c":
        return _solve_with(factors, dtype, r.real) + 1j * _solve_with(factors, dtype, r.imag)
    library = library_of(r)
    return factors.solve(library.cast(library.adopt(r), dtype))


def is_view(A: Any) -> bool:
    return isinstance(A, View)


def is_operator(A: Any) -> bool:
    return callable(A) or hasattr(A, "__matmul__") or isinstance(A, list | tuple) or is_view(A)


def types_of(*operators: Any) -> list[DType]:
    views = [type_of(A.values) for A in operators if is_view(A)]
    return views + [A.dtype for A in operators if isinstance(getattr(A, "dtype", None), np.dtype)]


def operator_of(
    A: Any, call: Call, device: _native.Device, size: int, kept: list[object]
) -> _native.Operator:
    """A callback lives in `kept`, where the garbage collector can see what it refers to."""
    like = np.broadcast_to(np.zeros(1, call.dtype), size)
    matrix = A._for_solve() if is_view(A) else A
    if isinstance(matrix, Matrix | View) and (
        operand := matrix._operand_for(call.dtype, call.device)
    ):
        return _native.matrix_operator(operand, like)
    if call.place != call.device.name:
        raise ValueError(f"a callback on {call.device.name} needs a b that is there too")
    dense_or_other = np.asarray(A) if isinstance(A, np.ndarray) else A
    function = A if callable(A) else lambda x: dense_or_other @ x
    library: Library = call.library

    def apply(x: Any, y: Any) -> None:
        # A copy, since the function may keep it or change it.
        given = call.empty(size)
        given[...] = library.borrow(x)
        result = call.adopt("a callback's result", function(library.hand_back(given)))
        if tuple(result.shape) != (size,):
            raise ValueError(f"a callback returned the shape {tuple(result.shape)}, not {(size,)}")
        if not np.can_cast(type_of(result), call.dtype, "same_kind"):
            raise TypeError(f"a callback returned {type_of(result)}, but b is {call.dtype}")
        library.borrow(y)[...] = result

    kept.append(apply)
    return _native.callback_operator(device, like, apply)
