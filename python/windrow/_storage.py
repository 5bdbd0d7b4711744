"""The entries of a Matrix, which its transposes and multiples share."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import scipy.sparse

from . import _native
from ._arrays import Array
from ._call import Call, type_of, wait_for_streams
from ._devices import Device, shared_device
from ._pattern import Pattern
from ._source import UnsortedSource
from ._sparse import arrays_of


class Storage:
    def __init__(
        self, sparse: Any, device: Device | str | None, values_change_often: bool, symmetry: str
    ) -> None:
        if symmetry not in _native.Symmetry.__members__:
            raise ValueError(
                f"symmetry is {symmetry!r}, but must be general, symmetric or hermitian"
            )
        arrays = arrays_of(sparse).with_own_indices()
        call = Call(arrays.values, [], device)
        self.native = call.run(
            _native.build_matrix,
            arrays.native(call),
            values_change_often,
            _native.Symmetry[symmetry],
        )
        self.shape, self.dtype, self.device = arrays.shape, call.dtype, call.device
        self.values_change_often, self.symmetry = values_change_often, symmetry
        self.knows_order = True
        self._library, self._place, self._block = call.library, call.place, arrays.block
        # The pattern of sorted CSR takes no memory until it is needed, since it can be read back.
        self._pattern = None if self.native.was_given_as_sorted_csr else Pattern(arrays)
        self._source = None
        if self._pattern and not getattr(sparse, "has_canonical_format", True):
            self._source = UnsortedSource(sparse, self._pattern)

    def update_from_sparse(self, sparse: Any) -> None:
        arrays = arrays_of(sparse)
        if Call(arrays.values, [], self.device).is_capturing():
            raise RuntimeError("a graph cannot check a pattern; capture an update from an array")
        if self._pattern is None:
            stored = arrays_of(self.csr())
            self._pattern = Pattern(replace(stored, columns=stored.columns.astype(np.int32)))
        self._update(self._pattern.values_of(arrays))

    def update_from_array(self, values: Array) -> None:
        if not self.knows_order:
            raise ValueError(
                "this is a copy of a Matrix that was not given as plain sorted CSR, so the order "
                "of its values is lost; pass a sparse matrix"
            )
        if self._source is None or not self._may_follow_new_order(values, self._source):
            self._update(values)
        elif (sparse := self._source.sparse()) is not None and values is sparse.data:
            self.update_from_sparse(sparse)
        else:
            raise ValueError(
                "the sparse matrix has been reordered since this Matrix was made of it, so these "
                "values could be in either order; pass a sparse matrix"
            )

    def zero(self) -> None:
        like = self._library.empty((0,), self.dtype, self._place)
        Call(like, [], self.device).run(self.native.zero_values)

    def diagonal(self) -> Array:
        diagonal = self._library.empty((min(self.shape),), self.dtype, self._place)
        Call(diagonal, [], self.device).run(self.native.diagonal, self._library.export(diagonal))
        return diagonal

    def csr(self) -> scipy.sparse.csr_array:
        count = self.native.entries()
        offsets, columns = np.empty(self.shape[0] + 1, np.int64), np.empty(count, np.int32)
        values = np.empty(count, self.dtype)
        wait_for_streams(self.device)
        self.native.to_csr(shared_device(self.device, 0), offsets, columns, values)
        return scipy.sparse.csr_array((values, columns, offsets), self.shape)

    def as_given(self) -> scipy.sparse.csr_array | scipy.sparse.bsr_array:
        """Only the triangle that was given, if that was all."""
        whole = self._in_blocks()
        if self.symmetry == "general" or self._pattern is None:
            return whole
        rows = np.repeat(np.arange(len(whole.indptr) - 1), np.diff(whole.indptr))
        kept = self._pattern.side() * (whole.indices - rows) >= 0
        offsets = np.append(0, np.cumsum(kept))[whole.indptr]
        return type(whole)((whole.data[kept], whole.indices[kept], offsets), whole.shape)

    def _in_blocks(self) -> scipy.sparse.csr_array | scipy.sparse.bsr_array:
        """With the blocks that it was given in, if any."""
        csr = self.csr()
        if self._block == (1, 1):
            return csr
        # SciPy adds each value to a zero, which loses -0. So it arranges their places instead.
        values, csr.data = csr.data, np.arange(csr.nnz)
        bsr = csr.tobsr(self._block)
        bsr.data = values[bsr.data]
        return bsr

    def _may_follow_new_order(self, values: Array, source: UnsortedSource) -> bool:
        call = Call(values, [], self.device)
        if call.is_capturing():
            return False
        return source.could_have_another_order(math.prod(call.adopt("values", values).shape))

    def _update(self, values: Array) -> None:
        if not np.can_cast(type_of(values), self.dtype, "same_kind"):
            raise TypeError(f"the values are {type_of(values)}, but the matrix is {self.dtype}")
        call = Call(values, [], self.device)
        call.run(self.native.update_values, call.input("values", values, self.dtype))
