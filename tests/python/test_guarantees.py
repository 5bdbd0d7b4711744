"""docs/guarantees.md, as far as the package's own casts, copies and caches could break it."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest
import scipy.sparse
import windrow
from numpy import inf, nan
from numpy.testing import assert_array_equal


def csr(values, columns, offsets, cols):
    arrays = np.array(values), np.array(columns, np.int32), np.array(offsets, np.int32)
    return scipy.sparse.csr_array(arrays, (len(offsets) - 1, cols))


@pytest.fixture(params=["matrix", "raw"])
def kind(request, lib):
    prepare = windrow.Matrix if request.param == "matrix" else lambda raw: raw
    return lambda S: prepare(lib.sparse(S))


@pytest.mark.parametrize(
    "S, x, y, alpha, beta, expected",
    [
        pytest.param(csr([1.0], [0], [0, 1], 1), [1.0], [nan], 1, 0, [1], id="beta 0"),
        pytest.param(csr([nan], [0], [0, 1], 1), [nan], [2.0], 0, 3, [6], id="alpha 0"),
        pytest.param(
            csr([1.0] * 3, [0, 1, 1], [0, 2, 3], 2),
            [inf, 1],
            [0.0, 0],
            1,
            0,
            [inf, 1],
            id="padding",
        ),
        pytest.param(csr([0.0], [0], [0, 1], 1), [inf], [0.0], 1, 0, [nan], id="stored zero"),
        pytest.param(csr([], [], [0, 0], 1), [1.0], [7.0], 1, 0, [0], id="no entries"),
        pytest.param(csr([], [], [0, 0], 0), [], [7.0], 1, 2, [14], id="no columns"),
        pytest.param(
            csr([1.0, 2, 3], [1, 0, 1], [0, 3], 2), [10.0, 1], [0.0], 1, 0, [24], id="repeats"
        ),
        pytest.param(
            csr([1.0] * 3, [0] * 3, [0, 1, 2, 3], 1),
            [1.0],
            [1.0] * 3,
            1,
            1,
            [2] * 3,
            id="one column",
        ),
        pytest.param(
            csr(np.float32([1, 2**-24]), [0, 1], [0, 2], 2),
            [1.0, 1],
            [0.0],
            1,
            0,
            [1 + 2**-24],
            id="wide sums",
        ),
    ],
)
def test_products_of_small_inputs(lib, kind, S, x, y, alpha, beta, expected):
    found = windrow.multiply(kind(S), lib.array(x), lib.array(y), alpha, beta)
    assert_array_equal(lib.host(found), expected)


def test_what_is_not_read_may_be_nan(lib):
    one, bad = lib.array([1 + 0j]), complex(nan, nan)
    conjugate = windrow.Matrix(lib.sparse(csr([2j], [0], [0, 1], 1))).H.T
    assert lib.host(windrow.multiply(conjugate, one, lib.array([bad]))) == -2j
    hermitian = windrow.PackedView("upper", lib.array([complex(2, nan)]))
    assert lib.host(windrow.multiply(hermitian, one)) == 2
    assert lib.host(windrow.linear_sum(0, lib.array([bad]), lib.array(3.0), one)) == 3
    X, W, mask = lib.array([[nan, 3]]), lib.array([[1.0, 1]]), lib.array([0, 1])
    assert lib.host(windrow.wrms_norms(X, W, mask)) == np.sqrt(9 / 2)


def test_padding_that_repeats_a_column_is_inert_with_row_lengths(lib):
    arrays = map(lib.array, ([1, 5], [1, 2, 2, 2], [1.0, 1, 1, 0]))
    A = windrow.SellView((2, 2), 2, *arrays, base=1, row_lengths=lib.array([2, 1]))
    assert_array_equal(lib.host(windrow.multiply(A, lib.array([1, inf]))), [inf, inf])


def test_a_complex_output_needs_only_the_alignment_of_its_real_part(random):
    S, room = random.matrix(9, 9, complex), random.array(37)
    x, y = room[1:].view(complex).reshape(2, 9)
    assert x.ctypes.data % 16 == 8
    A = windrow.Matrix(S)
    assert_array_equal(windrow.multiply(A, x, y), A @ x.copy())


def test_overlaps_are_refused_and_leave_the_output_alone(lib, kind):
    A, room = kind(scipy.sparse.eye_array(3, format="csr")), lib.array(np.arange(7.0))
    x, y, shifted = room[:3], room[3:6], room[4:]
    for call in [
        lambda: windrow.multiply_add(A, x, y, x),
        lambda: windrow.multiply_add(A, x, y, shifted),
        lambda: windrow.copy(y, shifted),
        lambda: windrow.linear_combination([1, 2, 3], [x, x, y], y),
    ]:
        with pytest.raises(ValueError, match="overlap|first term"):
            call()
        assert_array_equal(lib.host(room), np.arange(7))


def test_the_bits_do_not_depend_on_the_threads(random):
    S, b = random.definite(600), random.array(600)

    def results(threads):
        device = windrow.Device("cpu", threads, tuning="grain=1")
        A = windrow.Matrix(scipy.sparse.triu(S), device)
        solution = windrow.gmres(S, b, device=device)[0]
        return np.hstack([A @ b, A.T @ b, windrow.dot(b, b, device=device), solution])

    assert_array_equal(results(1), results(3))


def test_validate_names_a_wrong_index(lib):
    S = csr([1.0, 2], [0, 1], [0, 1, 2], 2)
    offsets, values = lib.array([0, 2]), lib.array([1.0, 2])
    windrow.validate(lib.sparse(S))
    windrow.validate(windrow.SellView((2, 2), 2, offsets, lib.array([0, -1]), values))
    S.indices[1] = 2
    for A in lib.sparse(S), windrow.SellView((2, 2), 2, offsets, lib.array([0, 2]), values):
        with pytest.raises(ValueError, match=r"columns\[1\]"):
            windrow.validate(A)


def test_offsets_that_fall_and_indices_past_32_bits_are_refused():
    falling, far = csr([1.0, 2], [0, 1], [0, 1, 1, 2], 2), csr([1.0], [0], [0, 1], 2)
    falling.indptr[2] = 0
    far.indices = np.array([2**32])
    for check in windrow.Matrix, windrow.validate:
        with pytest.raises(ValueError, match=r"offsets\[2\]"):
            check(falling)
        with pytest.raises(ValueError, match="4294967296"):
            check(far)
    with pytest.raises(ValueError, match="2147483648"):
        windrow.Matrix(scipy.sparse.coo_array((1, 2**31)))


def test_the_check_of_numerics_names_the_place_and_a_failed_update_changes_nothing(lib):
    S = scipy.sparse.eye_array(3, format="csr")
    A = windrow.Matrix(lib.sparse(S), windrow.Device(lib.device, check_numerics=True))
    with pytest.raises(FloatingPointError, match=r"x\[2\] is NaN"):
        A @ lib.array([1, 1, nan])
    with pytest.raises(FloatingPointError, match=r"\[1\] is Inf"):
        A.update_values(lib.array([2, inf, 2]))
    assert_array_equal(lib.host(A @ lib.array([1.0, 2, 3])), [1, 2, 3])
    assert np.isnan(lib.host(windrow.Matrix(lib.sparse(S)) @ lib.array([1, 1, nan]))[2])


LACK_OF_MEMORY = """
import resource, numpy, scipy.sparse, windrow
device = windrow.Device("cpu", 1)
A = windrow.Matrix(scipy.sparse.eye_array(2), device)
pages = int(open("/proc/self/statm").read().split()[0])
resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + 2**28,) * 2)
try:
    windrow.Matrix(scipy.sparse.coo_array((2**30, 1)), device)
except MemoryError as error:
    print(error, A @ numpy.ones(2))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it limits memory in Linux's way")
def test_a_lack_of_memory_gives_the_size_and_leaves_the_device_usable():
    output = subprocess.check_output([sys.executable, "-B", "-c", LACK_OF_MEMORY], text=True)
    assert re.search(r"asked for \d{10,} bytes.* \[1. 1.\]", output)


def test_the_default_thread_count_follows_the_environment():
    program = "import windrow; print(windrow.Device('cpu').description())"
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    assert b" 1 thread," in subprocess.check_output(
        [sys.executable, "-B", "-c", program], env=environment
    )


def test_a_thread_keeps_only_the_devices_that_it_used_last_or_captured_with():
    devices, cpu = windrow._devices, windrow.Device("cpu")
    unused, used = devices.shared_device(cpu, 1), devices.shared_device(cpu, 2)
    captured = devices.shared_device(cpu, 3, is_capturing=True)
    holders = sys.getrefcount(unused)
    for stream in range(4, 4 + devices.MOST_OPENED):
        devices.shared_device(cpu, stream)
        assert devices.shared_device(cpu, 2) is used
    assert sys.getrefcount(unused) == holders - 1
    assert sys.getrefcount(captured) == holders
