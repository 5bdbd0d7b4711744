"""The library's own preconditioners."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, NoReturn, TypeAlias

import numpy as np

from . import _native
from ._arrays import Array, DType, value_type
from ._call import Call, columns_in_turn, exported, wait_for_streams, whole_number
from ._device_operator import DeviceOperator
from ._devices import Device, private_device
from ._matrix import Matrix
from ._operators import analysed, types_of
from ._views import View


def _with_entries(A: Any, device: Device | str | None) -> Matrix | View:
    matrix = analysed(A, device)
    if not isinstance(matrix, Matrix | View):
        raise TypeError(f"a preconditioner needs the entries of a matrix, not {type(A).__name__}")
    return matrix


def _native_operator(A: Matrix | View, dtype: DType, device: Device) -> _native.Operator:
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


class Factors(NamedTuple):
    """What `ilu` has computed. `depth` is the longest chain of rows that wait for each other.

    `drop_tolerance` is the one that was used, or None for level 0. `shift` is the share by which
    the diagonal had to be enlarged.
    """

    is_cholesky: bool
    block_size: int
    entries: int
    bytes: int
    depth: int
    drop_tolerance: float | None
    mended_pivots: int
    shift: float


_Maker: TypeAlias = Callable[[_native.Device, _native.Operator], _native.Preconditioner]


def _device_of(A: Matrix | View, device: Device | str | None) -> Device:
    return A.device if isinstance(A, Matrix) else Call(A.values, [], device).device


class Preconditioner(DeviceOperator):
    """An approximate inverse of a matrix, which keeps its values until it is refreshed.

    `M @ r` applies it. It is a LinearOperator, so the solvers of SciPy and CuPy take it as M too.
    `preconditioner`, `jacobi`, `amg`, `ilu` and the like make one. `print` shows what it holds.
    """

    def __init__(self, A: Matrix | View, device: Device, make: _Maker) -> None:
        """Not public: call `preconditioner`."""
        super().__init__(value_type(*types_of(A)), A.shape)
        self._A, self.device, self._make = A, device, make
        self._by_type: dict[DType, _native.Preconditioner] = {}
        self._native_for(self.dtype)

    def __str__(self) -> str:
        return self._native_for(self.dtype).summary().rstrip()

    @property
    def levels(self) -> list[Level]:
        """Multigrid's, from the finest down. Other preconditioners have none."""
        found = self._native_for(self.dtype).levels()
        return [Level(one.rows, one.entries, one.block_size, one.bytes) for one in found]

    @property
    def factors(self) -> Factors | None:
        """Those of `ilu`. Other preconditioners have none."""
        found = self._native_for(self.dtype).factors()
        return None if found is None else Factors(*(getattr(found, key) for key in Factors._fields))

    @property
    def singular_row(self) -> int | None:
        """The first row with a zero on the diagonal, or of the first singular block."""
        return self._native_for(self.dtype).singular_row()

    def refresh(self, A: Any) -> None:
        """Takes the values that A has now. Every solver that has this preconditioner sees them."""
        self._require_refreshable()
        A = _with_entries(A, self.device)
        if (given := value_type(*types_of(A))) != self.dtype:
            raise TypeError(f"A is {given}, but the preconditioner is {self.dtype}")
        wait_for_streams(self.device)
        for dtype, preconditioner in list(self._by_type.items()):
            preconditioner.refresh(_native_operator(A, dtype, self.device))
        self._A = A

    def _require_refreshable(self) -> None:
        pass

    def _rmatvec(self, x: Array) -> NoReturn:
        raise NotImplementedError(
            "a preconditioner has no transpose; make one of A.T, or use a method that needs none"
        )

    def _apply_to_vectors(self, call: Call, x: Array, y: Array) -> None:
        apply, export = self._native_for(call.dtype).apply, call.library.export
        if x.ndim == 1:
            call.run(apply, export(x[None]), export(y[None]))
            return
        found = call.empty(x.shape[1], self.shape[0])
        call.run(apply, export(call.library.cast(x.swapaxes(0, 1), call.dtype)), export(found))
        y[...] = found.swapaxes(0, 1)

    def _native_for(self, dtype: DType) -> _native.Preconditioner:
        if dtype not in self._by_type:
            wait_for_streams(self.device)
            A = _native_operator(self._A, dtype, self.device)
            made = self._make(private_device(self.device, 0), A)
            # Of two threads that get here, both must use the one that `refresh` will find.
            self._by_type.setdefault(dtype, made)
        return self._by_type[dtype]


class _BlockDiagonal(Preconditioner):
    def __init__(self, parts: list[Preconditioner]) -> None:
        if any(part.device.name != parts[0].device.name for part in parts):
            raise ValueError(f"the parts are on {sorted({part.device.name for part in parts})}")
        size = sum(part.shape[0] for part in parts)
        super(Preconditioner, self).__init__(value_type(*types_of(*parts)), (size, size))
        self._parts, self.device, self._by_type = parts, parts[0].device, {}

    def _require_refreshable(self) -> None:
        raise ValueError("the parts of a block_diagonal have matrices of their own; refresh each")

    def _native_for(self, dtype: DType) -> _native.Preconditioner:
        if dtype not in self._by_type:
            parts = [part._native_for(dtype) for part in self._parts]
            self._by_type[dtype] = _native.block_diagonal(parts)
        return self._by_type[dtype]


def preconditioner(
    name: str,
    A: Any,
    *,
    block_size: int = 0,
    near_null_space: Array | None = None,
    full_precision: bool = False,
    drop_tolerance: float | None = None,
    max_fill: float | None = None,
    allow_cholesky: bool = True,
    device: Device | str | None = None,
) -> Preconditioner:
    """The one with a name such as "jacobi". The error for an unknown name lists them all."""
    matrix = _with_entries(A, device)
    place = _device_of(matrix, device)
    modes = near_null_space
    if modes is not None:
        modes = columns_in_turn("near_null_space", modes, matrix.shape[0], place)

    def make(own: _native.Device, A: _native.Operator) -> _native.Preconditioner:
        return _native.named_preconditioner(
            own,
            name,
            A,
            whole_number("block_size", block_size),
            exported(modes),
            full_precision,
            drop_tolerance,
            max_fill,
            allow_cholesky,
        )

    return Preconditioner(matrix, place, make)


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
    return preconditioner(
        "amg",
        A,
        block_size=block_size or 0,
        near_null_space=near_null_space,
        full_precision=full_precision,
        device=device,
    )


def ilu(
    A: Any,
    drop_tolerance: float | None = None,
    *,
    max_fill: float | None = None,
    block_size: int | None = None,
    allow_cholesky: bool = True,
    device: Device | str | None = None,
) -> Preconditioner:
    """Incomplete LU factors, or Cholesky's if A is Hermitian with a diagonal of one sign.

    By default they have the pattern of A, in blocks of `block_size`, and are computed where A is.
    With a `drop_tolerance`, the host scales and reorders A, and keeps all entries above that share
    of their pivots. With 0 they are complete. The tolerance is raised if the factors would have
    over `max_fill` times the entries of A.
    """
    return preconditioner(
        "ilu",
        A,
        block_size=block_size or 0,
        drop_tolerance=drop_tolerance,
        max_fill=max_fill,
        allow_cholesky=allow_cholesky,
        device=device,
    )


def triangular(
    A: Any,
    lower: bool | str = True,
    *,
    unit_diagonal: bool = False,
    device: Device | str | None = None,
) -> Preconditioner:
    """The exact inverse of one triangle of A, so that `M @ b` is a triangular solve.

    `lower` may also be the name of the triangle, "lower" or "upper".
    """
    if isinstance(lower, str):
        if lower not in ("upper", "lower"):
            raise ValueError(f"the triangle is {lower!r}, not 'upper' or 'lower'")
        lower = lower == "lower"
    matrix = _with_entries(A, device)
    return Preconditioner(
        matrix,
        _device_of(matrix, device),
        lambda own, A: _native.triangular(own, A, bool(lower), bool(unit_diagonal)),
    )


def block_diagonal(parts: Iterable[Preconditioner]) -> Preconditioner:
    """Each part works on its own range of rows, which follow each other in this order.

    It shares the parts, so refresh those.
    """
    listed = list(parts)
    if not listed:
        raise ValueError("block_diagonal needs at least one part")
    for part in listed:
        if not isinstance(part, Preconditioner):
            raise TypeError(
                f"a part is a {type(part).__name__}; pass preconditioners, such as windrow.amg(A)"
            )
    return _BlockDiagonal(listed)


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
