"""What PyTorch, JAX, SciPy and PyAMG expect of the arrays and objects that they hand over."""

import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg as sla
import windrow
from numpy.testing import assert_allclose, assert_array_equal

DOUBLING = 2 * scipy.sparse.eye_array(3, format="csr")


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.mark.parametrize(
    "write",
    [
        lambda y: windrow.multiply(windrow.Matrix(DOUBLING), y + 1, y),
        lambda y: windrow.multiply_add(DOUBLING, np.ones(3), y, y),
        lambda y: windrow.fill(5, y),
        lambda y: windrow.scale_each([2], y[None], y[None]),
    ],
)
def test_autograd_notices_a_write(torch, write):
    weights = torch.ones(3, dtype=torch.float64, requires_grad=True)
    y = torch.ones(3, dtype=torch.float64)
    loss = (weights * y).sum()
    windrow.multiply(DOUBLING, y)
    loss.backward(retain_graph=True)
    write(y)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_a_tensor_of_inference_mode_is_an_output_too(torch):
    with torch.inference_mode():
        assert windrow.fill(5, torch.ones(3)).tolist() == [5] * 3


def test_arrays_cross_between_numpy_and_pytorch_as_they_read(torch):
    ones, negated = np.ones(1), torch.tensor([2j], dtype=torch.complex128).conj().imag
    assert windrow.dot(ones, negated) == -2
    assert windrow.dot(torch.tensor([1.0, 10]), np.array([2.0, 3])[::-1]) == 23
    ones.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        windrow.copy(torch.zeros(1, dtype=torch.float64), ones)


def test_a_misaligned_tensor_is_copied_or_refused(torch):
    x = torch.frombuffer(bytearray(25), dtype=torch.float64, offset=1).fill_(1)
    assert windrow.multiply(DOUBLING, x).tolist() == [2] * 3
    with pytest.raises(ValueError, match="contiguous and aligned"):
        windrow.fill(0, x)


def test_a_monitor_may_resize_the_tensors_of_its_solve(torch):
    values, b = torch.tensor([1.0, 0, 2, 0, 0, 4]), torch.ones(3)

    def resize(_):
        for tensor in values, b:
            tensor.fill_(np.nan).resize_(1_000_000)

    x, _ = windrow.cg(windrow.PackedView("upper", values), b, monitor=resize, monitor_interval=1)
    assert_allclose(x, [1, 0.5, 0.25], rtol=1e-5)


@pytest.mark.filterwarnings("ignore:Sparse")
def test_pytorchs_other_layouts_are_checked(torch):
    dense, x = torch.tensor([[1.0, 2], [0, 3]]), torch.tensor([1.0, 10])
    for S in dense.to_sparse_csc(), dense.to_sparse_bsc((1, 2)), dense.to_sparse_coo():
        assert (windrow.Matrix(S) @ x.to_sparse()).tolist() == [21, 30]
    (S := dense.to_sparse_csc()).ccol_indices()[1] = 2**30
    with pytest.raises(ValueError, match="offsets fall"):
        windrow.Matrix(S)


def test_jax_gives_inputs_and_gets_results_but_gives_no_output():
    jax = pytest.importorskip("jax")
    A = windrow.Matrix(DOUBLING.astype(np.float32))
    x, y = jax.device_put((np.ones(3, np.float32), np.zeros(3, np.float32)), jax.devices("cpu")[0])
    assert isinstance(A @ x, type(x))
    assert_array_equal(windrow.cg(lambda v: A @ v, x)[0], [0.5] * 3)
    for write in lambda: windrow.multiply(A, x, y), lambda: windrow.fill(1, y):
        with pytest.raises(TypeError, match="JAX's arrays cannot change"):
            write()
    assert not y.any()


def test_matvec_takes_a_batch_by_rows_and_matmat_by_columns(lib, random):
    S, X = random.matrix(4, 4, complex), random.array((2, 4, 4))
    A, dense = windrow.Matrix(lib.sparse(S)), S.toarray()
    for batch in X, X[0], X[0, :1]:
        assert_allclose(lib.host(A.matvec(lib.array(batch))), batch @ dense.T, atol=1e-13)
        assert_allclose(lib.host(A.rmatvec(lib.array(batch))), batch @ dense.conj(), atol=1e-13)
        assert_allclose(lib.host(lib.array(batch) @ A), batch @ dense, atol=1e-13)
    assert_allclose(lib.host(A.matmat(lib.array(X))), dense @ X, atol=1e-13)


def test_scipys_sums_and_products_of_operators_take_batches(random):
    pytest.importorskip("scipy", minversion="1.18")
    S, X = random.matrix(4, 4), random.array((4, 4))
    A = windrow.Matrix(S)
    assert_allclose((A @ A + A).matvec(X), X @ (S @ S + S).T, atol=1e-13)


def test_a_sparse_vector_gives_a_dense_one(random):
    S, x = random.matrix(4, 6), np.array([0, 2.0, 0, 0, 3, 0])
    A, sparse = windrow.Matrix(S), scipy.sparse.coo_array(x)
    assert_array_equal(A @ sparse, A @ x)
    assert_array_equal(sparse @ A.T, A @ x)
    sparse.coords[0][0] = 2**30
    with pytest.raises(ValueError, match="exceeds"):
        A @ sparse


def test_scipys_factors_precondition(random):
    S, b = random.definite(20).tocsc(), random.array(20)
    for factors in sla.splu(S), sla.spilu(S, drop_tol=0):
        assert windrow.gmres(S, b, M=factors)[1].iterations == 1


@pytest.mark.parametrize("of_factors", [np.float32, np.float64])
@pytest.mark.parametrize("of_b", [np.float64, np.complex128])
def test_factors_may_be_of_a_narrower_type_than_b(random, of_factors, of_b):
    S, b = random.definite(20).tocsc(), random.array(20, of_b)
    x, report = windrow.gmres(S, b, M=sla.splu(S.astype(of_factors)))
    assert report.converged and report.iterations <= 4
    assert_allclose(S @ x, b, atol=1e-7)


def test_a_solver_of_pyamg_preconditions():
    pyamg = pytest.importorskip("pyamg")
    S, b = pyamg.gallery.poisson((30, 30), format="csr"), np.ones(900)
    report = windrow.cg(S, b, M=pyamg.ruge_stuben_solver(S))[1]
    assert report.converged and report.iterations < windrow.cg(S, b)[1].iterations / 4


@pytest.mark.parametrize("solve", [windrow.cg, windrow.bicgstab, windrow.gmres])
def test_the_habits_of_other_libraries_get_advice(solve):
    for options, advice in [
        ({"M": {}}, r"M is a dict; pass windrow.jacobi\(A\)"),
        ({"maxiter": 5}, "pass max_iterations"),
        ({"tol": 1e-3}, "pass rtol$"),
        ({"callback": print}, "pass monitor"),
        ({"shift": 1}, "no option shift; pass rtol, atol"),
    ]:
        with pytest.raises(TypeError, match=advice):
            solve(DOUBLING, np.ones(3), **options)
    with pytest.raises(TypeError, match="A is a str; pass a matrix"):
        solve("A.mtx", np.ones(3))
