"""Matrices that stay in the caller's arrays."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import scipy.sparse

from . import _native
from ._arrays import Array, DType, library_of
from ._call import Call
from ._devices import Device
from ._sparse import SparseArrays, arrays_of


class _Multiplied:
    def __matmul__(self, x: Array) -> Array:
        from ._products import multiply  # It imports this module.

        return multiply(self, x)


@dataclass(frozen=True)
class SellView(_Multiplied):
    """Sliced ELLPACK, as PETSc and cuSPARSE store it. A column of -1 is padding."""

    shape: tuple[int, int]
    slice_height: int
    slice_offsets: Array
    columns: Array
    values: Array
    base: int = 0
    row_lengths: Array | None = None
    widest_slice: int = -1
    """As `inspect` has found it."""

    def tocsr(self) -> scipy.sparse.csr_array:
        """As SciPy's, on the host."""
        return _as_csr(self)

    def _arrays(self, call: Call) -> _native.SlicedArrays:
        offsets = call.indices("slice_offsets", self.slice_offsets)
        columns, values = call.indices("columns", self.columns), call.input("values", self.values)
        lengths = (
            None if self.row_lengths is None else call.indices("row_lengths", self.row_lengths)
        )
        return _native.SlicedArrays(
            *self.shape,
            self.slice_height,
            offsets,
            columns,
            values,
            self.base,
            lengths,
            self.widest_slice,
        )

    def _operand_for(self, dtype: DType, device: Device) -> _native.Operand:
        call = Call(self.values, [dtype], device)
        arrays = self._arrays(call)
        if self.widest_slice < 0 or call.is_capturing():
            return _checked_operand(call, arrays)
        call.run(arrays.inspect)  # The caller may have changed the slices since.
        return arrays.operand()

    def _for_solve(self) -> "SellView":
        """A view whose indices no callback can change once they have been checked."""
        return replace(
            self,
            slice_offsets=_copy(self.slice_offsets),
            columns=_copy(self.columns),
            values=_unmovable(self.values),
            row_lengths=None if self.row_lengths is None else _copy(self.row_lengths),
        )


@dataclass(frozen=True)
class BsrView(_Multiplied):
    """Dense blocks of any shape, each stored by rows. They need not divide the matrix."""

    shape: tuple[int, int]
    block: tuple[int, int]
    offsets: Array
    columns: Array
    values: Array

    def tocsr(self) -> scipy.sparse.csr_array:
        """As SciPy's, on the host."""
        return _as_csr(self)

    def _arrays(self, call: Call) -> _native.SparseArrays:
        arrays = SparseArrays(self.shape, self.offsets, self.columns, self.values, block=self.block)
        return arrays.native(call)

    def _operand_for(self, dtype: DType, device: Device) -> _native.Operand:
        call = Call(self.values, [dtype], device)
        return _checked_operand(call, self._arrays(call))

    def _for_solve(self) -> "BsrView":
        offsets, columns = _copy(self.offsets), _copy(self.columns)
        return replace(self, offsets=offsets, columns=columns, values=_unmovable(self.values))


@dataclass(frozen=True)
class PackedView(_Multiplied):
    """A triangle of a Hermitian or symmetric matrix, without gaps, as BLAS's hpmv takes it.

    With 2-D `values`, each row is a matrix of a batch, and x and y have a row for each.
    """

    triangle: Literal["upper", "lower"]
    values: Array
    order: Literal["by_columns", "by_rows"] = "by_columns"

    def __post_init__(self) -> None:
        if not isinstance(self.triangle, str) or self.triangle not in ("upper", "lower"):
            raise ValueError(f"the triangle is {self.triangle!r}, not 'upper' or 'lower'")
        if self.order not in ("by_columns", "by_rows"):
            raise ValueError(f"the order is {self.order!r}, not 'by_columns' or 'by_rows'")

    @property
    def shape(self) -> tuple[int, int]:
        count = self.values.shape[-1]
        n = math.isqrt(2 * count)
        if n * (n + 1) // 2 != count:
            raise ValueError(f"no triangle has {count} values")
        return n, n

    def _arguments(self, call: Call) -> tuple[int, _native.Triangle, object, _native.StorageOrder]:
        triangle, order = _native.Triangle[self.triangle], _native.StorageOrder[self.order]
        return self.shape[0], triangle, call.input("values", self.values), order

    def _operand_for(self, dtype: DType, device: Device) -> _native.Operand:
        return _native.packed_operand(*self._arguments(Call(self.values, [dtype], device)))

    def _for_solve(self) -> "PackedView":
        return replace(self, values=_unmovable(self.values))


View = SellView | BsrView | PackedView


class CompressedView:
    """The arrays of a CSR or BSR matrix of SciPy, CuPy or PyTorch."""

    def __init__(self, sparse: Any) -> None:
        self._arrays = arrays_of(sparse)
        if self._arrays.is_coo:
            raise TypeError("only CSR and BSR are multiplied in place; make a windrow.Matrix of it")
        self.shape = self._arrays.shape
        self.values = self._arrays.values

    def _operand_for(self, dtype: DType, device: Device) -> _native.Operand:
        call = Call(self.values, [dtype], device)
        return _checked_operand(call, self._arrays.native(call))


def validate(A: Any, *, device: Device | str | None = None) -> None:
    """Checks the indices of a sparse matrix, a SellView or a BsrView, as a product with it does.

    A ValueError names the first one that is wrong.
    """
    if isinstance(A, SellView | BsrView):
        call = Call(A.values, [], device)
        call.run(A._arrays(call).validate)
    else:
        arrays_of(A).validate(device)


def inspect(A: SellView, *, device: Device | str | None = None) -> SellView:
    """Checks A, and returns it with its `widest_slice`, by which a GPU chooses a faster kernel."""
    if not isinstance(A, SellView):
        raise TypeError(f"only a SellView is inspected; pass a {type(A).__name__} to validate")
    call = Call(A.values, [], device)
    return replace(A, widest_slice=call.run(A._arrays(call).inspect))


def _as_csr(A: SellView | BsrView) -> scipy.sparse.csr_array:
    call = Call(A.values, [], None)
    arrays = A._arrays(call)
    call.run(arrays.validate)
    made = call.take(call.run(_native.to_csr, arrays), np.int64)
    offsets, columns, values = map(call.library.to_host, made)
    return scipy.sparse.csr_array((values, columns, offsets), A.shape)


def _checked_operand(
    call: Call, arrays: _native.SparseArrays | _native.SlicedArrays
) -> _native.Operand:
    """The caller may have changed the indices since their last use, so each use checks them."""
    # A graph cannot wait for the answer. The call that must precede a capture has had it.
    if not call.is_capturing():
        call.run(arrays.validate)
    return arrays.operand()


def _copy(given: Array) -> Array:
    library = library_of(given)
    return library.copy(library.adopt(given))


def _unmovable(given: Array) -> Array:
    return _copy(given) if library_of(given).may_move_arrays else given
