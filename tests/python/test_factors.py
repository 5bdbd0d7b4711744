import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse
import windrow
from numpy.testing import assert_allclose, assert_array_equal


@pytest.mark.parametrize("dtype", [np.float32, float, complex])
@pytest.mark.parametrize("drop_tolerance", [None, 1e-2])
def test_factors_have_the_same_bits_everywhere(lib, random, dtype, drop_tolerance):
    S, r = random.definite(60, dtype).astype(dtype), random.array(60, dtype)
    M = windrow.ilu(windrow.Matrix(lib.sparse(S)), drop_tolerance)
    assert M.factors.is_cholesky and M.factors.drop_tolerance == drop_tolerance
    z = lib.host(M @ lib.array(r))
    assert_array_equal(z, windrow.ilu(S, drop_tolerance) @ r)
    assert np.linalg.norm(S @ z - r) < 0.1 * np.linalg.norm(r)


def test_complete_factors_need_no_diagonal_and_follow_a_refresh(random):
    S, r = random.definite(40)[::-1], random.array(40)
    M = windrow.ilu(S, 0)
    assert not M.factors.is_cholesky and M.factors.mended_pivots == 0 and "LU" in str(M)
    assert_allclose(S @ (M @ r), r, atol=1e-12)
    M.refresh(3 * S)
    assert_allclose(3 * S @ (M @ r), r, atol=1e-12)
    assert windrow.ilu(S, 0, max_fill=1.5).factors.entries <= 1.5 * S.nnz
    assert windrow.jacobi(S).factors is None


@pytest.mark.parametrize("lower", [True, False])
@pytest.mark.parametrize("unit", [True, False])
def test_a_triangular_solve_reads_one_triangle(lib, random, lower, unit):
    S, b = random.definite(30, complex) / 8, random.array(30, complex)
    M = windrow.triangular(windrow.Matrix(lib.sparse(S)), lower, unit_diagonal=unit)
    expected = scipy.linalg.solve_triangular(S.toarray(), b, lower=lower, unit_diagonal=unit)
    assert_allclose(lib.host(M @ lib.array(b)), expected, rtol=1e-10)


def test_a_block_diagonal_shares_its_parts(random):
    first, second, r = random.definite(20), random.definite(10), random.array(30)
    parts = [windrow.ilu(first), windrow.jacobi(second)]
    M = windrow.block_diagonal(parts)
    parts[1].refresh(2 * second)
    assert_array_equal(M @ r, np.concatenate([parts[0] @ r[:20], parts[1] @ r[20:]]))
    with pytest.raises(ValueError, match="refresh each"):
        M.refresh(first)
    with pytest.raises(TypeError, match="pass preconditioners"):
        windrow.block_diagonal([first])
    with pytest.raises(ValueError, match="drop_tolerance is -1"):
        windrow.ilu(first, -1)


def test_the_example_finds_the_vortex_in_as_many_iterations_on_any_grid():
    def run(cells):
        example = Path(__file__).parents[2] / "examples" / "stokes.py"
        text = subprocess.check_output([sys.executable, example, "--cells", cells], text=True)
        return map(float, re.search(r"converged in (\d+) .*\n.* ([\d.]+)\n", text).groups())

    (coarse, _), (fine, speed) = run("32"), run("128")
    assert fine < 1.3 * coarse < 100
    assert speed == pytest.approx(0.208, abs=0.002)
