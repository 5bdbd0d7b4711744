import runpy
from pathlib import Path

import numpy as np
import pytest
import windrow
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import diags_array
from scipy.sparse.linalg import eigsh


@pytest.mark.parametrize("of_matrix, of_x", [(float, float), (complex, complex), (float, complex)])
@pytest.mark.parametrize("by_columns", [False, True])
def test_each_column_of_a_product_has_its_own_bits(lib, random, of_matrix, of_x, by_columns):
    S, X = random.matrix(20, 20, of_matrix), random.array((20, 5), of_x)
    given = lib.array(X.T).T if by_columns else lib.array(X)
    A = windrow.Matrix(lib.sparse(S))
    for ours in A, A.H, 2 * A.H.T:
        alone = [lib.host(ours @ lib.array(column)) for column in X.T]
        assert_array_equal(lib.host(ours @ given), np.transpose(alone))
    Y = lib.array(X.T).T
    assert windrow.multiply(A, given, Y, 2, -1) is Y
    assert_allclose(lib.host(Y), 2 * (S @ X) - X, atol=1e-12)
    assert_allclose(lib.host(windrow.multiply(lib.sparse(S), given)), S @ X, atol=1e-12)
    assert_allclose(lib.host(windrow.multiply_add(A, given, given)), S @ X + X, atol=1e-12)


@pytest.mark.parametrize("solve", [windrow.cg, windrow.gmres, windrow.solve])
def test_a_solver_takes_columns(lib, random, solve):
    S, B = random.definite(40), random.array((40, 3))
    B[:, 1] = 0
    X, reports = solve(lib.sparse(S), lib.array(B))
    assert reports.converged.all() and len(reports) == 3
    assert [report.reason for report in reports] == ["converged", "zero_rhs", "converged"]
    x, report = solve(S, B[:, 2])
    assert_array_equal(lib.host(X)[:, 2], x)
    assert reports[2] == report or solve is windrow.solve
    assert not solve(lib.sparse(S), lib.array(B), X)[1].iterations.any()


@pytest.mark.parametrize("name", ["jacobi", "ilu", "amg"])
def test_a_preconditioner_takes_columns(lib, random, name):
    M, R = windrow.preconditioner(name, lib.sparse(random.definite(40))), random.array((40, 11))
    alone = [lib.host(M @ lib.array(column)) for column in R.T]
    assert_array_equal(lib.host(M @ lib.array(R)), np.transpose(alone))


def test_the_example_finds_the_modes_that_scipy_finds():
    example = runpy.run_path(Path(__file__).parents[2] / "examples" / "modes.py")
    K, mass, coordinates = example["assemble"](2)
    exact = eigsh(K, 6, diags_array(mass), sigma=0, return_eigenvectors=False)
    found, iterations = example["lowest_modes"](K, mass, coordinates, 6)
    assert_allclose(found, np.sort(exact), rtol=1e-6)
    assert iterations < 100


@pytest.fixture
def batch(random):
    pattern = random.definite(12).tocsc()
    values = pattern.data * (1 + np.arange(9))[:, None]
    dense = pattern.toarray() * (1 + np.arange(9))[:, None, None]
    return pattern, values, dense, random.array((9, 12))


@pytest.mark.parametrize("solve", [windrow.solve, windrow.cg, windrow.bicgstab, windrow.gmres])
def test_a_batch_is_multiplied_and_solved(lib, batch, solve):
    pattern, values, dense, b = batch
    B = windrow.BatchMatrix(pattern, lib.array(values))
    assert (B.shape, B.nnz) == (dense.shape, pattern.nnz)
    assert_allclose(lib.host(B @ lib.array(b)), (dense @ b[..., None])[..., 0], atol=1e-11)
    X, reports = solve(B, lib.array(b), rtol=1e-12)
    assert reports.converged.all() and reports[-1].reason == "converged"
    assert_allclose(lib.host(X), np.linalg.solve(dense, b[..., None])[..., 0], atol=1e-11)
    assert_array_equal(lib.host(X), solve(windrow.BatchMatrix(pattern, values), b, rtol=1e-12)[0])


def test_kept_factors_follow_an_update_and_a_singular_system_is_reported(lib, batch):
    pattern, values, _, b = batch
    B = windrow.BatchMatrix(pattern, lib.array(values))
    solver = windrow.Solver("lu", B)
    first = lib.host(solver.solve(lib.array(b))[0])
    values[3] = 0
    B.update_values(lib.array(2 * values))
    X, reports = solver.solve(lib.array(b))
    assert np.flatnonzero(~reports.converged).tolist() == [3]
    assert (reports[3].reason, reports[3].attempts[0].method) == ("breakdown", "lu")
    assert_array_equal(2 * lib.host(X)[reports.converged], first[reports.converged])


def test_a_batch_refuses_what_does_not_fit(batch):
    pattern, values, _, b = batch
    with pytest.raises(ValueError, match="values has the shape"):
        windrow.BatchMatrix(pattern, values.T)
    B = windrow.BatchMatrix(pattern, values)
    with pytest.raises(ValueError, match=r"b has the shape \(12, 9\), not \(9, 12\)"):
        windrow.solve(B, b.T)
    with pytest.raises(TypeError, match="takes no complex128"):
        B @ (1j * b)
    with pytest.raises(TypeError, match="no option monitor"):
        windrow.cg(B, b, monitor=print)
    with pytest.raises(ValueError, match="not 'minres'"):
        windrow.minres(B, b)
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(windrow.solve(B, b)[1])
