"""The library's own preconditioners."""

from typing import Any

import numpy as np

from . import _native
from ._arrays import Array, DType, value_type
from ._call import Call, wait_for_streams
from ._device_operator import DeviceOperator
from ._devices import Device, private_device
from ._matrix import Matrix
from ._operators import analysed, types_of
from ._views import PackedView, SellView


def _with_entries(A: Any, device: Device | str | None) -> Matrix | SellView | PackedView:
    matrix = analysed(A, device)
    if not isinstance(matrix, Matrix | SellView | PackedView):
        raise TypeError(f"a preconditioner needs the entries of a matrix, not {type(A).__name__}")
    return matrix


def _native_operator(
    A: Matrix | SellView | PackedView, dtype: DType, device: Device
) -> _native.Operator:
    operand = A._operand_for(dtype, device)
    if operand is None:
        raise ValueError("a preconditioner cannot take a multiple or conjugate of a Matrix")
    return _native.matrix_operator(operand, np.zeros(0, dtype))


class Preconditioner(DeviceOperator):
    """An approximate inverse of a matrix, which keeps its values until it is refreshed.

    `M @ r` applies it. It is a LinearOperator, so the solvers of SciPy and CuPy take it as M too.
    `preconditioner`, `jacobi` and `block_jacobi` make one.
    """

    def __init__(self, name: str, A: Any, block_size: int, device: Device | str | None) -> None:
        """Not public: call `preconditioner`."""
        self._A = A = _with_entries(A, device)
        super().__init__(value_type(*types_of(A)), A.shape)
        self._name, self._block_size = name, block_size
        self._by_type: dict[DType, _native.Preconditioner] = {}
        self.device = A.device if isinstance(A, Matrix) else Call(A.values, [], device).device
        self._native_for(self.dtype)

    @property
    def singular_row(self) -> int | None:
        """The first row with a zero on the diagonal, or of the first singular block."""
        return self._native_for(self.dtype).singular_row()

    def refresh(self, A: Any) -> None:
        """Takes the values that A has now. Every solver that has this preconditioner sees them."""
        A = _with_entries(A, self.device)
        if (given := value_type(*types_of(A))) != self.dtype:
            raise TypeError(f"A is {given}, but the preconditioner is {self.dtype}")
        wait_for_streams(self.device)
        for dtype, preconditioner in list(self._by_type.items()):
            preconditioner.refresh(_native_operator(A, dtype, self.device))
        self._A = A

    def _apply_to_vector(self, call: Call, x: Array, y: Array) -> None:
        call.run(self._native_for(call.dtype).apply, call.library.export(x), call.library.export(y))

    def _native_for(self, dtype: DType) -> _native.Preconditioner:
        if dtype not in self._by_type:
            wait_for_streams(self.device)
            A = _native_operator(self._A, dtype, self.device)
            device = private_device(self.device, 0)
            made = _native.named_preconditioner(device, self._name, A, self._block_size)
            # Of two threads that get here, both must use the one that `refresh` will find.
            self._by_type.setdefault(dtype, made)
        return self._by_type[dtype]


def preconditioner(
    name: str, A: Any, *, block_size: int = 0, device: Device | str | None = None
) -> Preconditioner:
    """The one with a name such as "jacobi". The error for an unknown name lists them all."""
    return Preconditioner(name, A, block_size, device)


def jacobi(A: Any, *, device: Device | str | None = None) -> Preconditioner:
    """The inverse of A's diagonal."""
    return preconditioner("jacobi", A, device=device)


def block_jacobi(
    A: Any, block_size: int = 0, *, device: Device | str | None = None
) -> Preconditioner:
    """The inverses of the square blocks on A's diagonal, of up to 128 rows.

    With a `block_size` of 0, they are as high as the blocks that A was given in.
    """
    return preconditioner("block-jacobi", A, block_size=block_size, device=device)
