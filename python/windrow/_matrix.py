"""The Matrix, as a SciPy LinearOperator."""

import numbers
from typing import Any

import numpy as np
import scipy.sparse
from scipy.sparse.linalg import LinearOperator

from . import _native
from ._arrays import NUMPY, Array, DType, library_of, value_type
from ._call import Call, kind_of_number
from ._device_operator import DeviceOperator
from ._devices import Device, shared_device
from ._sparse import dense_vector, is_sparse
from ._storage import Storage


class Matrix(DeviceOperator):
    """A sparse matrix of SciPy, CuPy or PyTorch, copied into the layout that is fastest.

    It is on `device`, or else where `sparse` is. `T`, `H` and multiples share its storage.
    """

    def __init__(
        self,
        sparse: Any,
        device: Device | str | None = None,
        *,
        values_change_often: bool = False,
        symmetry: str = "general",
    ) -> None:
        """With `values_change_often`, updates are cheaper, since values are not compressed.

        With a `symmetry` of "symmetric" or "hermitian", either triangle may be given alone.
        """
        self._storage = Storage(sparse, device, values_change_often, symmetry)
        super().__init__(self._storage.dtype, self._storage.shape)
        self.device = self._storage.device
        self._operand = self._storage.native.operand(False, False)
        self._transposes = False
        self._conjugates = False
        self._factor: complex = 1

    @property
    def nnz(self) -> int:
        """The entries, with repeats merged."""
        return self._storage.native.entries()

    def update_values(self, values: Any) -> None:
        """Replaces the values of the storage. The pattern stays.

        `values` is a sparse matrix whose entries lie within the pattern, in any format and order;
        or an array, in the order first given.
        """
        if not is_sparse(values):
            self._storage.update_from_array(values)
        elif self._transposes or self._conjugates or self._factor != 1:
            raise ValueError("this is a transpose or a multiple; update the Matrix that it is of")
        else:
            self._storage.update_from_sparse(values)

    def zero_values(self) -> None:
        """Sets the values of the storage to zero. The pattern stays."""
        self._storage.zero()

    def prepare(self, like: Array) -> None:
        """Builds what a product needs, so that a graph can capture even the first.

        That holds for the current stream of the library whose array `like` is.
        """
        Call(like, [], self.device).run(self._storage.native.prepare, self._transposes)

    def tocsr(self) -> scipy.sparse.csr_array:
        """As SciPy's, with columns sorted, repeats merged and stored zeros kept."""
        csr = self._storage.csr()
        csr = csr.T.tocsr() if self._transposes else csr
        csr.data = self._as_applied(csr.data)
        return csr

    def diagonal(self) -> Array:
        """As an array of the library that the matrix came from."""
        return self._as_applied(self._storage.diagonal())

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
        if isinstance(x, LinearOperator):
            return super().dot(x)
        if is_sparse(x):
            return self @ (dense_vector(x) if x.ndim == 1 else Matrix(x, self.device))
        return self._apply(x, axis=-2)

    def __rmatmul__(self, x: Any) -> Any:
        if isinstance(x, LinearOperator):
            return NotImplemented
        if is_sparse(x):
            return self.T @ x if x.ndim == 1 else Matrix(x, self.device) @ self
        return self.T._apply(x, axis=-1)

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

    def rmatvec(self, x: Array) -> Array:
        """`matvec` with the conjugate transpose."""
        return self.H.matvec(x)

    def rmatmat(self, x: Array) -> Array:
        """The product of the conjugate transpose and a 2-D array."""
        return self.H @ x

    _rmatvec, _rmatmat = rmatvec, rmatmat

    def __add__(self, other: Any) -> Any:
        return super().__add__(Matrix(other, self.device) if is_sparse(other) else other)

    __radd__ = __add__

    def __rsub__(self, other: Any) -> Any:
        return (-self).__add__(other)

    # Both `copy` and `pickle` use these, so no copy shares the storage.
    # Later releases must read these keys.
    def __getstate__(self) -> dict[str, Any]:
        storage = self._storage
        return {
            # A release that knows only format 1 would take a triangle for the whole.
            "format": 1 if storage.symmetry == "general" else 2,
            "stored": storage.as_given(),
            "symmetry": storage.symmetry,
            "device": self.device,
            "values_change_often": storage.values_change_often,
            "shape": self.shape,
            "dtype": self.dtype,
            "transposes": self._transposes,
            "conjugates": self._conjugates,
            "factor": self._factor,
            "knows_order": storage.knows_order and storage.native.was_given_as_sorted_csr,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] not in (1, 2):
            raise ValueError(f"this Matrix was pickled in format {state['format']}; update Windrow")
        Matrix.__init__(
            self,
            state["stored"],
            state["device"],
            values_change_often=state["values_change_often"],
            symmetry=state.get("symmetry", "general"),
        )
        self.shape, self.dtype = state["shape"], state["dtype"]
        self._transposes, self._conjugates = state["transposes"], state["conjugates"]
        self._factor, self._storage.knows_order = state["factor"], state["knows_order"]
        self._operand = self._storage.native.operand(self._transposes, self._conjugates)

    def _as_applied(self, stored: Array) -> Array:
        """Conjugates and scales values of the storage, which it may overwrite."""
        values = library_of(stored).cast(stored.conj() if self._conjugates else stored, self.dtype)
        if self._factor.imag != 0:
            values *= self._factor
        elif self._factor != 1:
            # A complex product would multiply an infinite part by 0.
            for part in (values.real, values.imag) if self.dtype.kind == "c" else (values,):
                part *= self._factor.real
        return values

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
            turned._conjugates = not self._conjugates and self._storage.dtype.kind == "c"
            turned._factor = self._factor.conjugate()
        turned._operand = self._storage.native.operand(turned._transposes, turned._conjugates)
        return turned

    def _scaled(self, factor: Any) -> "Matrix":
        scaled = self._sharing_storage()
        promotes = factor if isinstance(factor, np.inexact) else kind_of_number(factor)
        scaled.dtype = value_type(self.dtype, promotes)
        scaled._factor = self._factor * (complex if np.iscomplexobj(factor) else float)(factor)
        return scaled

    def _apply_to_vectors(self, call: Call, x: Array, y: Array) -> None:
        self._multiply(call, 1 + 0j, x, 0j, y)

    def _multiply(self, call: Call, alpha: Any, x: Array, beta: Any, y: Array) -> None:
        """For arrays from `call.as_vectors`, and coefficients from `call.number`."""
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
        call.multiply(self._operand, self._storage.dtype, alpha, x, beta, y)

    def _operand_for(self, dtype: DType, device: Device) -> _native.Operand | None:
        """What can be multiplied by without Python, if anything."""
        return self._operand if self._is_native() else None

    def _is_native(self) -> bool:
        """The library has no operand for a multiple, or for a conjugate that is no transpose."""
        return self._factor == 1 and self._transposes >= self._conjugates
