"""How solves went."""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn

import numpy as np

from . import _native
from ._arrays import Array

BATCH_METHODS = ("auto", "lu", "cg", "bicgstab", "gmres")
# As windrow::SystemReport is laid out.
SYSTEM_REPORT = np.dtype(
    [
        ("reason", "i4"),
        ("method", "i4"),
        ("iterations", "i8"),
        ("residual", "f8"),
        ("relative_residual", "f8"),
    ]
)


class Attempt(NamedTuple):
    """What an automatic solve has tried, why, and how that ended."""

    method: str
    preconditioner: str
    why: str
    reason: str
    iterations: int
    relative_residual: float


@dataclass(frozen=True)
class SolveReport:
    """`residual` is the true one, of the x that is returned. `history` is the recurrence's.

    If the solve has not converged, `hint` says what the preconditioner has found amiss.
    `attempts` lists what an automatic solve has tried.
    """

    converged: bool
    reason: str
    iterations: int
    residual: float
    relative_residual: float
    history: Array = field(repr=False, compare=False)
    hint: str = ""
    attempts: tuple[Attempt, ...] = ()
    renumbered_iterations: int = 0

    def __bool__(self) -> NoReturn:
        # It stands where SciPy returns `info`, which is false for success.
        raise TypeError("a SolveReport is neither true nor false; use its `converged`")


def report_from(native: _native.SolveReport) -> SolveReport:
    return SolveReport(
        native.converged(),
        native.reason,
        native.iterations,
        native.residual,
        native.relative_residual,
        np.array(native.history),
        native.hint,
        tuple(Attempt(*(getattr(one, key) for key in Attempt._fields)) for one in native.attempts),
        native.renumbered_iterations,
    )


@dataclass(frozen=True, eq=False)
class SolveReports:
    """For several systems. `reports[i]` is one SolveReport, and each field is a NumPy array."""

    converged: Array
    iterations: Array
    residual: Array
    relative_residual: Array
    _report_of: Callable[[int], SolveReport] = field(repr=False)

    def __len__(self) -> int:
        return len(self.converged)

    def __getitem__(self, system: int) -> SolveReport:
        return self._report_of(operator.index(system))

    def __iter__(self) -> Iterator[SolveReport]:
        return map(self._report_of, range(len(self)))

    def __bool__(self) -> NoReturn:
        raise TypeError("SolveReports are neither true nor false; use their `converged.all()`")


def reports_of_columns(reports: Sequence[SolveReport]) -> SolveReports:
    return SolveReports(
        np.array([report.converged for report in reports], bool),
        np.array([report.iterations for report in reports], np.int64),
        np.array([report.residual for report in reports]),
        np.array([report.relative_residual for report in reports]),
        reports.__getitem__,
    )


def reports_of_batch(records: Array) -> SolveReports:
    converged = records["reason"] <= 1  # Those are "converged" and "zero_rhs".

    def report_of(system: int) -> SolveReport:
        reason, method, iterations, residual, relative = records[system].item()
        name, used = _native.reason_name(reason), BATCH_METHODS[method]
        last = Attempt(used, "none" if used == "lu" else "jacobi", "", name, iterations, relative)
        return SolveReport(
            bool(converged[system]), name, iterations, residual, relative, np.empty(0), "", (last,)
        )

    return SolveReports(
        converged,
        records["iterations"],
        records["residual"],
        records["relative_residual"],
        report_of,
    )
