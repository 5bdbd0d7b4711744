"""The Krylov methods, and the automatic solve."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, NoReturn, TypeAlias

from . import _native
from ._arrays import Array, DType
from ._batch import BatchMatrix, BatchSolver
from ._call import Call, columns_in_turn, exported, kind_of_number, wait_for_streams, whole_number
from ._devices import Device, as_device, private_device
from ._matrix import Matrix
from ._operators import (
    analysed,
    as_inverse,
    is_operator,
    is_view,
    operator_of,
    types_of,
    with_entries,
)
from ._preconditioners import Preconditioner, preconditioner
from ._reports import report_from, reports_of_columns


class SolveProgress(NamedTuple):
    iterations: int
    residual: float
    relative_residual: float
    column: int = 0


Monitor: TypeAlias = Callable[[SolveProgress], bool | None]


_ADVICE = {
    "maxiter": "max_iterations, which for GMRES too counts iterations, not cycles",
    "tol": "rtol",
    "callback": "monitor, a function that gets a SolveProgress, not x",
    "M": "its name as preconditioner, or pass M itself to cg or gmres",
    "start_from_zero": "no x0",
}


def _refuse_options(names: Iterable[str]) -> None:
    for name in names:
        known = "rtol, atol, max_iterations, monitor, monitor_interval, null_space or renumbers"
        advice = _ADVICE.get(name, known)
        raise TypeError(f"a solve has no option {name}; pass {advice}")


def _refuse_for_batch(**options: Any) -> None:
    for name, value in options.items():
        if value is not None:
            raise TypeError(f"the solve of a batch has no option {name}")


class _Setting(NamedTuple):
    """What a native solver was made for."""

    module: Any
    place: str
    device: Device
    stream: int
    dtype: DType
    size: int


class Solver:
    """Solves A x = b as often as wanted, with one workspace.

    `method` is a name, such as "cg". With "auto" it chooses the method and M as `solve` does, and
    keeps what has worked. `near_null_space` and `block_size` then go to its preconditioners.

    A is a Matrix, a view, a sparse matrix, or whatever can be called or multiplied by a vector. So
    is M, an approximate inverse of A, unless it is a Preconditioner or the name of one, the factors
    of `splu` or `spilu`, or a solver of PyAMG. `restart` and `flexible` are GMRES's.

    A may also be a BatchMatrix, which has the further method "lu". Its factors are kept until its
    values change.
    """

    def __init__(
        self,
        method: str,
        A: Any,
        M: Any = None,
        *,
        restart: int = 30,
        flexible: bool = False,
        near_null_space: Array | None = None,
        block_size: int | None = None,
        device: Device | str | None = None,
    ) -> None:
        if not isinstance(method, str):
            raise TypeError("a Solver takes the name of a method first, and then A")
        restart = whole_number("restart", restart)
        self._in_use = threading.Lock()
        self._batch = BatchSolver(method, A, M, restart) if isinstance(A, BatchMatrix) else None
        if self._batch is not None:
            _refuse_for_batch(
                flexible=flexible or None, near_null_space=near_null_space, block_size=block_size
            )
            if device is not None and as_device(device).name != A.device.name:
                raise ValueError(f"this batch is on {A.device.name}, and is solved there")
            return
        is_automatic = method.lower() == "auto"
        if is_automatic and M is not None:
            raise TypeError("an automatic solve chooses M itself; pass yours to gmres or cg")
        if not is_automatic and (near_null_space is not None or block_size is not None):
            raise TypeError(f"{method} takes no near_null_space or block_size; pass them to amg")
        self._method = None if is_automatic else _native.method_name(method)
        self._modes, self._block_size = near_null_space, whole_number("block_size", block_size or 0)
        self._choices: tuple[str | None, str | None] = None, None
        self._A = analysed(A, device)
        self._device = device or (self._A.device if isinstance(self._A, Matrix) else None)
        if isinstance(M, str):
            M = preconditioner(M, self._A, device=self._device)
        self._M = analysed(as_inverse(M), self._device)
        if not is_operator(self._A):
            raise TypeError(
                f"A is a {type(A).__name__}; pass a matrix, a LinearOperator or a function"
            )
        if getattr(M, "ndim", 2) == 1:
            raise TypeError("M is a vector; pass a diagonal matrix, or 'jacobi'")
        if not (M is None or isinstance(M, Preconditioner) or is_operator(self._M)):
            raise TypeError(
                f"M is a {type(M).__name__}; pass windrow.jacobi(A), windrow.amg(A), or a "
                "matrix, LinearOperator or function that applies an approximate inverse of A"
            )
        self._basis = restart, flexible
        self._made: tuple[_Setting, _native.Solver, list[object]] | None = None

    def solve(
        self,
        b: Array,
        x0: Array | None = None,
        *,
        rtol: float | None = None,
        atol: float = 0,
        max_iterations: int | None = None,
        monitor: Monitor | None = None,
        monitor_interval: int = 10,
        null_space: Array | None = None,
        renumbers: bool | None = None,
        **unknown: NoReturn,
    ) -> tuple[Array, Any]:
        """Returns a new x, and a SolveReport. A monitor cancels by returning False.

        If b has several columns, or A is a batch, it returns SolveReports instead. `max_iterations`
        is 20,000 by default, and 1,000 for a batch.

        `null_space` has a column for each vector that a singular A maps to zero. x is returned
        without them, and if A is Hermitian they are taken out of b too.

        With Jacobi or no M, a long solve goes over to a copy of A in a banded numbering, once it
        sees that it pays. `renumbers` makes it do so from the start, or never.
        """
        _refuse_options(unknown)
        usual_limit = 20_000 if self._batch is None else 1000
        limit = (
            usual_limit
            if max_iterations is None
            else whole_number("max_iterations", max_iterations)
        )
        b, atol = b.toarray() if hasattr(b, "toarray") else b, atol or 0
        if self._batch is not None:
            _refuse_for_batch(monitor=monitor, null_space=null_space, renumbers=renumbers)
            with self._occupied():
                return self._batch.solve(b, x0, rtol, atol, limit)
        guesses = [] if x0 is None else [kind_of_number(x0)]
        call = Call(b, [*types_of(self._A, self._M), *guesses], self._device)
        given = call.adopt("b", b)
        shape = tuple(given.shape)
        if len(shape) not in (1, 2):
            raise ValueError(f"b has the shape {shape}, but must be a vector or have columns")
        if (size := getattr(self._A, "shape", shape))[0] != shape[0]:
            raise ValueError(f"b has {shape[0]} rows, but A has the shape {tuple(size)}")
        count = shape[1] if len(shape) == 2 else 1
        # A copy, since a callback may change b, or resize it.
        own_b = call.library.copy(given.reshape(shape[0], count).swapaxes(0, 1), call.dtype)
        x = call.empty(count, shape[0])
        if x0 is not None:
            guess = call.adopt("x0", x0)
            if tuple(guess.shape) not in (shape, shape[:1]):
                raise ValueError(f"x0 has the shape {tuple(guess.shape)}, but b has {shape}")
            x[...] = guess.swapaxes(0, -1)
        if null_space is not None:
            null_space = columns_in_turn("null_space", null_space, shape[0], call.device)

        def goes_on(*progress: Any) -> bool:
            answer = None if monitor is None else monitor(SolveProgress(*progress))
            return answer is None or bool(answer)

        with self._occupied():
            natives = self._native_for(call, shape[0]).solve(
                call.library.export(own_b),
                call.library.export(x),
                x0 is None,
                rtol,
                atol,
                limit,
                None if monitor is None else goes_on,
                whole_number("monitor_interval", monitor_interval),
                exported(null_space),
                renumbers,
            )
        reports = [report_from(native) for native in natives]
        if count == 1:
            return call.library.hand_back(x[0]), reports[0]
        return call.library.hand_back(x.swapaxes(0, 1)), reports_of_columns(reports)

    def refresh(self, A: Any = None) -> None:
        """Takes new values on the same pattern, and gives them to the preconditioner too.

        They are those of A, a sparse matrix, or else those that the solver's Matrix has now.
        """
        if self._batch is not None:
            _refuse_for_batch(A=A)  # It sees the batch's new values by itself.
            return
        with self._occupied():
            if isinstance(self._M, Preconditioner):
                self._M._require_refreshable()  # Before A is changed.
            if A is not None and A is not self._A:
                if not isinstance(self._A, Matrix):
                    raise TypeError("only a Solver that was made from a matrix takes new values")
                self._A.update_values(A.tocsr() if isinstance(A, Matrix) else A)
            if isinstance(self._M, Preconditioner):
                self._M.refresh(self._A)
            elif self._method is None and self._made is not None:
                wait_for_streams(self._made[0].device)
                self._made[1].refresh()

    @contextmanager
    def _occupied(self) -> Iterator[None]:
        if not self._in_use.acquire(blocking=False):
            raise RuntimeError("this Solver is in the middle of another solve; make one for each")
        try:
            yield
        finally:
            self._in_use.release()

    def _native_for(self, call: Call, size: int) -> _native.Solver:
        key = _Setting(call.library.module, call.place, call.device, call.stream, call.dtype, size)
        matrix = self._A if self._method is not None else with_entries(self._A, call.device)
        # A view's arrays, and what was copied just now, may have changed since the last solve.
        is_stale = is_view(self._A) or is_view(self._M) or matrix is not self._A
        if is_stale or self._made is None or self._made[0] != key:
            kept: list[object] = [matrix]
            device = private_device(call.device, call.stream)
            if isinstance(self._M, Preconditioner):
                M = self._M._native_for(call.dtype)
            elif self._M is not None:
                M = _native.general_preconditioner(operator_of(self._M, call, device, size, kept))
            else:
                M = None
            A = operator_of(matrix, call, device, size, kept)
            if self._method is not None:
                made = _native.make_solver(device, self._method, A, M, *self._basis)
            else:
                modes = self._modes
                if modes is not None:
                    modes = columns_in_turn("near_null_space", modes, size, call.device)
                made = _native.make_automatic(
                    device, A, self._block_size, exported(modes), self._basis[0], *self._choices
                )
            self._made = key, made, kept
        return self._made[1]


def solve(
    A: Any,
    b: Array,
    x0: Array | None = None,
    *,
    method: str | None = None,
    preconditioner: str | None = None,
    near_null_space: Array | None = None,
    block_size: int | None = None,
    device: Device | str | None = None,
    **options: Any,
) -> tuple[Array, Any]:
    """One solve with any square matrix. It chooses the method and the preconditioner.

    The names `method` and `preconditioner` fix those choices. The report's `attempts` say what it
    tried, and why. Elasticity is solved faster with its `rigid_body_modes` as `near_null_space`.
    The other options are those of `Solver.solve`.
    """
    if not isinstance(preconditioner, str | None):
        raise TypeError("solve takes the name of a preconditioner; pass yours to cg or gmres as M")
    first, M = (method or "auto", preconditioner) if isinstance(A, BatchMatrix) else ("auto", None)
    solver = Solver(
        first, A, M, near_null_space=near_null_space, block_size=block_size, device=device
    )
    solver._choices = None if method == "auto" else method, preconditioner
    if solver._batch is not None:
        solver._batch.keeps_factors = False
    return solver.solve(b, x0, **options)


def minres(
    A: Any,
    b: Array,
    x0: Array | None = None,
    *,
    M: Any = None,
    device: Device | str | None = None,
    **options: Any,
) -> tuple[Array, Any]:
    """One solve with a Hermitian A and a definite M. The options are those of `Solver.solve`."""
    return Solver("minres", A, M, device=device).solve(b, x0, **options)


def cg(
    A: Any,
    b: Array,
    x0: Array | None = None,
    *,
    M: Any = None,
    device: Device | str | None = None,
    **options: Any,
) -> tuple[Array, Any]:
    """One solve with a definite matrix. The options are those of `Solver.solve`."""
    return Solver("cg", A, M, device=device).solve(b, x0, **options)


def bicgstab(
    A: Any,
    b: Array,
    x0: Array | None = None,
    *,
    M: Any = None,
    device: Device | str | None = None,
    **options: Any,
) -> tuple[Array, Any]:
    """One solve with any matrix. The options are those of `Solver.solve`."""
    return Solver("bicgstab", A, M, device=device).solve(b, x0, **options)


def gmres(
    A: Any,
    b: Array,
    x0: Array | None = None,
    *,
    M: Any = None,
    restart: int = 30,
    flexible: bool = False,
    device: Device | str | None = None,
    **options: Any,
) -> tuple[Array, Any]:
    """One solve with any matrix. The other options are those of `Solver.solve`."""
    return Solver("gmres", A, M, restart=restart, flexible=flexible, device=device).solve(
        b, x0, **options
    )
