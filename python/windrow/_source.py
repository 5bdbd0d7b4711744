"""Notices that SciPy or CuPy has sorted the matrix that a Matrix was made of.

They do that in place, even in calls that seem only to read it. An array of new values may then be
in either order.
"""

import weakref
from typing import Any

from ._arrays import Array
from ._pattern import Pattern
from ._sparse import arrays_of


class UnsortedSource:
    def __init__(self, sparse: Any, pattern: Pattern) -> None:
        self._pattern, self._size = pattern, sparse.data.size
        self.sparse = weakref.ref(sparse)
        # Its transposes and wrappers share these, and may outlive it. COO is sorted into new ones.
        self._indices: Array | None = getattr(sparse, "indices", None)
        self._first_indices = None if self._indices is None else self._indices.copy()

    def could_have_another_order(self, size: int) -> bool:
        """Whether so many values could be those of the reordered matrix."""
        if (sparse := self.sparse()) is not None:
            return size == sparse.data.size and not self._pattern.is_that_of(arrays_of(sparse))
        if self._indices is None or size != self._size:
            return False
        return bool((self._indices != self._first_indices).any())
