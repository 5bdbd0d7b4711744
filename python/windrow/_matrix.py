"""The Matrix, as a SciPy LinearOperator."""

import numbers
from typing import Any

import numpy as np
import scipy.sparse
from scipy.sparse.linalg import LinearOperator

from . import _native
from ._arrays import NUMPY, Array, DType, library_of, value_type
from ._call import Call, kind_of_number, type_of, wait_for_streams
from ._devices import Device, shared_device
from ._sparse import arrays_of, is_sparse


class Matrix(LinearOperator):
    """A sparse matrix of SciPy, CuPy or PyTorch, copied into the layout that is fastest.

    It is on `device`, or else where `sparse` is. `T`, `H` and multiples share its storage.
    """

    def __init__(
        self, sparse: Any, device: Device | str | None = None, *, values_change_often: bool = False
    ) -> None:
        arrays = arrays_of(sparse)
        call = Call(arrays.values, [], device)
        super().__init__(call.dtype, arrays.shape)
        self.device = call.device
        self._stored_type = call.dtype
        self._block = arrays.block
        self._values_change_often = values_change_often
        self._knows_order = True
        self._library = call.library
        self._place = call.place
        self._storage = call.run(
            _native.build_matrix, arrays.native(call.dtype), values_change_often
        )
        self._operand = self._storage.operand(False, False)
        self._transposes = False
        self._conjugates = False
        self._factor: complex = 1

    @property
    def nnz(self) -> int:
        """The entries, with repeats merged."""
        return self._storage.entries()

    def update_values(self, values: Array) -> None:
        """Replaces the values of the storage, in the order first given. The pattern stays."""
        if not self._knows_order:
            raise ValueError(
                "this is a copy of a Matrix that was not given as sorted CSR, so the order of its "
                "values is lost; make a new Matrix"
            )
        if not np.can_cast(type_of(values), self._stored_type, "same_kind"):
            raise TypeError(
                f"the values are {type_of(values)}, but the matrix is {self._stored_type}"
            )
        call = Call(values, [], self.device)
        call.run(self._storage.update_values, call.input("values", values, self._stored_type))

    def zero_values(self) -> None:
        """Sets the values of the storage to zero. The pattern stays."""
        like = self._library.empty((0,), self._stored_type, self._place)
        Call(like, [], self.device).run(self._storage.zero_values)

    def tocsr(self) -> scipy.sparse.csr_array:
        """As SciPy's, with columns sorted, repeats merged and stored zeros kept."""
        csr = self._stored_csr()
        csr = (csr.T.tocsr() if self._transposes else csr).astype(self.dtype, copy=False)
        csr = csr.conj() if self._conjugates else csr
        return csr if self._factor == 1 else self._factor * csr

    def diagonal(self) -> Array:
        """As an array of the library that the matrix came from."""
        stored = self._library.empty((min(self.shape),), self._stored_type, self._place)
        Call(stored, [], self.device).run(self._storage.diagonal, self._library.export(stored))
        return self._factor * (stored.conj() if self._conjugates else stored)

    def trace(self) -> Any:
        return self.diagonal().sum()

    def __matmul__(self, x: Any) -> Any:
        # The usual case takes a microsecond this way. Complex coefficients are passed fastest.
        if (
            type(x) is np.ndarray
            and x.dtype == self.dtype
            and x.shape == self.shape[1:]
            and NUMPY.is_plain(x)
            and self._transposes >= self._conjugates
            and self.device.name == "cpu"
        ):
            y = np.empty(self.shape[0], self.dtype)
            self._operand.multiply(shared_device(self.device, 0), self._factor + 0j, x, 0j, y)
            return y
        if isinstance(x, LinearOperator) or is_sparse(x):
            return super().dot(Matrix(x, self.device) if is_sparse(x) else x)
        return self._apply(x)

    def __rmatmul__(self, x: Any) -> Any:
        if isinstance(x, LinearOperator):
            return NotImplemented
        if is_sparse(x):
            return Matrix(x, self.device) @ self
        library = library_of(x)
        return library.hand_back(_reversed_axes(self.T @ _reversed_axes(library.adopt(x))))

    def dot(self, x: Any) -> Any:
        return self._scaled(x) if isinstance(x, numbers.Complex) else self @ x

    def __mul__(self, x: Any) -> Any:
        return self.dot(x)

    def __rmul__(self, x: Any) -> Any:
        return self._scaled(x) if isinstance(x, numbers.Complex) else self.__rmatmul__(x)

    def __truediv__(self, divisor: complex) -> "Matrix":
        return self._scaled(1 / divisor)

    def __neg__(self) -> "Matrix":
        return self._scaled(-1)

    # SciPy's own forms of these would turn every array into NumPy's.
    def matvec(self, x: Array) -> Array:
        return self @ x

    def rmatvec(self, x: Array) -> Array:
        return self.H @ x

    matmat = _matvec = _matmat = matvec
    rmatmat = _rmatvec = _rmatmat = rmatvec

    def __add__(self, other: Any) -> Any:
        return super().__add__(Matrix(other, self.device) if is_sparse(other) else other)

    __radd__ = __add__

    def __rsub__(self, other: Any) -> Any:
        return (-self).__add__(other)

    # Both `copy` and `pickle` use these, so no copy shares the storage.
    # Later releases must read these keys.
    def __getstate__(self) -> dict[str, Any]:
        csr = self._stored_csr()
        return {
            "format": 1,
            "stored": csr if self._block == (1, 1) else csr.tobsr(self._block),
            "device": self.device,
            "values_change_often": self._values_change_often,
            "shape": self.shape,
            "dtype": self.dtype,
            "transposes": self._transposes,
            "conjugates": self._conjugates,
            "factor": self._factor,
            "knows_order": self._knows_order and self._storage.was_given_as_sorted_csr(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] != 1:
            raise ValueError(f"this Matrix was pickled in format {state['format']}; update Windrow")
        often = state["values_change_often"]
        Matrix.__init__(self, state["stored"], state["device"], values_change_often=often)
        self.shape, self.dtype = state["shape"], state["dtype"]
        self._transposes, self._conjugates = state["transposes"], state["conjugates"]
        self._factor, self._knows_order = state["factor"], state["knows_order"]
        self._operand = self._storage.operand(self._transposes, self._conjugates)

    def _stored_csr(self) -> scipy.sparse.csr_array:
        shape = self.shape[::-1] if self._transposes else self.shape
        offsets, columns = np.empty(shape[0] + 1, np.int64), np.empty(self.nnz, np.int32)
        values = np.empty(self.nnz, self._stored_type)
        wait_for_streams(self.device)
        self._storage.to_csr(shared_device(self.device, 0), offsets, columns, values)
        return scipy.sparse.csr_array((values, columns, offsets), shape)

    def _sharing_storage(self) -> "Matrix":
        twin: Matrix = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    def _transpose(self) -> "Matrix":
        return self._turned(conjugates=False)

    def _adjoint(self) -> "Matrix":
        return self._turned(conjugates=True)

    def _turned(self, conjugates: bool) -> "Matrix":
        turned = self._sharing_storage()
        turned.shape = self.shape[::-1]
        turned._transposes = not self._transposes
        if conjugates:
            turned._conjugates = not self._conjugates and self._stored_type.kind == "c"
            turned._factor = self._factor.conjugate()
        turned._operand = self._storage.operand(turned._transposes, turned._conjugates)
        return turned

    def _scaled(self, factor: Any) -> "Matrix":
        scaled = self._sharing_storage()
        promotes = factor if isinstance(factor, np.inexact) else kind_of_number(factor)
        scaled.dtype = value_type(self.dtype, promotes)
        scaled._factor = self._factor * (complex if np.iscomplexobj(factor) else float)(factor)
        return scaled

    def _apply(self, given: Array) -> Array:
        call = Call(given, [self.dtype], self.device)
        x = call.adopt("x", given)
        if x.ndim not in (1, 2) or x.shape[0] != self.shape[1]:
            raise ValueError(f"a matrix of shape {self.shape} cannot multiply {tuple(x.shape)}")
        y = call.empty(*x.shape[1:], self.shape[0])
        for column, result in [(x, y)] if x.ndim == 1 else zip(x.T, y, strict=True):
            self._multiply(call, 1 + 0j, call.library.cast(column, call.dtype), 0j, result)
        return call.library.hand_back(_reversed_axes(y))

    def _multiply(self, call: Call, alpha: Any, x: Array, beta: Any, y: Array) -> None:
        """For plain arrays of the call's type, and coefficients from `call.number`."""
        alpha = alpha if self._factor == 1 else alpha * self._factor
        if self._transposes or not self._conjugates:
            self._multiply_stored(call, alpha, x, beta, y)
            return

        def conjugate(given: Any) -> Any:
            if isinstance(given, complex):
                return given.conjugate()
            return call.library.cast(given.conj(), call.dtype)

        # The library conjugates only a transpose, but Ā x is the conjugate of A x̄.
        result = conjugate(y)
        self._multiply_stored(call, conjugate(alpha), conjugate(x), conjugate(beta), result)
        y[...] = result.conj()

    def _multiply_stored(self, call: Call, alpha: Any, x: Array, beta: Any, y: Array) -> None:
        array, number = call.library.export, call.export_number
        call.run(self._operand.multiply, number(alpha), array(x), number(beta), array(y))

    def _operand_for(self, dtype: DType) -> _native.Operand | None:
        """What can be multiplied by without Python, if anything."""
        return self._operand if self._factor == 1 and self._transposes >= self._conjugates else None


def _reversed_axes(array: Array) -> Array:
    return array.T if array.ndim == 2 else array
