"""From CSR to the formats that are multiplied in place."""

from collections.abc import Callable
from typing import Any

import numpy as np

from . import _native
from ._arrays import Array
from ._call import Call, type_of, whole_number
from ._sparse import arrays_of
from ._views import BsrView, SellView, inspect


def to_sell(sparse: Any, slice_height: int = 32) -> SellView:
    """A CSR matrix as sliced ELLPACK, in arrays of the same library. It is inspected."""
    slice_height = whole_number("slice_height", slice_height)
    shape, arrays = _convert(sparse, _native.to_sell, slice_height)
    return inspect(SellView(shape, slice_height, *arrays))


def to_bsr(sparse: Any, block: int | tuple[int, int]) -> BsrView:
    """A CSR matrix in dense blocks, in arrays of the same library. Zeros fill the blocks."""
    height, width = (whole_number("block", side) for side in np.broadcast_to(block, 2).tolist())
    shape, arrays = _convert(sparse, _native.to_bsr, height, width)
    return BsrView(shape, (height, width), *arrays)


def _convert(
    sparse: Any, convert: Callable[..., _native.Converted], *sizes: int
) -> tuple[tuple[int, int], tuple[Array, Array, Array]]:
    csr = arrays_of(sparse)
    if csr.is_coo or csr.block != (1, 1):
        raise TypeError("only CSR is converted; make it that first")
    call = Call(csr.values, [], None)
    made = call.run(convert, csr.native(call), *sizes)
    of_offsets = np.int32 if type_of(csr.of_rows) == np.int32 else np.int64
    return (csr.shape[0], csr.shape[1]), call.take(made, of_offsets)
