"""Matrices that stay in the caller's arrays."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from . import _native
from ._arrays import Array, DType
from ._call import Call
from ._devices import Device
from ._sparse import arrays_of, export, export_indices


@dataclass(frozen=True)
class SellView:
    """Sliced ELLPACK, as PETSc and cuSPARSE store it. A column of -1 is padding."""

    shape: tuple[int, int]
    slice_height: int
    slice_offsets: Array
    columns: Array
    values: Array
    base: int = 0
    row_lengths: Array | None = None

    def _arrays(self, dtype: DType) -> _native.SlicedArrays:
        indices = export_indices(self.slice_offsets), export_indices(self.columns)
        lengths = None if self.row_lengths is None else export_indices(self.row_lengths)
        return _native.SlicedArrays(
            *self.shape, self.slice_height, *indices, export(self.values, dtype), self.base, lengths
        )

    def _operand_for(self, dtype: DType) -> _native.Operand:
        return self._arrays(dtype).operand()


@dataclass(frozen=True)
class PackedView:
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

    def _arguments(
        self, dtype: DType
    ) -> tuple[int, _native.Triangle, object, _native.StorageOrder]:
        triangle, order = _native.Triangle[self.triangle], _native.StorageOrder[self.order]
        return self.shape[0], triangle, export(self.values, dtype), order

    def _operand_for(self, dtype: DType) -> _native.Operand:
        return _native.packed_operand(*self._arguments(dtype))


class CompressedView:
    """The arrays of a CSR or BSR matrix of SciPy, CuPy or PyTorch."""

    def __init__(self, sparse: Any) -> None:
        self._arrays = arrays_of(sparse)
        if self._arrays.is_coo:
            raise TypeError("only CSR and BSR are multiplied in place; make a windrow.Matrix of it")
        self.shape = self._arrays.shape
        self.values = self._arrays.values

    def _operand_for(self, dtype: DType) -> _native.Operand:
        return self._arrays.native(dtype).operand()


def validate(A: Any, *, device: Device | str | None = None) -> None:
    """Reads the indices of a sparse matrix or a SellView, which `multiply` trusts.

    A ValueError names the first one that is wrong.
    """
    if isinstance(A, SellView):
        call = Call(A.values, [], device)
        call.run(A._arrays(call.dtype).validate)
    else:
        arrays = arrays_of(A)
        call = Call(arrays.values, [], device)
        call.run(arrays.native(call.dtype).validate)
