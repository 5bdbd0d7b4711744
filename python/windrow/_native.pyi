# An `object` is a contiguous array, or its DLPack capsule. As a coefficient, it may be a complex.

import enum
from collections.abc import Callable
from typing import Any

version: str

class Device:
    def __new__(
        cls, name: str, threads: int, stream: int, tuning: str, check_numerics: bool, /
    ) -> Device: ...
    def description(self) -> str: ...
    def synchronize(self) -> None: ...

def full_name(name: str, /) -> str: ...
def writable_view(capsule: object, trusts_old_capsules: bool, /) -> Any: ...

class Operand:
    def multiply(
        self, device: Device, alpha: object, x: object, beta: object, y: object, /
    ) -> None: ...
    def multiply_dense(
        self,
        device: Device,
        alpha: object,
        x: object,
        x_by_rows: bool,
        beta: object,
        y: object,
        y_by_rows: bool,
        /,
    ) -> None: ...
    def multiply_add(self, device: Device, x: object, y: object, z: object, /) -> None: ...

class SparseArrays:
    def __init__(
        self,
        rows: int,
        cols: int,
        of_rows: object,
        columns: object,
        values: object,
        is_coo: bool,
        block_rows: int,
        block_cols: int,
        /,
    ) -> None: ...
    def validate(self, device: Device, /) -> None: ...
    def operand(self) -> Operand: ...

class SlicedArrays:
    def __init__(
        self,
        rows: int,
        cols: int,
        slice_height: int,
        offsets: object,
        columns: object,
        values: object,
        base: int,
        lengths: object,
        widest_slice: int,
        /,
    ) -> None: ...
    def inspect(self, device: Device, /) -> int: ...
    def validate(self, device: Device, /) -> None: ...
    def operand(self) -> Operand: ...

class Converted:
    sizes: list[int]
    def copy_to(self, offsets: object, columns: object, values: object, /) -> None: ...

def to_sell(device: Device, A: SparseArrays, height: int, /) -> Converted: ...
def to_csr(device: Device, A: SparseArrays | SlicedArrays, /) -> Converted: ...
def to_bsr(device: Device, A: SparseArrays, height: int, width: int, /) -> Converted: ...

class Matrix:
    was_given_as_sorted_csr: bool
    def entries(self) -> int: ...
    def operand(self, transposes: bool, conjugates: bool, /) -> Operand: ...
    def update_values(self, device: Device, values: object, /) -> None: ...
    def zero_values(self, device: Device, /) -> None: ...
    def prepare(self, device: Device, transposes: bool, /) -> None: ...
    def to_csr(
        self, device: Device, offsets: object, columns: object, values: object, /
    ) -> None: ...
    def diagonal(self, device: Device, d: object, /) -> None: ...

class Symmetry(enum.Enum):
    general = ...
    symmetric = ...
    hermitian = ...

def build_matrix(
    device: Device, A: SparseArrays, values_change_often: bool, symmetry: Symmetry, /
) -> Matrix: ...

class Triangle(enum.Enum):
    upper = ...
    lower = ...

class StorageOrder(enum.Enum):
    by_rows = ...
    by_columns = ...

def packed_operand(
    n: int, triangle: Triangle, values: object, order: StorageOrder, /
) -> Operand: ...
def multiply_packed_batch(
    device: Device,
    count: int,
    n: int,
    triangle: Triangle,
    values: object,
    order: StorageOrder,
    alpha: object,
    x: object,
    beta: object,
    y: object,
    /,
) -> None: ...
def copy(device: Device, x: object, z: object, /) -> None: ...
def multiply_elements(device: Device, x: object, y: object, z: object, /) -> None: ...
def fill_each(device: Device, like: object, c: object, Z: list[object], /) -> None: ...
def scale_each(device: Device, c: object, X: list[object], Z: list[object], /) -> None: ...
def sum_each(
    device: Device,
    like: object,
    a: object,
    X: list[object],
    b: object,
    Y: list[object],
    Z: list[object],
    /,
) -> None: ...
def combine_each(device: Device, c: object, X: list[list[object]], Z: list[object], /) -> None: ...
def scale_add_each(
    device: Device, c: object, X: list[object], Y: list[list[object]], Z: list[list[object]], /
) -> None: ...
def dot_each(device: Device, x: object, Y: list[object], results: object, /) -> None: ...
def norm(device: Device, x: object, result: object, /) -> None: ...
def weigh_each(
    device: Device,
    root_mean: bool,
    X: list[object],
    W: list[object],
    mask: object,
    results: object,
    /,
) -> None: ...

class Attempt:
    method: str
    preconditioner: str
    why: str
    reason: str
    iterations: int
    relative_residual: float

class SolveReport:
    attempts: list[Attempt]
    reason: str
    iterations: int
    residual: float
    relative_residual: float
    history: list[float]
    hint: str
    renumbered_iterations: int
    def converged(self) -> bool: ...

class Operator: ...

class Level:
    rows: int
    entries: int
    block_size: int
    bytes: int

class Factors:
    is_cholesky: bool
    block_size: int
    entries: int
    bytes: int
    depth: int
    drop_tolerance: float | None
    mended_pivots: int
    shift: float

class Preconditioner:
    def factors(self) -> Factors | None: ...
    def levels(self) -> list[Level]: ...
    def summary(self) -> str: ...
    def apply(self, device: Device, r: object, z: object, /) -> None: ...
    def refresh(self, A: Operator, /) -> None: ...
    def singular_row(self) -> int | None: ...

class Solver:
    def refresh(self) -> None: ...
    def solve(
        self,
        b: object,
        x: object,
        start_from_zero: bool,
        rtol: float | None,
        atol: float,
        max_iterations: int,
        monitor: Callable[[int, float, float], bool] | None,
        monitor_interval: int,
        null_space: object,
        renumbers: bool | None,
    ) -> list[SolveReport]: ...

def matrix_operator(A: Operand, like: object, /) -> Operator: ...
def callback_operator(
    device: Device, like: object, apply: Callable[[Any, Any], None], /
) -> Operator: ...
def method_name(name: str, /) -> str: ...
def named_preconditioner(
    device: Device,
    name: str,
    A: Operator,
    block_size: int,
    near_null_space: object,
    full_precision: bool,
    drop_tolerance: float | None,
    max_fill: float | None,
    allow_cholesky: bool,
) -> Preconditioner: ...
def renumbering(device: Device, A: Operator, order: object, /) -> float: ...
def triangular(
    device: Device, A: Operator, is_lower: bool, has_unit_diagonal: bool, /
) -> Preconditioner: ...
def block_diagonal(parts: list[Preconditioner], /) -> Preconditioner: ...
def make_automatic(
    device: Device,
    A: Operator,
    block_size: int,
    near_null_space: object,
    restart: int,
    method: str | None,
    preconditioner: str | None,
) -> Solver: ...
def rigid_body_modes(
    device: Device, coordinates: object, dimensions: int, modes: object, /
) -> None: ...
def general_preconditioner(inverse: Operator, /) -> Preconditioner: ...
def make_solver(
    device: Device,
    method: str,
    A: Operator,
    M: Preconditioner | None,
    restart: int,
    flexible: bool,
    /,
) -> Solver: ...

class BatchSolver:
    def solve(
        self,
        b: object,
        x: object,
        reports: object,
        method: int,
        rtol: float | None,
        atol: float,
        max_iterations: int,
        start_from_zero: bool,
        restart: int,
        /,
    ) -> None: ...

class BatchMatrix:
    def update_values(self, device: Device, values: object, /) -> None: ...
    def multiply(self, device: Device, x: object, y: object, /) -> None: ...
    def solver(self, device: Device, keeps_factors: bool, /) -> BatchSolver: ...

def build_batch(
    device: Device,
    count: int,
    rows: int,
    cols: int,
    of_rows: object,
    columns: object,
    values: object,
    is_coo: bool,
    /,
) -> BatchMatrix: ...
def reason_name(reason: int, /) -> str: ...
