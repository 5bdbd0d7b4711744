"""A numbering of the unknowns that suits the caches."""

from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._arrays import Array
from ._call import wait_for_streams
from ._devices import Device, shared_device
from ._matrix import Matrix


class Renumbering(NamedTuple):
    """`A[order][:, order]` is banded, and its products are about `expected_gain` times as fast."""

    order: Array
    expected_gain: float


def renumbering(A: Any, *, device: Device | str | None = None) -> Renumbering:
    """For a square Matrix or sparse matrix. The order is a NumPy array, whatever the device."""
    storage = (A if isinstance(A, Matrix) else Matrix(A, device))._storage
    like = np.broadcast_to(np.zeros(1, storage.dtype), storage.shape[1])
    operand = storage.native.operand(False, False)
    order = np.empty(storage.shape[0], np.int32)
    wait_for_streams(storage.device)
    gain = _native.renumbering(
        shared_device(storage.device, 0), _native.matrix_operator(operand, like), order
    )
    return Renumbering(order, gain)
