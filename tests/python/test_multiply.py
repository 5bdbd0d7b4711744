import numpy as np
import pytest
import windrow
from numpy.testing import assert_allclose, assert_array_equal


@pytest.mark.parametrize("prepare", [windrow.Matrix, lambda raw: raw], ids=["matrix", "raw"])
def test_it_returns_the_y_that_it_is_given(lib, random, prepare):
    S, x, old = random.matrix(6, 8), random.array(8), random.array(6)
    A, y = prepare(lib.sparse(S)), lib.array(old)
    assert windrow.multiply(A, lib.array(x), y, 2, -1) is y
    assert_allclose(lib.host(y), 2 * (S @ x) - old, atol=1e-13)
    assert_allclose(lib.host(windrow.multiply(A, lib.array(x), alpha=1j)), 1j * (S @ x), atol=1e-13)


def test_raw_blocks(random):
    S, x = random.matrix(6, 8, complex).tobsr((3, 2)), random.array(8)
    assert_allclose(windrow.multiply(S, x), S @ x, atol=1e-13)
    with pytest.raises(TypeError, match="only CSR and BSR"):
        windrow.multiply(S.tocsc(), x)


def test_sliced_ellpack(lib):
    offsets, columns = lib.array([0, 4]), lib.array([0, 1, 2, -1])
    A = windrow.SellView((2, 3), 2, offsets, columns, lib.array([1.0, 2, 3, np.nan]))
    assert_array_equal(lib.host(windrow.multiply(A, lib.array([1.0, 10, 100]))), [301, 20])


@pytest.mark.parametrize("triangle", ["upper", "lower"])
@pytest.mark.parametrize("order", ["by_columns", "by_rows"])
def test_packed_triangles_singly_and_in_batches(lib, random, triangle, order):
    halves, x = random.array((3, 5, 5), complex), random.array((3, 5), complex)
    dense = halves + halves.conj().transpose(0, 2, 1)
    rows, columns = np.triu_indices(5) if triangle == "upper" else np.tril_indices(5)
    stored = np.lexsort((rows, columns) if order == "by_columns" else (columns, rows))
    values = lib.array(dense[:, rows[stored], columns[stored]])
    expected, x = np.einsum("pij,pj->pi", dense, x), lib.array(x)
    one, batch = (windrow.PackedView(triangle, each, order) for each in (values[1], values))
    assert_allclose(lib.host(windrow.multiply(one, x[1])), expected[1])
    assert_allclose(lib.host(windrow.multiply(batch, x)), expected)
    assert_allclose(lib.host(windrow.multiply_add(batch, x, x)), expected + lib.host(x))
    with pytest.raises(ValueError, match="no triangle has 14"):
        windrow.multiply(windrow.PackedView(triangle, values[0, 1:]), x[0])


def test_a_packed_view_names_a_wrong_word():
    with pytest.raises(ValueError, match="triangle is 'U'"):
        windrow.PackedView("U", np.ones(1))
    with pytest.raises(ValueError, match="order is 'C'"):
        windrow.PackedView("upper", np.ones(1), "C")


@pytest.mark.parametrize("form", ["raw", "matrix", "multiple", "conjugate"])
def test_multiply_add_makes_z_or_writes_to_y(lib, random, form):
    S, x, old = random.matrix(6, 8, complex), random.array(8), random.array(6, complex)
    A = windrow.Matrix(raw := lib.sparse(S))
    ours, theirs = {
        "raw": (raw, S),
        "matrix": (A, S),
        "multiple": (2 * A, 2 * S),
        "conjugate": (A.H.T, S.conj()),
    }[form]
    y, expected = lib.array(old), theirs @ x + old
    assert_allclose(lib.host(windrow.multiply_add(ours, lib.array(x), y)), expected)
    assert_array_equal(lib.host(y), old)
    assert windrow.multiply_add(ours, lib.array(x), y, y) is y
    assert_allclose(lib.host(y), expected)


def test_coefficients_may_be_arrays_of_the_library(lib, random):
    S, x = random.matrix(4, 4, complex), random.array(4, complex)
    A = windrow.Matrix(raw := lib.sparse(S))
    for ours, theirs in (raw, S), (A, S), (2j * A.H.T, 2j * S.conj()):
        y = lib.array(x)
        windrow.multiply(ours, lib.array(x), y, lib.array(1 + 2j), lib.array(3j))
        assert_allclose(lib.host(y), (1 + 2j) * (theirs @ x) + 3j * x)


def test_an_output_is_never_copied(lib, random):
    A, x = windrow.Matrix(lib.sparse(random.matrix(4, 4))), lib.array(np.ones(4))
    for y, error, message in [
        (lib.array(np.ones(8))[::2], ValueError, "must be contiguous"),
        (lib.array(np.ones(4, np.float32)), TypeError, "y is float32, but the result is float64"),
        (lib.array(np.ones(5)), ValueError, r"y has the shape \(5,\)"),
        (x, ValueError, "overlaps"),
    ]:
        with pytest.raises(error, match=message):
            windrow.multiply(A, x, y)
        assert (lib.host(y) == 1).all()
    with pytest.raises(TypeError, match="not a list"):
        windrow.multiply(A, x, [0.0] * 4)
    with pytest.raises(ValueError, match="there is no y"):
        windrow.multiply(A, x, beta=1)


def test_a_read_only_output_is_refused(random):
    y = np.zeros(4)
    y.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        windrow.multiply(random.matrix(4, 4), np.ones(4), y)


def test_coefficients_and_inputs_are_left_alone(lib, random):
    S, x = random.matrix(4, 4, complex), random.array(4, complex)
    A, alpha, y = windrow.Matrix(lib.sparse(S)), lib.array(2.0), lib.array(x)
    windrow.multiply((3 * A).H.T, y, y, alpha)
    assert_allclose(lib.host(y), 6 * (S.conj() @ x))
    assert lib.host(alpha) == 2
