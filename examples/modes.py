"""Finds the lowest vibration modes of a steel bracket, with SciPy's LOBPCG and Windrow's multigrid.

LOBPCG works on a block of vectors, so each product and each cycle serves all of them at once.
Run it as: python modes.py [--cells N] [--modes K]
"""

import argparse
import itertools
import time
from typing import Any

import numpy as np
import scipy.sparse
import windrow
from scipy.sparse.linalg import lobpcg

THICKNESS, YOUNG, POISSON, DENSITY = 0.01, 210e9, 0.3, 7850
CORNERS = np.array(list(itertools.product((0, 1), repeat=3)))


def stiffness_of_cube(side: float) -> Any:
    """Of a trilinear element, with the three unknowns of each corner in turn."""
    shear = YOUNG / (2 + 2 * POISSON)
    lame = 2 * shear * POISSON / (1 - 2 * POISSON)
    total = np.zeros((8, 3, 8, 3))
    for point in 0.5 + (CORNERS - 0.5) / np.sqrt(3):
        hats = np.where(CORNERS, point, 1 - point)
        slopes = (2 * CORNERS - 1) * hats.prod(axis=1, keepdims=True) / hats
        pairs = np.einsum("ai,bj->aibj", slopes, slopes)
        total += lame * pairs + shear * pairs.transpose(0, 3, 2, 1)
        total += shear * np.einsum("akbk,ij->aibj", pairs, np.eye(3))
    return total.reshape(24, 24) * side / 8


def assemble(cells: int) -> tuple[Any, Any, Any]:
    """An L with a hole, whose back is fixed: K, the lumped masses, and the free nodes."""
    side = THICKNESS / cells
    places = np.indices((8 * cells, 4 * cells, 6 * cells)).reshape(3, -1).T
    x, y, z = ((places + 0.5) / cells).T
    places = places[((x < 1) | (z < 1)) & (np.hypot(x - 6, y - 2) > 1)]
    points, nodes = np.unique(
        (places[:, None] + CORNERS).reshape(-1, 3), axis=0, return_inverse=True
    )
    unknowns = (3 * nodes.reshape(-1, 8, 1) + np.arange(3)).reshape(-1, 24)
    rows, columns = np.repeat(unknowns, 24, axis=1).ravel(), np.tile(unknowns, 24).ravel()
    values = np.tile(stiffness_of_cube(side).ravel(), len(places))
    K = scipy.sparse.csr_array((values, (rows, columns)))
    mass = np.bincount(unknowns.ravel()) * DENSITY * side**3 / 8
    is_free = points[:, 0] > 0
    free = np.flatnonzero(np.repeat(is_free, 3))
    return K[free][:, free], mass[free], side * points[is_free]


def lowest_modes(K: Any, mass: Any, coordinates: Any, count: int) -> tuple[Any, int]:
    """The squares of the angular frequencies, and the iterations that they took."""
    scale = K.diagonal().max() / mass.max()  # LOBPCG's tolerance is absolute.
    A = windrow.Matrix(K / K.diagonal().max())
    M = windrow.amg(A, windrow.rigid_body_modes(coordinates), block_size=3)
    B = scipy.sparse.diags_array(mass / mass.max())
    start = np.random.default_rng(0).standard_normal((len(mass), count))
    values, _, history = lobpcg(
        A, start, B, M, tol=1e-7, maxiter=200, largest=False, retLambdaHistory=True
    )
    return scale * values, len(history)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=6, help="across the thickness")
    parser.add_argument("--modes", type=int, default=8)
    arguments = parser.parse_args()

    K, mass, coordinates = assemble(arguments.cells)
    start = time.perf_counter()
    values, iterations = lowest_modes(K, mass, coordinates, arguments.modes)
    print(f"{len(mass):,} unknowns, {iterations} iterations, {time.perf_counter() - start:.2f} s")
    for number, value in enumerate(values, 1):
        print(f"Mode {number}: {np.sqrt(value) / (2 * np.pi):,.0f} Hz")


if __name__ == "__main__":
    main()
