import pickle

import numpy as np
import pytest
import scipy.sparse
import windrow
from numpy.testing import assert_array_equal

SIDES = [scipy.sparse.tril, scipy.sparse.triu, scipy.sparse.coo_array]


@pytest.mark.parametrize("side", SIDES)
def test_a_declared_matrix_is_whole_through_updates_and_pickles(lib, random, side):
    S, x = random.definite(30, complex), random.array(30, complex)
    given = side(S).tocsr()
    A = windrow.Matrix(lib.sparse(given), symmetry="hermitian", values_change_often=True)
    expected = windrow.Matrix(S) @ x
    assert_array_equal(lib.host(A @ lib.array(x)), expected)
    A.update_values(lib.array(2 * given.data))
    twin = pickle.loads(pickle.dumps(A))
    assert_array_equal(twin.tocsr().toarray(), 2 * S.toarray())
    twin.update_values(lib.sparse(4 * given))
    assert_array_equal(lib.host(twin.H @ lib.array(x)), 4 * expected)


def test_a_triangle_of_blocks_survives_a_pickle(random):
    dense = random.definite(12).toarray()
    node = np.arange(12) // 3
    given = scipy.sparse.bsr_array(dense * (node[:, None] >= node), blocksize=(3, 3))
    twin = pickle.loads(pickle.dumps(windrow.Matrix(given, symmetry="symmetric")))
    assert_array_equal(twin.tocsr().toarray(), dense)


def test_only_a_declared_symmetry_needs_the_newer_format(random):
    S = random.definite(5)
    assert windrow.Matrix(S).__getstate__()["format"] == 1
    assert windrow.Matrix(S, symmetry="symmetric").__getstate__()["format"] == 2


def test_a_false_or_unknown_symmetry_is_refused():
    S = scipy.sparse.csr_array([[1.0, 2.0], [3.0, 4.0]])
    with pytest.raises(ValueError, match="row 1 differs from column 1"):
        windrow.Matrix(S, symmetry="symmetric")
    with pytest.raises(ValueError, match="must be general, symmetric or hermitian"):
        windrow.Matrix(S, symmetry="lower")
