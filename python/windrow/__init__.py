"""Fast, repeatable sparse products, vector operations and solvers, on CPUs and GPUs."""

from ._devices import Device
from ._matrix import Matrix
from ._native import version as __version__
from ._preconditioners import (
    Preconditioner,
    amg,
    block_jacobi,
    jacobi,
    preconditioner,
    rigid_body_modes,
)
from ._products import multiply, multiply_add
from ._solvers import SolveProgress, Solver, SolveReport, bicgstab, cg, gmres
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
from ._views import PackedView, SellView, validate

__all__ = [
    "Device",
    "Matrix",
    "PackedView",
    "Preconditioner",
    "SellView",
    "SolveProgress",
    "SolveReport",
    "Solver",
    "__version__",
    "amg",
    "bicgstab",
    "block_jacobi",
    "cg",
    "copy",
    "dot",
    "dot_multi",
    "fill",
    "fill_each",
    "gmres",
    "jacobi",
    "linear_combination",
    "linear_combination_each",
    "linear_sum",
    "linear_sum_each",
    "multiply",
    "multiply_add",
    "multiply_elements",
    "norm",
    "preconditioner",
    "rigid_body_modes",
    "scale",
    "scale_add_multi",
    "scale_add_multi_each",
    "scale_each",
    "validate",
    "weighted_squares",
    "wrms_norms",
]
