"""Solves Stokes flow in a box whose lid slides, with MINRES and multigrid on the velocity.

python stokes.py [--cells N] [--device cuda]
"""

import argparse
from typing import Any

import numpy as np
import scipy.sparse as sp
import windrow


def assemble(n: int) -> tuple[Any, Any, Any]:
    """On a staggered grid of n x n cells: the viscous terms K, the divergence B, and the force."""
    across = sp.eye_array(n)
    along = sp.eye_array(n - 1)
    difference = sp.eye_array(n, n - 1) - sp.eye_array(n, n - 1, k=-1)
    walls = np.zeros(n)
    walls[[0, -1]] = 2  # A wall is half a cell away.
    normal = difference.T @ difference
    tangential = difference @ difference.T + sp.diags_array(walls)
    K = sp.block_diag(
        [
            sp.kron(across, normal) + sp.kron(tangential, along),
            sp.kron(along, tangential) + sp.kron(normal, across),
        ]
    )
    B = sp.hstack([sp.kron(across, difference), sp.kron(difference, across)])
    force = np.zeros((2, n, n - 1))
    force[0, -1] = 2  # The lid has the speed 1.
    return K.tocsr(), B.tocsr(), force.ravel()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=256, help="along a side; an even number")
    parser.add_argument("--device", default="best")
    arguments = parser.parse_args()
    n, device = arguments.cells, arguments.device
    K, B, force = assemble(n)
    b = np.concatenate([force, np.zeros(n * n)])
    constant_pressure = np.concatenate([0 * force, np.ones(n * n)])

    A = windrow.Matrix(sp.block_array([[K, B.T], [B, None]]), device)
    # The pressure's mass matrix stands in for B K⁻¹ Bᵀ. On this grid it is the identity.
    mass = sp.eye_array(n * n)
    M = windrow.block_diagonal([windrow.amg(K, device=device), windrow.jacobi(mass, device=device)])
    x, report = windrow.minres(A, b, M=M, null_space=constant_pressure)

    middle = x[: n * (n - 1)].reshape(n, n - 1)[:, n // 2 - 1]
    print(f"{len(b):,} unknowns: {report.reason} in {report.iterations} iterations")
    print(f"Below the vortex, the flow returns with the speed {-middle.min():.3f}")


if __name__ == "__main__":
    main()
