"""Bends a beam, and plots how CG converges with multigrid and with Jacobi.

It needs scikit-fem and Matplotlib: python elasticity.py [--cells N] [--plot FILE]
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import skfem
import windrow
from skfem.models.elasticity import lame_parameters, linear_elasticity


def assemble(cells: int) -> tuple[Any, Any, Any]:
    """A steel beam under its own weight, held at x = 0: A, b, and where its free nodes are."""
    across = np.linspace(0, 1, cells + 1)
    mesh = skfem.MeshTet.init_tensor(np.linspace(0, 8, 8 * cells + 1), across, across)
    basis = skfem.Basis(mesh, skfem.ElementVector(skfem.ElementTetP1()), intorder=1)
    stiffness = linear_elasticity(*lame_parameters(210e9, 0.3)).assemble(basis)
    weight = skfem.LinearForm(lambda v, _: -7850 * 9.81 * v[2]).assemble(basis)
    is_free = mesh.p[0] > 0
    free = basis.nodal_dofs[:, is_free].T.ravel()  # The three unknowns of each node in turn.
    return stiffness[free][:, free], weight[free], mesh.p[:, is_free].T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=12, help="across the beam")
    parser.add_argument("--plot", default="elasticity.png")
    arguments = parser.parse_args()

    stiffness, b, coordinates = assemble(arguments.cells)
    A = windrow.Matrix(stiffness)
    preconditioners: dict[str, Callable[[], windrow.Preconditioner]] = {
        "Multigrid": lambda: windrow.amg(A, windrow.rigid_body_modes(coordinates), block_size=3),
        "Jacobi": lambda: windrow.jacobi(A),
    }
    for name, set_up in preconditioners.items():
        start = time.perf_counter()
        x, report = windrow.cg(A, b, M=set_up())
        seconds = time.perf_counter() - start
        outcome = f"{name}: {report.reason} in {report.iterations} iterations and {seconds:.2f} s"
        print(f"{outcome}; the tip sinks by {-1000 * x[2::3].min():.3f} mm")
        plt.semilogy(report.history / report.history[0], label=outcome)

    plt.title(f"CG on a beam with {len(b):,} unknowns")
    plt.xlabel("Iteration")
    plt.ylabel("Relative residual")
    plt.legend()
    plt.savefig(arguments.plot)


if __name__ == "__main__":
    main()
