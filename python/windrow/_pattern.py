"""Puts the values of a sparse matrix into the order in which a Matrix was first given its own."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ._arrays import Array, DType, library_of, value_type
from ._call import type_of
from ._sparse import SparseArrays


class Pattern:
    """The row and column of each value that was first given. It keeps the indices of `arrays`."""

    def __init__(self, arrays: SparseArrays) -> None:
        self._arrays = replace(arrays, values=None)

    def is_that_of(self, given: SparseArrays) -> bool:
        """Whether `given` lists the same entries in the same way."""
        own = self._beside(given.columns)
        pairs = (own.of_rows, given.of_rows), (own.columns, given.columns)
        return (own.shape, own.is_coo, own.block) == (
            given.shape,
            given.is_coo,
            given.block,
        ) and all(
            first.shape == second.shape and (first == second).all() for first, second in pairs
        )

    def values_of(self, given: SparseArrays) -> Array:
        """Entries that `given` lacks are zero, since SciPy's arithmetic drops those that cancel."""
        if given.shape != self._arrays.shape:
            raise ValueError(
                f"the new values have the shape {given.shape}, but the matrix has "
                f"{self._arrays.shape}"
            )
        if self.is_that_of(given):
            return given.values
        given.validate()
        keys, values = (
            _keys(given),
            _on_host(given.values, value_type(type_of(given.values))).reshape(-1),
        )
        known, first_places, count = self._sorted
        found: Array = np.searchsorted(known, keys)
        is_known = known[found] == keys
        if (outside := keys[~is_known & (values != 0)]).size > 0:
            entry = divmod(int(outside[0]), given.shape[1])
            raise ValueError(f"the entry {entry} is not in the pattern; make a new Matrix")

        # Adding -0 changes nothing, not even the sign of a zero.
        zero = np.zeros((), values.dtype)
        ordered, places = np.full(count, -zero), first_places[found[is_known]]
        ordered[first_places] = zero
        ordered[places] = -zero
        with np.errstate(all="ignore"):
            np.add.at(ordered, places, values[is_known])
        return ordered

    def side(self) -> int:
        """1 if it has blocks above the diagonal but none below, -1 for the reverse, or else 0."""
        rows, columns = np.divmod(_keys(self._arrays), self._arrays.shape[1])
        sides = columns // self._arrays.block[1] - rows // self._arrays.block[0]
        return int((sides > 0).any()) - int((sides < 0).any())

    @cached_property
    def _sorted(self) -> tuple[Array, Array, int]:
        """The distinct keys and an end mark, where each first occurs, and the number of values."""
        keys = _keys(self._arrays)
        known, first_places = np.unique(keys, return_index=True)
        return np.append(known, np.iinfo(np.int64).max), first_places, len(keys)

    def _beside(self, other: Array) -> SparseArrays:
        """Moves the indices, once, to the library and the device of another array."""
        own, library = self._arrays, library_of(other)
        place, holder = library.place(other), library_of(own.columns)
        if (holder.module, holder.place(own.columns)) != (library.module, place):
            rows, columns = (
                library.from_host(_on_host(i), place) for i in (own.of_rows, own.columns)
            )
            own = self._arrays = replace(own, of_rows=rows, columns=columns)
        return own


def _on_host(array: Array, dtype: DType | None = None) -> Array:
    library = library_of(array)
    array = library.adopt(array)
    return library.to_host(library.cast(array, dtype or library.dtype(array)))


def _keys(arrays: SparseArrays) -> Array:
    """For each value, its row times the number of columns, plus its column."""
    rows, columns = (_on_host(each).astype(np.int64) for each in (arrays.of_rows, arrays.columns))
    if not arrays.is_coo:
        rows = np.repeat(np.arange(len(rows) - 1), np.diff(rows))
    (height, width), cols = arrays.block, arrays.shape[1]
    within_block = np.add.outer(np.arange(height) * cols, np.arange(width))
    return np.add.outer(rows * height * cols + columns * width, within_block).reshape(-1)
