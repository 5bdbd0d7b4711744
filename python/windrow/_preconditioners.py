"""The library's own preconditioners."""

from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._arrays import Array, DType, value_type
from ._call import Call, columns_in_turn, exported, wait_for_streams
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


class Level(NamedTuple):
    """One level of multigrid. Its bytes include the way to the next level."""

    rows: int
    entries: int
    block_size: int
    bytes: int


class Preconditioner(DeviceOperator):
    """An approximate inverse of a matrix, which keeps its values until it is refreshed.

    `M @ r` applies it. It is a LinearOperator, so the solvers of SciPy and CuPy take it as M too.
    `preconditioner`, `jacobi`, `block_jacobi` and `amg` make one. `print` shows its levels.
    """

    def __init__(
        self,
        name: str,
        A: Any,
        block_size: int,
        near_null_space: Array | None,
        full_precision: bool,
        device: Device | str | None,
    ) -> None:
        """Not public: call `preconditioner`."""
        self._A = A = _with_entries(A, device)
        super().__init__(value_type(*types_of(A)), A.shape)
        self._name, self._block_size, self._full_precision = name, block_size, full_precision
        self._by_type: dict[DType, _native.Preconditioner] = {}
        self.device = A.device if isinstance(A, Matrix) else Call(A.values, [], device).device
        self._modes = near_null_space
        if near_null_space is not None:
            self._modes = columns_in_turn(
                "near_null_space", near_null_space, A.shape[0], self.device
            )
        self._native_for(self.dtype)

    def __str__(self) -> str:
        return self._native_for(self.dtype).summary().rstrip()

    @property
    def levels(self) -> list[Level]:
        """Multigrid's, from the finest down. Other preconditioners have none."""
        found = self._native_for(self.dtype).levels()
        return [Level(one.rows, one.entries, one.block_size, one.bytes) for one in found]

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
            made = _native.named_preconditioner(
                device, self._name, A, self._block_size, exported(self._modes), self._full_precision
            )
            # Of two threads that get here, both must use the one that `refresh` will find.
            self._by_type.setdefault(dtype, made)
        return self._by_type[dtype]


def preconditioner(
    name: str,
    A: Any,
    *,
    block_size: int = 0,
    near_null_space: Array | None = None,
    full_precision: bool = False,
    device: Device | str | None = None,
) -> Preconditioner:
    """The one with a name such as "jacobi". The error for an unknown name lists them all."""
    return Preconditioner(name, A, block_size, near_null_space, full_precision, device)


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


def amg(
    A: Any,
    near_null_space: Array | None = None,
    block_size: int | None = None,
    *,
    full_precision: bool = False,
    device: Device | str | None = None,
) -> Preconditioner:
    """One cycle of algebraic multigrid, which is set up where A is.

    `near_null_space` has a column for each vector that A nearly maps to zero. Elasticity needs its
    `rigid_body_modes`. `block_size` is the number of unknowns at a node, which by default is found
    from A. The levels are in single precision, unless `full_precision` is set.
    """
    return Preconditioner("amg", A, block_size or 0, near_null_space, full_precision, device)


def rigid_body_modes(coordinates: Array) -> Array:
    """The motions that do not strain a body, as columns: 3 in two dimensions, and 6 in three.

    `coordinates` has a row for each node. The modes hold the displacements of each node in turn.
    """
    call = Call(coordinates, [np.float64], None)
    shape = tuple(call.adopt("coordinates", coordinates).shape)
    if shape[1:] not in ((2,), (3,)):
        raise ValueError(
            f"coordinates has the shape {shape}, but must have a row for each node, "
            "and 2 or 3 columns"
        )
    if call.dtype.kind == "c":
        raise TypeError("coordinates must be real")
    nodes, dimensions = shape
    modes = call.empty(dimensions * (dimensions + 1) // 2, nodes * dimensions)
    points = call.input("coordinates", coordinates)
    call.run(_native.rigid_body_modes, points, dimensions, call.library.export(modes))
    return call.library.hand_back(modes.swapaxes(0, 1))
