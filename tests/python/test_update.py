"""New values for a Matrix, from an array or from a sparse matrix."""

import copy
import weakref

import numpy as np
import pytest
import scipy.sparse
import windrow
from numpy.testing import assert_allclose, assert_array_equal

FORMS = ["csr", "csc", "coo", "bsr", "dia", "lil", "dok"]


def in_form(S, form):
    return S.tobsr((2, 3)) if form == "bsr" else S.asformat(form)


def unsorted(form):
    """[[7, 10], [15, 22]], as a product leaves it."""
    P = scipy.sparse.csr_array([[1.0, 2], [3, 4]]).asformat("csc" if form == "csc" else "csr")
    S = (P @ P).asformat(form)
    assert not S.has_canonical_format
    return S


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr"])
def test_an_array_takes_the_order_of_the_data(random, form):
    S, x = random.matrix(12, 18).asformat(form), random.array(12)
    transposed = (A := windrow.Matrix(S)).T
    transposed @ x
    S.data[...] = random.array(S.data.shape)
    A.update_values(S.data)
    assert_allclose(transposed @ x, S.T @ x, atol=1e-13)
    with pytest.raises(ValueError, match="as many as were first given"):
        A.update_values([1.0])
    with pytest.raises(TypeError, match="complex128"):
        A.update_values(1j * S.data)


@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
def test_scipy_may_sort_the_matrix_in_place(form):
    S, x = unsorted(form), np.array([1.0, 10])
    A = windrow.Matrix(S)
    A.update_values(2 * S.data)
    assert_array_equal(A @ x, [214, 470])
    S.sum()
    S.sum_duplicates()
    for values in S.data, S:
        A.zero_values()
        A.update_values(values)
        assert_array_equal(A @ x, [107, 235])
    with pytest.raises(ValueError, match="could be in either order; pass a sparse matrix"):
        A.update_values(2 * S.data)
    assert_array_equal(A @ x, [107, 235])


@pytest.mark.parametrize("form", ["csr", "csc"])
@pytest.mark.parametrize("wrap", [lambda S: S, lambda S: S.T, lambda S: type(S)(S)])
def test_a_sort_is_noticed_though_the_source_is_gone(form, wrap):
    S = unsorted(form)
    A, expected = windrow.Matrix(wrap(S)), 2 * wrap(S).toarray()
    A.update_values(2 * S.data)
    S.sort_indices()
    S = 3 * S
    with pytest.raises(ValueError, match="could be in either order"):
        A.update_values(S.data)
    assert_array_equal(A.tocsr().toarray(), expected)


def test_values_with_repeats_keep_their_order_when_scipy_has_merged_them():
    S = scipy.sparse.coo_array(([1.0, 2, 4], ([0, 0, 0], [1, 0, 1])))
    A = windrow.Matrix(S)
    S.sum_duplicates()
    A.update_values([10.0, 20, 40])
    assert_array_equal(A.tocsr().data, [20, 50])
    A.update_values(S)
    assert_array_equal(A.tocsr().data, [2, 5])


def test_a_matrix_does_not_keep_its_source_alive():
    S = unsorted("csr")
    A, values, source = windrow.Matrix(S), weakref.ref(S.data), weakref.ref(S)
    del S
    assert (source(), values(), A.nnz) == (None, None, 4)


@pytest.mark.parametrize("first", FORMS)
@pytest.mark.parametrize("then", FORMS)
def test_a_sparse_matrix_may_have_any_format(random, first, then):
    S = random.matrix(12, 18, complex)
    A = windrow.Matrix(in_form(S, first))
    S.data = random.array(S.nnz, complex)
    for ours in A, copy.copy(A):
        ours.update_values(in_form(S, then))
        assert_array_equal(ours.tocsr().toarray(), S.toarray())


def test_a_sparse_matrix_may_be_of_any_library(lib, random):
    S = random.matrix(12, 18)
    fewer = scipy.sparse.triu(S, format="csr")
    for first in S, S.tocsc(), lib.sparse(S):
        A = windrow.Matrix(first, lib.device)
        for factor, given in enumerate([S, fewer, S], 2):
            for prepare in lib.sparse, lambda same: same:
                A.zero_values()
                A.update_values(prepare(factor * given))
                assert_array_equal(A.tocsr().toarray(), factor * given.toarray())


def test_repeats_are_added_and_absent_entries_are_zero_with_the_bits_of_a_new_matrix():
    A = windrow.Matrix(scipy.sparse.coo_array((np.ones(5), ([0] * 5, [2, 0, 1, 0, 2]))))
    A.update_values(scipy.sparse.coo_array(([1, -0.0, 2**-53, 2**-53], ([0] * 4, [2, 0, 2, 2]))))
    assert A.tocsr().data.tobytes() == np.array([-0.0, 0, 1]).tobytes()


def test_another_pattern_is_refused_and_changes_nothing(lib):
    eye = scipy.sparse.eye_array(2, format="csr")
    A, bad = windrow.Matrix(lib.sparse(eye)), eye.copy()
    bad.indices[1] = 7
    for S, error, message in [
        (eye[[1, 0]], ValueError, r"the entry \(0, 1\) is not in the pattern"),
        (scipy.sparse.eye_array(2, 3, format="csr"), ValueError, r"the shape \(2, 3\)"),
        (bad, ValueError, r"columns\[1\] is 7"),
        (1j * eye, TypeError, "complex128"),
    ]:
        with pytest.raises(error, match=message):
            A.update_values(lib.sparse(S))
    for derived in A.T, 2 * A:
        with pytest.raises(ValueError, match="a transpose or a multiple"):
            derived.update_values(eye)
    assert_array_equal(A.tocsr().toarray(), np.eye(2))
