import numpy as np
import pytest
import windrow
from numpy.testing import assert_allclose


@pytest.mark.parametrize("dtype", [np.float32, complex])
def test_a_converted_matrix_has_the_same_product(lib, random, dtype):
    S, x = random.matrix(23, 17, dtype), random.array(17, dtype)
    slices, blocks = windrow.to_sell(lib.sparse(S), 4), windrow.to_bsr(lib.sparse(S), (3, 2))
    assert slices.widest_slice == np.diff(S.indptr).max()
    assert (len(slices.slice_offsets), len(blocks.offsets)) == (7, 9)
    for view in slices, blocks:
        assert_allclose(lib.host(windrow.multiply(view, lib.array(x))), S @ x, atol=1e-4)


def test_blocks_are_solved_with_and_checked(random):
    S, b = random.definite(20), random.array(20)
    blocks = windrow.to_bsr(S.tocsr(), (3, 3))
    assert_allclose(S @ windrow.cg(blocks, b, M="jacobi")[0], b, atol=1e-6)
    blocks.columns[0] = 7
    with pytest.raises(ValueError, match="7"):
        windrow.multiply(blocks, b)
    with pytest.raises(TypeError, match="only CSR"):
        windrow.to_sell(S.tocoo())


def test_inspect_finds_the_widest_slice_or_a_wrong_index():
    view = windrow.SellView((2, 3), 2, np.array([0, 4]), np.array([0, 1, 2, -1]), np.ones(4))
    assert windrow.inspect(view).widest_slice == 2
    view.columns[0] = 3
    with pytest.raises(ValueError, match="3"):
        windrow.inspect(view)


def test_a_prepared_transpose_is_captured_at_its_first_product(random):
    cupy = pytest.importorskip("cupy")
    S, x = random.matrix(20, 20), random.array(20)
    A, given, y = windrow.Matrix(S, "cuda"), cupy.asarray(x), cupy.zeros(20)
    with cupy.cuda.Stream() as stream:
        A.T.prepare(given)
        stream.begin_capture()
        windrow.multiply(A.T, given, y)
        stream.end_capture().launch(stream)
        stream.synchronize()
    assert_allclose(y.get(), S.T @ x, atol=1e-12)


def test_a_view_multiplies_and_converts_back(lib, random):
    S, x = random.matrix(23, 17), random.array(17)
    for view in windrow.to_sell(lib.sparse(S), 4.0), windrow.to_bsr(lib.sparse(S), 2):
        assert_allclose(lib.host(view @ lib.array(x)), S @ x, atol=1e-12)
        assert_allclose(view.tocsr().toarray(), S.toarray(), atol=1e-15)
    with pytest.raises(TypeError, match="pass a BsrView to validate"):
        windrow.inspect(view)
