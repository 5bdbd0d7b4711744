import numpy as np
import pytest
import windrow
from numpy.testing import assert_allclose, assert_array_equal


@pytest.mark.parametrize("dtype", [np.float32, np.complex128])
def test_each_operation_matches_numpy(lib, random, dtype):
    c, X, Y = (
        random.array(3, dtype),
        random.array((3, 300), dtype),
        random.array((3, 3, 300), dtype),
    )
    W = random.array((3, 300), np.finfo(dtype).dtype)
    Xs, Ys, Ws = lib.array(X), lib.array(Y), lib.array(W)

    def check(result, expected):
        def on_host(nested):
            return [*map(on_host, nested)] if isinstance(nested, list) else lib.host(nested)

        found = np.array(on_host(result))
        assert found.dtype == expected.dtype
        assert_allclose(found, expected, atol=30 * np.finfo(dtype).eps * abs(expected).max())

    check(windrow.dot(Xs[0], Xs[1]), np.vdot(X[0], X[1]))
    check(windrow.norm(Xs[0]), np.linalg.norm(X[0]))
    check(windrow.copy(Xs[0]), X[0])
    check(windrow.scale(lib.array(c)[2], Xs[0]), c[2] * X[0])
    check(windrow.scale(2, Xs[0]), 2 * X[0])
    check(windrow.multiply_elements(Xs[0], Xs[1]), X[0] * X[1])
    check(windrow.dot_multi(Xs[0], Ys[0]), Y[0] @ X[0].conj())
    check(windrow.linear_sum(2, Xs[0], c[0], Xs[1]), 2 * X[0] + c[0] * X[1])
    check(windrow.linear_combination(lib.array(c), Xs), c @ X)
    check(windrow.scale_add_multi(c, Xs[0], Ys[0]), c[:, None] * X[0] + Y[0])
    check(windrow.scale_each(c, Xs), c[:, None] * X)
    check(windrow.linear_sum_each(2, Xs, -3, Ys[0]), 2 * X - 3 * Y[0])
    check(windrow.linear_combination_each(c, Ys), np.einsum("k,kji->ji", c, Y))
    check(windrow.scale_add_multi_each(c, Xs, Ys), c[:, None, None] * X + Y)
    squares = abs(X * W) ** 2
    check(windrow.weighted_squares(Xs, Ws), squares.sum(axis=1))
    check(windrow.wrms_norms(Xs, Ws, Ws[0]), np.sqrt((squares * (W[0] > 0)).mean(axis=1)))
    check(windrow.fill_each(c[1], Xs), np.full_like(X, c[1]))
    check(windrow.fill(lib.array(c)[0], Xs[0]), np.full_like(X[0], c[0]))


def test_outputs_may_be_chained_and_results_may_be_coefficients(lib):
    X = lib.array(np.ones((4, 5)))
    windrow.linear_sum_each(1, X[1:], 1, X[:-1], X[1:])
    assert_array_equal(lib.host(X)[:, 0], [1, 2, 3, 4])
    z = X[0]
    assert windrow.linear_sum(windrow.dot(X[0], X[1]), z, 1, X[3], z) is z
    assert_array_equal(lib.host(z), [14] * 5)


def test_inputs_are_promoted_but_outputs_are_not():
    x, y = np.arange(6)[::2], np.ones(3, np.complex64)
    assert_array_equal(windrow.linear_sum(1j, x, 1, y), 1j * x + y)
    assert windrow.dot([1, 2], [3, 4]) == 11
    with pytest.raises(TypeError, match="Z is float64, but the result is complex128"):
        windrow.scale_each([1j], [x], [np.zeros(3)])
    with pytest.raises(TypeError, match="must be real"):
        windrow.wrms_norms([x], [y])
    with pytest.raises(ValueError, match="2 dimensions"):
        windrow.norm(np.eye(2))
    with pytest.raises(ValueError, match="elements"):
        windrow.dot(x, np.ones(4))


def test_a_tiny_mask_counts_and_an_iterator_is_refused():
    ones = np.ones((1, 2), np.float32)
    assert windrow.weighted_squares(ones, ones, np.array([1e-60, 0])) == [1]
    with pytest.raises(TypeError, match="not an iterator"):
        windrow.fill_each(7, iter(ones))
