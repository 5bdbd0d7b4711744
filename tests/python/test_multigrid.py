import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg as sla
import windrow
from numpy.testing import assert_allclose, assert_array_equal


def poisson(side, is_held=True):
    line = scipy.sparse.diags([-1.0, 2, -1], [-1, 0, 1], (side, side)).tolil()
    line[0, 0] = line[-1, -1] = 2 if is_held else 1
    return scipy.sparse.csr_array(scipy.sparse.kronsum(line, line))


@pytest.mark.parametrize("dtype", [np.float32, float, complex])
def test_multigrid_has_the_same_bits_everywhere(lib, random, dtype):
    S, b = poisson(20).astype(dtype), random.array(400, dtype)
    modes = np.ones((400, 1), dtype)
    A = windrow.Matrix(lib.sparse(S))
    x, report = windrow.cg(A, lib.array(b), M=windrow.amg(A, lib.array(modes)))
    assert report.converged and report.iterations <= 11 and report.hint == ""
    assert_array_equal(lib.host(x), windrow.cg(S, b, M=windrow.amg(S, modes[:, 0]))[0])


def test_scipy_takes_it_and_so_do_wider_vectors(random):
    S = poisson(20)
    M = windrow.amg(S.astype(np.float32))
    b = random.array(400, complex)
    x, info = sla.bicgstab(S, b, M=M, maxiter=8, atol=0)
    assert info == 0
    assert_allclose(S @ x, b, atol=1e-3)
    assert windrow.cg(S, b, M="amg")[1].iterations <= 11


def test_it_prints_its_levels_and_follows_a_refresh(random):
    S, r = poisson(20), random.array(400)
    M = windrow.amg(S, full_precision=True)
    assert M.levels[0][:3] == (400, S.nnz, 1)
    assert f"Multigrid with {len(M.levels)} levels" in str(M) and "complexity" in str(M)
    before = M @ r
    M.refresh(4 * S)
    assert_array_equal(4 * (M @ r), before)
    with pytest.raises(ValueError, match="another pattern"):
        M.refresh(S @ S)


def test_the_report_says_why_it_cannot_help(random):
    waves = poisson(30) - scipy.sparse.identity(900) / 2
    _, report = windrow.gmres(waves, random.array(900), M="amg", max_iterations=10)
    assert not report.converged and "indefinite" in report.hint


def test_a_null_space_is_projected_out(lib, random):
    S, b = poisson(12, is_held=False), random.array(144)
    ones = lib.array(np.ones(144, int))
    x, report = windrow.cg(lib.sparse(S), lib.array(b), M="amg", null_space=ones)
    assert report.converged and abs(lib.host(x).mean()) < 1e-12
    assert_allclose(S @ lib.host(x), b - b.mean(), atol=1e-6)


def test_rigid_body_modes_are_columns(lib):
    modes = lib.host(windrow.rigid_body_modes(lib.array([[5, 7], [6, 9]])))
    assert_array_equal(modes, [[1, 0, 0], [0, 1, 0], [1, 0, -2], [0, 1, 1]])


def test_shapes_that_are_the_wrong_way_round_are_named():
    with pytest.raises(ValueError, match=r"shape \(2, 16\), but must have 16 rows"):
        windrow.amg(poisson(4), np.ones((2, 16)))
    with pytest.raises(ValueError, match="a row for each node"):
        windrow.rigid_body_modes(np.ones((3, 10)))


def test_the_example_bends_a_beam(tmp_path):
    pytest.importorskip("skfem")
    pytest.importorskip("matplotlib")
    example = Path(__file__).parents[2] / "examples" / "elasticity.py"
    command = [sys.executable, example, "--cells", "4", "--plot", tmp_path / "plot.png"]
    text = subprocess.check_output(command, text=True, env=os.environ | {"MPLBACKEND": "agg"})
    multigrid, jacobi = re.findall(r"converged in (\d+) .* by ([\d.]+) mm", text)
    assert 10 * int(multigrid[0]) < int(jacobi[0]) and multigrid[1] == jacobi[1]
    # Beam theory gives 2.25 mm, and so few linear elements are somewhat stiffer.
    assert 1.5 < float(multigrid[1]) < 2.3
    assert (tmp_path / "plot.png").stat().st_size > 0
