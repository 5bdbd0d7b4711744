import copy
import multiprocessing
import pickle
import threading

import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg as sla
import windrow
from numpy.testing import assert_allclose, assert_array_equal

TYPES = [np.float32, np.float64, np.complex64, np.complex128]


@pytest.mark.parametrize("of_matrix", TYPES)
@pytest.mark.parametrize("of_vector", [*TYPES, np.int64])
def test_a_product_has_scipys_type_and_the_same_bits_everywhere(lib, random, of_matrix, of_vector):
    S, x = random.matrix(30, 40, of_matrix), random.array(40, of_vector)
    A = windrow.Matrix(lib.sparse(S))
    assert A.device.name == lib.device
    y = lib.host(A @ lib.array(x))
    assert y.dtype == (S @ x).dtype
    assert_allclose(y, S @ x, atol=200 * np.finfo(y.dtype).eps)
    assert_array_equal(y, windrow.Matrix(S) @ x)


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr", "dia", "lil", "dok"])
@pytest.mark.parametrize("kind", [scipy.sparse.csr_array, scipy.sparse.csr_matrix])
def test_every_format_of_scipy(random, form, kind):
    S, x = kind(random.matrix(12, 18, np.int32)), random.array(18)
    A = windrow.Matrix(S.tobsr((2, 3)) if form == "bsr" else S.asformat(form))
    assert (A.shape, A.dtype) == ((12, 18), np.float64)
    assert_allclose(A @ x, S @ x, atol=1e-13)


def test_transposes_conjugates_and_multiples(lib, random):
    S = random.matrix(9, 9, complex)
    A, dense, x = windrow.Matrix(lib.sparse(S)), S.toarray(), random.array(9)
    for ours, expected in [
        (A.T, dense.T),
        (A.H, dense.conj().T),
        (A.H.H, dense),
        ((2j * A).H.T, (2j * dense).conj()),
        (-A.T * 3 / 2, -1.5 * dense.T),
    ]:
        assert isinstance(ours, windrow.Matrix)
        assert_allclose(lib.host(ours @ lib.array(x)), expected @ x, atol=1e-13)
        assert_allclose(lib.host(ours @ lib.array(1j * x)), expected @ (1j * x), atol=1e-13)
        assert_allclose(lib.host(ours.rmatvec(lib.array(x))), expected.conj().T @ x, atol=1e-13)
        assert_allclose(lib.host(ours.diagonal()), expected.diagonal())
        assert_allclose(lib.host(ours.trace()), expected.trace())
        y = lib.array(1j * x)
        windrow.multiply(ours, lib.array(x), y, 1 + 1j, 2j)
        assert_allclose(lib.host(y), (1 + 1j) * (expected @ x) - 2 * x, atol=1e-13)


def test_a_complex_multiple_of_a_real_matrix_is_complex(random):
    S, x = random.matrix(5, 7, np.float32), random.array(7, np.float32)
    y = (1j * windrow.Matrix(S)) @ x
    assert y.dtype == np.complex64
    assert_allclose(y, 1j * (S @ x), atol=1e-5)


def test_two_dimensions_and_strides(lib, random):
    S, X = random.matrix(6, 8), random.array((8, 3))
    A, given = windrow.Matrix(lib.sparse(S)), lib.array(X)
    assert_allclose(lib.host(A @ given), S @ X, atol=1e-13)
    assert_allclose(lib.host(A @ given[:, 1]), S @ X[:, 1], atol=1e-13)
    assert_allclose(lib.host(A.matvec(given[:, :1])), S @ X[:, :1], atol=1e-13)
    assert_allclose(lib.host(given.T @ A.T), X.T @ S.T, atol=1e-13)
    assert tuple((A @ given[:, :0]).shape) == (6, 0)
    with pytest.raises(ValueError, match=r"cannot multiply \(3, 8\)"):
        A @ given.T


def test_whatever_numpy_makes_a_vector_of(random):
    S, x = random.matrix(6, 4), random.array(4)
    A = windrow.Matrix(S)
    misaligned = np.zeros(33, np.uint8)[1:].view(float)
    misaligned[:] = x
    for given in [list(x), x[::-1].copy()[::-1], x.astype(">f8"), misaligned]:
        assert_array_equal(A @ given, A @ x)
    assert_array_equal(A @ np.broadcast_to(2.0, 4), A @ np.full(4, 2.0))
    assert_array_equal(windrow.Matrix(scipy.sparse.csr_array((3, 0))) @ np.zeros(0), np.zeros(3))


class Foreign:
    """An array that is known only through DLPack."""

    def __init__(self, array):
        self.array = array
        self.__dlpack__ = array.__dlpack__
        self.__dlpack_device__ = array.__dlpack_device__

    def __array_namespace__(self):
        return type("Namespace", (), {"from_dlpack": Foreign})


def test_any_dlpack_array_is_used_in_place(random):
    S, x, y = random.matrix(6, 4), random.array(4), np.zeros(6)
    A = windrow.Matrix(S)
    assert_array_equal((A @ Foreign(x)).array, A @ x)
    windrow.multiply(A, Foreign(x), Foreign(y))
    assert_array_equal(y, A @ x)
    y.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        windrow.multiply(A, x, Foreign(y))


def test_scipys_solvers_take_it(random):
    S, b = random.definite(40), random.array(40)
    A = windrow.Matrix(S)
    assert isinstance(A, sla.LinearOperator)
    assert_allclose(S @ sla.cg(A, b, rtol=1e-12)[0], b, atol=1e-9)
    assert_allclose(sla.eigsh(A, 2)[0], np.linalg.eigvalsh(S.toarray())[-2:])
    assert_allclose((A @ A + sla.aslinearoperator(S)) @ b, S @ (S @ b + b))

    tall = random.matrix(40, 10)
    best = np.linalg.lstsq(tall.toarray(), b)[0]
    assert_allclose(sla.lsqr(windrow.Matrix(tall), b, atol=1e-13, btol=1e-13)[0], best)

    for factor, v in (-0.1, b), (0.1j, b), (-0.1, 1j * b):
        scaled = factor * A
        result = sla.expm_multiply(scaled, v, traceA=scaled.trace())
        assert_allclose(result, sla.expm_multiply(factor * S.tocsc(), v), atol=1e-12)


def test_threads_may_share_it(random):
    # Its long row needs scratch memory, which threads must not share.
    S = scipy.sparse.csr_array(random.array((2, 50_000)))
    A, vectors = windrow.Matrix(S, windrow.Device("cpu", threads=1)), random.array((4, 50_000))
    results = [[] for _ in vectors]

    def work(x, found):
        found.extend(A @ x for _ in range(200))

    threads = [
        threading.Thread(target=work, args=pair) for pair in zip(vectors, results, strict=True)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    for x, found in zip(vectors, results, strict=True):
        assert_array_equal(found, [A @ x] * 200)


def test_bad_input_is_named(random):
    S = random.matrix(4, 4)
    with pytest.raises(TypeError, match="not ndarray"):
        windrow.Matrix(np.eye(3))
    with pytest.raises(TypeError, match="no arithmetic in object"):
        windrow.Matrix(S) @ np.array([None] * 4)
    with pytest.raises(ValueError, match="tpu"):
        windrow.Matrix(S, "tpu")
    with pytest.raises(RuntimeError, match="cuda:99"):
        windrow.Matrix(S, "cuda:99")
    S.indices[0] = 4
    with pytest.raises(ValueError, match=r"columns\[0\]"):
        windrow.Matrix(S)


def test_a_product_with_a_sparse_matrix_is_an_operator(random):
    S, x = random.matrix(5, 5), random.array(5)
    A = windrow.Matrix(S)
    assert_allclose((A @ S.T) @ x, S @ (S.T @ x))
    assert_allclose((S.T @ A) @ x, S.T @ (S @ x))


def test_scalars_promote_as_in_scipy(random):
    S = random.matrix(5, 5, np.float32)
    for factor in 2, 2.0, 2j, np.float64(2):
        assert (factor * windrow.Matrix(S)).dtype == np.result_type(S.dtype, factor)


def test_a_sum_with_a_sparse_matrix_is_an_operator(random):
    S, x, shift = random.matrix(5, 5), random.array(5), 2 * scipy.sparse.eye_array(5)
    A = windrow.Matrix(S)
    for ours, theirs in (A - shift, S - shift), (shift - A, shift - S), (shift + A, shift + S):
        assert_allclose(ours @ x, theirs @ x)


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda A: pickle.loads(pickle.dumps(A))]
)
def test_a_copy_has_storage_of_its_own(lib, random, duplicate):
    S, x = random.matrix(5, 7, complex), lib.array(random.array(5))
    A = 2j * windrow.Matrix(lib.sparse(S)).H
    twin, before = duplicate(A), lib.host(A @ x)
    A.zero_values()
    assert_array_equal(lib.host(A @ x), np.zeros(7))
    assert_array_equal(lib.host(twin @ x), before)
    twin.update_values(lib.array(2 * S.data))
    assert_array_equal(lib.host(twin @ x), 2 * before)


def test_a_copy_of_blocks_keeps_the_sign_of_zero():
    values = np.array([[[-0.0, 1], [0, -0.0]]])
    twin = copy.copy(windrow.Matrix(scipy.sparse.bsr_array((values, [0], [0, 1]))))
    assert twin.tocsr().data.tobytes() == values.tobytes()


def test_an_infinite_part_does_not_spoil_the_other(lib):
    A = windrow.Matrix(lib.sparse(scipy.sparse.csr_array([[complex(np.inf, 1)]])))
    for ours, parts in (A, [np.inf, 1]), (A.H, [np.inf, -1]), (-2 * A, [-np.inf, -2]):
        for found in lib.host(ours.diagonal()), ours.tocsr().data:
            assert_array_equal(found.view(float), parts)


def test_a_copy_refuses_values_in_an_order_that_it_has_lost(random):
    S = random.matrix(9, 9).tocsc()
    twin = copy.copy(copy.copy(windrow.Matrix(S)))
    assert_array_equal(twin.tocsr().toarray(), S.toarray())
    with pytest.raises(ValueError, match="order of its values is lost"):
        twin.update_values(S.data)


def test_it_converts_back_to_scipy(lib, random):
    S = random.matrix(5, 7, np.complex64)
    S.data[0] = 0
    A = windrow.Matrix(lib.sparse(S))
    for ours, theirs in (A, S), (A.T, S.T), (2 * A.H, 2 * S.conj().T):
        csr = ours.tocsr()
        assert (csr.format, csr.dtype, csr.nnz) == ("csr", np.complex64, S.nnz)
        assert_array_equal(csr.toarray(), theirs.toarray())


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_does_not_wait_for_its_parents_threads():
    A = windrow.Matrix(scipy.sparse.eye_array(100_000), windrow.Device("cpu", threads=2))
    M = windrow.jacobi(A)
    solver, x = windrow.Solver("cg", A, M), np.ones(100_000)

    def work():
        M.refresh(A)
        assert (A @ solver.solve(x)[0] == 1).all()

    work()
    child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    child.start()
    child.join(30)
    assert child.exitcode == 0


def test_the_state_of_a_pickle_in_format_1_is_read():
    state = {
        "format": 1,
        "stored": scipy.sparse.csr_array([[1.0, 2.0, 0.0], [0.0, 0.0, 3.0]]),
        "device": windrow.Device("cpu"),
        "values_change_often": False,
        "shape": (3, 2),
        "dtype": np.dtype(float),
        "transposes": True,
        "conjugates": False,
        "factor": 2,
        "knows_order": True,
    }
    A = windrow.Matrix.__new__(windrow.Matrix)
    A.__setstate__(state)
    assert_array_equal(A @ np.array([1.0, 10.0]), [2, 4, 60])
    with pytest.raises(ValueError, match="format 3"):
        A.__setstate__(state | {"format": 3})
