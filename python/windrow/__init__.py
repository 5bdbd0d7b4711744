"""Fast, repeatable sparse products, vector operations and solvers, on CPUs and GPUs."""

from ._batch import BatchMatrix
from ._conversions import to_bsr, to_sell
from ._devices import Device
from ._matrix import Matrix
from ._native import version as __version__
from ._preconditioners import (
    Preconditioner,
    amg,
    block_diagonal,
    block_jacobi,
    ilu,
    jacobi,
    preconditioner,
    rigid_body_modes,
    triangular,
)
from ._products import multiply, multiply_add
from ._renumbering import Renumbering, renumbering
from ._reports import SolveReport, SolveReports
from ._solvers import SolveProgress, Solver, bicgstab, cg, gmres, minres, solve
from ._vectors import (
    copy,
    dot,
    dot_multi,
    fill,
    fill_each,
    linear_combination,
    linear_combination_each,
    linear_sum,
    linear_sum_each,
    multiply_elements,
    norm,
    scale,
    scale_add_multi,
    scale_add_multi_each,
    scale_each,
    weighted_squares,
    wrms_norms,
)
from ._views import BsrView, PackedView, SellView, inspect, validate

__all__ = [
    "BatchMatrix",
    "BsrView",
    "Device",
    "Matrix",
    "PackedView",
    "Preconditioner",
    "Renumbering",
    "SellView",
    "SolveProgress",
    "SolveReport",
    "SolveReports",
    "Solver",
    "__version__",
    "amg",
    "bicgstab",
    "block_diagonal",
    "block_jacobi",
    "cg",
    "copy",
    "dot",
    "dot_multi",
    "fill",
    "fill_each",
    "gmres",
    "ilu",
    "inspect",
    "jacobi",
    "linear_combination",
    "linear_combination_each",
    "linear_sum",
    "linear_sum_each",
    "minres",
    "multiply",
    "multiply_add",
    "multiply_elements",
    "norm",
    "preconditioner",
    "renumbering",
    "rigid_body_modes",
    "scale",
    "scale_add_multi",
    "scale_add_multi_each",
    "scale_each",
    "solve",
    "to_bsr",
    "to_sell",
    "triangular",
    "validate",
    "weighted_squares",
    "wrms_norms",
]
