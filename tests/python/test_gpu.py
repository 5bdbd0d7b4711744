"""Streams, memory pools and the libraries' own solvers."""

import importlib

import numpy as np
import pytest
import scipy.sparse
import windrow
from numpy.testing import assert_allclose, assert_array_equal

DOUBLING = 2 * scipy.sparse.eye_array(1000, format="csr")


def test_work_follows_cupys_current_stream(cupy):
    A = windrow.Matrix(DOUBLING, "cuda")
    sleep = cupy.RawKernel(
        'extern "C" __global__ void sleep() { for (int i = 200; i--;) __nanosleep(1e6); }',
        "sleep",
    )
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x = cupy.zeros(1000)
        # The first round compiles and allocates, which waits.
        for expected in 2, 4:
            sleep((1,), (1,), ())
            x += 1
            y = A @ x
            was_queued = not stream.done
            assert_array_equal(y.get(), np.full(1000, expected))
    assert was_queued


def test_work_follows_pytorchs_current_stream(torch):
    A = windrow.Matrix(DOUBLING, "cuda")
    with torch.cuda.stream(stream := torch.cuda.Stream()):
        x = torch.zeros(1000, dtype=torch.float64, device="cuda")
        for expected in 2, 4:
            torch.cuda._sleep(300_000_000)
            x += 1
            y = A @ x
            was_queued = not stream.query()
            assert_array_equal(y.cpu(), np.full(1000, expected))
    assert was_queued


def test_results_come_from_the_libraries_pools(cupy, torch):
    A = windrow.Matrix(DOUBLING, "cuda")
    for x, used in [
        (cupy.ones(1000), cupy.get_default_memory_pool().used_bytes),
        (torch.ones(1000, dtype=torch.float64, device="cuda"), torch.cuda.memory_allocated),
    ]:
        before = used()
        y = A @ x
        assert used() - before >= y.nbytes


def test_cupys_solvers_take_it(cupy, random):
    linalg = importlib.import_module("cupyx.scipy.sparse.linalg")
    S, b = random.definite(40), random.array(40)
    A = windrow.Matrix(S, "cuda")
    for solve in linalg.cg, linalg.gmres, linalg.minres:
        assert_allclose(S @ solve(A, cupy.array(b))[0].get(), b, atol=1e-2)
    M = windrow.block_jacobi(A, 2)
    for solve in linalg.cg, linalg.gmres:
        assert_allclose(S @ solve(A, cupy.array(b), M=M)[0].get(), b, atol=1e-2)
    lowest = linalg.lobpcg(A, cupy.array(random.array((40, 2))), M=M, largest=False, maxiter=300)[0]
    assert_allclose(np.sort(lowest.get()), np.linalg.eigvalsh(S.toarray())[:2], rtol=1e-5)
    assert_allclose(S @ linalg.lsmr(A, cupy.array(b))[0].get(), b, atol=1e-2)


def test_other_formats_of_cupy_and_pytorch(cupy, torch, random):
    sparse = importlib.import_module("cupyx.scipy.sparse")
    S, x = random.matrix(6, 8), random.array(8)
    dense = torch.tensor(S.toarray(), device="cuda")
    for given in [
        sparse.csc_matrix(S.tocsc()),
        sparse.coo_matrix(S.tocoo()),
        dense.to_sparse_coo(),
        dense.to_sparse_csc(),
        dense.to_sparse_bsr((3, 2)),
    ]:
        assert_allclose((windrow.Matrix(given) @ cupy.array(x)).get(), S @ x, atol=1e-13)


def test_cupys_sparse_arrays(cupy, random):
    sparse = importlib.import_module("cupyx.scipy.sparse")
    if not hasattr(sparse, "csr_array"):
        pytest.skip("this CuPy has no sparse arrays")
    S, x = random.matrix(6, 8), random.array(8)
    raw = sparse.csr_array(S)
    assert_allclose(windrow.multiply(raw, cupy.array(x)).get(), S @ x, atol=1e-13)
    for given in raw, raw.tocsc(), raw.tocoo():
        A = windrow.Matrix(given)
        A.update_values(2 * given)
        assert_allclose((A @ cupy.array(x)).get(), 2 * (S @ x), atol=1e-13)


def test_cupy_may_sort_the_matrix_in_place(cupy):
    sparse = importlib.import_module("cupyx.scipy.sparse")
    arrays = cupy.array([2.0, 1]), cupy.array([1, 0], "int32"), cupy.array([0, 2], "int32")
    A = windrow.Matrix(S := sparse.csr_matrix(arrays, shape=(1, 2)))
    S.sort_indices()
    A.update_values(S.data)
    assert (A @ cupy.array([1.0, 10])).get() == 21


def test_a_raw_product_is_checked_on_the_gpu_and_may_be_captured(cupy):
    S = importlib.import_module("cupyx.scipy.sparse").csr_matrix(DOUBLING)
    x, y = cupy.ones(1000), cupy.zeros(1000)
    with cupy.cuda.Stream() as stream:
        windrow.multiply(S, x, y)
        stream.synchronize()
        stream.begin_capture()
        windrow.multiply(S, x, y)
        graph = stream.end_capture()
        x *= 2
        graph.launch(stream)
        assert_array_equal(y.get(), np.full(1000, 4))
        S.indices[5] = 2**30
        with pytest.raises(ValueError, match=r"columns\[5\]"):
            windrow.multiply(S, x, y)


def test_autograd_notices_a_write_on_the_gpu(torch):
    y = torch.ones(1000, device="cuda")
    loss = (torch.ones_like(y, requires_grad=True) * y).sum()
    windrow.fill(2, y)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_libraries_mix_and_host_arrays_are_copied_but_no_output_is(cupy, torch, random):
    S, x = random.definite(20), random.array(20)
    A = windrow.Matrix(S, "cuda")
    expected = windrow.Matrix(S) @ x
    assert_array_equal(A @ x, expected)
    assert_array_equal(A.diagonal(), S.diagonal())
    assert_array_equal(windrow.cg(A, x)[0], windrow.cg(S, x)[0])
    y = torch.zeros(20, dtype=torch.float64, device="cuda")
    windrow.multiply(A, cupy.array(x), y)
    assert_array_equal(y.cpu(), expected)
    with pytest.raises(ValueError, match="y is an output on cpu"):
        windrow.multiply(A, x, np.zeros(20))
    with pytest.raises(ValueError, match="is on cuda:0, but the work is on cpu"):
        windrow.Matrix(S) @ cupy.array(x)


def test_any_dlpack_array_on_a_gpu(cupy, torch):
    class Foreign:
        tensor = torch.ones(1000, dtype=torch.float64, device="cuda")
        __dlpack__ = tensor.__dlpack__
        __dlpack_device__ = tensor.__dlpack_device__

    assert_array_equal((windrow.Matrix(DOUBLING, "cuda") @ Foreign()).get(), np.full(1000, 2))
    windrow.fill(3, Foreign())
    assert_array_equal(Foreign.tensor.cpu(), np.full(1000, 3))


def test_pytorchs_lazy_conjugates_and_gradients(torch):
    A = windrow.Matrix(DOUBLING, "cuda")
    x = torch.full((1000,), 1j, dtype=torch.complex128, device="cuda")
    assert_array_equal((A @ x.conj()).cpu(), np.full(1000, -2j))
    with pytest.raises(ValueError, match="no gradients"):
        A @ x.requires_grad_()


def test_host_arrays_and_other_libraries_keep_the_order(cupy, torch):
    A = windrow.Matrix(DOUBLING, "cuda", values_change_often=True)
    with torch.cuda.stream(torch.cuda.Stream()):
        x = torch.ones(1000, dtype=torch.float64, device="cuda")
        y = cupy.zeros(1000)
        for value in 2.0, 3.0:
            torch.cuda._sleep(200_000_000)
            before = A @ x
            A.update_values(np.full(1000, value + 1))
            torch.cuda._sleep(200_000_000)
            windrow.multiply(A, x, y)
            assert_array_equal(y.get(), np.full(1000, value + 1))
            assert_array_equal(before.cpu(), np.full(1000, value))


def test_a_coefficient_on_the_gpu_is_not_waited_for(torch):
    A = windrow.Matrix(DOUBLING, "cuda")
    with torch.cuda.stream(stream := torch.cuda.Stream()):
        x = torch.ones(1000, dtype=torch.float64, device="cuda")
        # The first round loads kernels and allocates, which waits.
        for _ in range(2):
            torch.cuda._sleep(300_000_000)
            size = windrow.dot(x, x)
            y = windrow.linear_sum(size, x, 1, windrow.multiply(A, x, alpha=size))
            was_queued = not stream.query()
            assert_array_equal(y.cpu(), np.full(1000, 3000))
    assert was_queued


def test_a_graph_outlives_the_cache_of_devices(cupy):
    A, x, y = windrow.Matrix(DOUBLING, "cuda"), cupy.ones(1000), cupy.zeros(1000)

    def work():
        size = windrow.dot(x, x)
        windrow.multiply(A, x, y, size)
        return size

    with cupy.cuda.Stream() as stream:
        work()
        stream.synchronize()
        stream.begin_capture()
        size = work()
        graph = stream.end_capture()
    for other in [cupy.cuda.Stream() for _ in range(windrow._devices.MOST_OPENED + 1)]:
        with other:
            assert windrow.dot(x, x).get() == 1000
    x *= 2
    graph.launch(stream)
    stream.synchronize()
    assert size.get() == 4000
    assert_array_equal(y.get(), np.full(1000, 16000))
