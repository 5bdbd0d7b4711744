"""Jacobi and block Jacobi."""

from typing import Any

import numpy as np

from . import _native
from ._arrays import DType, value_type
from ._call import Call, wait_for_streams
from ._devices import Device, is_forked, private_device
from ._matrix import Matrix
from ._operators import analysed, types_of
from ._views import PackedView, SellView


def _with_diagonal(A: Any, device: Device | str | None) -> Matrix | SellView | PackedView:
    matrix = analysed(A, device)
    if not isinstance(matrix, Matrix | SellView | PackedView):
        raise TypeError(f"Jacobi needs a matrix whose diagonal it can read, not {type(A).__name__}")
    return matrix


def _native_operator(
    A: Matrix | SellView | PackedView, dtype: DType, device: Device
) -> _native.Operator:
    operand = A._operand_for(dtype, device)
    if operand is None:
        raise ValueError("Jacobi takes a Matrix or its transpose, but no multiple or conjugate")
    return _native.matrix_operator(operand, np.zeros(0, dtype))


class Preconditioner:
    """What `jacobi` and `block_jacobi` return. It keeps its values until it is refreshed.

    Its constructor is not public.
    """

    def __init__(self, A: Any, block_size: int, device: Device | str | None) -> None:
        self._A = A = _with_diagonal(A, device)
        self._was_made_forked = is_forked()
        self._block_size = block_size
        self._by_type: dict[DType, _native.Preconditioner] = {}
        self.device: Device = (
            A.device if isinstance(A, Matrix) else Call(A.values, [], device).device
        )
        self.dtype = value_type(*types_of(A))
        self._native_for(self.dtype)

    @property
    def singular_row(self) -> int | None:
        """The first row with a zero on the diagonal, or of the first singular block."""
        return self._native_for(self.dtype).singular_row()

    def refresh(self, A: Any) -> None:
        """Takes the values that A has now. Every solver that has this preconditioner sees them."""
        if is_forked() and not self._was_made_forked:
            raise RuntimeError("this preconditioner was made before a fork; make another")
        A = _with_diagonal(A, self.device)
        if (given := value_type(*types_of(A))) != self.dtype:
            raise TypeError(f"A is {given}, but the preconditioner is {self.dtype}")
        wait_for_streams(self.device)
        for dtype, preconditioner in list(self._by_type.items()):
            preconditioner.refresh(_native_operator(A, dtype, self.device))
        self._A = A

    def _native_for(self, dtype: DType) -> _native.Preconditioner:
        if dtype not in self._by_type:
            wait_for_streams(self.device)
            A = _native_operator(self._A, dtype, self.device)
            made = _native.jacobi(private_device(self.device, 0), A, self._block_size)
            # Of two threads that get here, both must use the one that `refresh` will find.
            self._by_type.setdefault(dtype, made)
        return self._by_type[dtype]


def jacobi(A: Any, *, device: Device | str | None = None) -> Preconditioner:
    """The inverse of A's diagonal."""
    return Preconditioner(A, 1, device)


def block_jacobi(
    A: Any, block_size: int = 0, *, device: Device | str | None = None
) -> Preconditioner:
    """The inverses of the square blocks on A's diagonal, of up to 128 rows.

    With a `block_size` of 0, they are as high as the blocks that A was given in.
    """
    return Preconditioner(A, block_size, device)
