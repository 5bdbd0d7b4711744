"""Writes a bracket problem as amg_system.hpp describes: bracket.py MESHES NAME FILE.

MESHES holds the mesh, and the module `fem`, which assembles on it. The numbering is banded, unless
NAME ends in /mesher.
"""

import importlib
import sys
from pathlib import Path

import numpy as np


def main(meshes: str, wanted: str, target: str) -> None:
    sys.path.insert(0, meshes)
    sys.dont_write_bytecode = True
    fem = importlib.import_module("fem")
    mesh = fem.load(Path(meshes, "bracket.npz"))
    unknowns = {"bracket-poisson": 1, "bracket-elastic": 3}[wanted.removesuffix("/mesher")]
    grid = fem.refine(*mesh) if unknowns == 1 else mesh
    points, rows, columns, blocks = fem.assemble(*grid, unknowns)
    is_banded = not wanted.endswith("/mesher")
    number = fem.rcm_number(rows, columns) if is_banded else fem.xp.arange(len(points))
    A = fem.csr(number[rows], number[columns], blocks)
    modes = fem.rigid_modes(points[number.argsort()]).T[: 0 if unknowns == 1 else None]
    with open(target, "wb") as file:
        np.array([A.shape[0], A.nnz, unknowns, len(modes), 0], np.int64).tofile(file)
        for array in (A.indptr, A.indices, A.data, modes):
            np.ascontiguousarray(fem.host(array)).tofile(file)


if __name__ == "__main__":
    main(*sys.argv[1:])
