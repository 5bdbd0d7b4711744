"""Finds the arrays of SciPy's, CuPy's and PyTorch's sparse matrices."""

import sys
from dataclasses import dataclass, replace
from typing import Any

import scipy.sparse

from . import _native
from ._arrays import Array, is_instance, library_of
from ._call import Call
from ._devices import Device


@dataclass(frozen=True)
class SparseArrays:
    """CSR or BSR; or COO, whose `of_rows` are indices and not offsets."""

    shape: tuple[int, ...]
    of_rows: Array
    columns: Array
    values: Array
    is_coo: bool = False
    block: tuple[int, int] = (1, 1)

    def with_own_indices(self) -> "SparseArrays":
        """With indices that nobody can change once they have been checked."""
        copy = library_of(self.columns).copy
        return replace(self, of_rows=copy(self.of_rows), columns=copy(self.columns))

    def native(self, call: Call) -> _native.SparseArrays:
        rows, cols = self.shape
        indices = call.indices("the rows", self.of_rows), call.indices("the columns", self.columns)
        values = call.input("the values", self.values)
        return _native.SparseArrays(rows, cols, *indices, values, self.is_coo, *self.block)

    def validate(self, device: Device | str | None = None) -> None:
        call = Call(self.values, [], device)
        call.run(self.native(call).validate)


def is_sparse(given: object) -> bool:
    if is_instance(given, "torch", "Tensor"):
        return bool(getattr(given, "layout", None) != sys.modules["torch"].strided)
    of_cupy = sys.modules.get("cupyx.scipy.sparse")
    return scipy.sparse.issparse(given) or (of_cupy is not None and of_cupy.issparse(given))


def dense_vector(sparse: Any) -> Array:
    """A 1-D sparse array, as an array of its library."""
    if is_instance(sparse, "torch", "Tensor"):
        # PyTorch checks indices only on request.
        arrays = sparse._indices(), sparse._values(), sparse.shape
        return sys.modules["torch"].sparse_coo_tensor(*arrays, check_invariants=True).to_dense()
    # Making the copy checks the indices.
    return sparse.tocoo(copy=True).toarray()


def arrays_of(sparse: Any) -> SparseArrays:
    if not is_sparse(sparse):
        raise TypeError(
            f"expected a sparse matrix of SciPy, CuPy or PyTorch, not {type(sparse).__name__}"
        )
    shape = tuple(sparse.shape)
    if len(shape) != 2:
        raise ValueError(f"a matrix has 2 dimensions, but this has the shape {shape}")
    if is_instance(sparse, "torch", "Tensor"):
        return _arrays_of_tensor(sparse, shape)
    if sparse.format in ("csr", "bsr"):
        block = getattr(sparse, "blocksize", (1, 1))
        # The arrays may have room to spare.
        used = sparse.nnz // (block[0] * block[1]) if len(sparse.indptr) else None
        return SparseArrays(
            shape, sparse.indptr, sparse.indices[:used], sparse.data[:used], block=block
        )
    _check_before_conversion(sparse)
    coo = sparse.tocoo(copy=False)
    return SparseArrays(shape, coo.row, coo.col, coo.data, is_coo=True)


def _arrays_of_tensor(tensor: Any, shape: tuple[int, ...]) -> SparseArrays:
    torch = sys.modules["torch"]
    if tensor.layout in (torch.sparse_csr, torch.sparse_bsr):
        values = tensor.values()
        block = tuple(values.shape[1:]) or (1, 1)
        if len(block) != 2 or tensor.dense_dim() > 0:
            raise ValueError("a matrix has 2 sparse dimensions, but this tensor has a dense one")
        return SparseArrays(shape, tensor.crow_indices(), tensor.col_indices(), values, block=block)
    if tensor.layout in (torch.sparse_csc, torch.sparse_bsc):
        _validate_by_columns(arrays_of(tensor.t()))
    coo = tensor.to_sparse_coo()
    # Unlike indices() and values(), these also take a tensor that has repeats.
    rows, columns = coo._indices()
    return SparseArrays(shape, rows, columns, coo._values(), is_coo=True)


def _check_before_conversion(sparse: Any) -> None:
    """Conversions to COO trust offsets and lengths, and write wherever those point."""
    if sparse.format == "csc":
        _validate_by_columns(arrays_of(sparse.T))
    elif sparse.format == "dia" and sparse.data.shape[:-1] != sparse.offsets.shape:
        raise ValueError("this DIA matrix does not have one row of data for each offset")
    elif sparse.format == "lil":
        lengths = list(map(len, sparse.rows))
        if len(lengths) != sparse.shape[0] or lengths != list(map(len, sparse.data)):
            raise ValueError("this LIL matrix does not have one value for each column in each row")


def _validate_by_columns(transpose: SparseArrays) -> None:
    try:
        transpose.validate()
    except ValueError as error:
        raise ValueError(f"in the transpose of this matrix, {error}") from None
