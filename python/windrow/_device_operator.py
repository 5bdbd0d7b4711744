"""What a Matrix and a Preconditioner have in common as SciPy LinearOperators."""

from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator

from ._arrays import Array, library_of
from ._call import Call
from ._devices import Device


class DeviceOperator(LinearOperator):
    """It takes the arrays of any library, and returns those of the same."""

    device: Device

    def __matmul__(self, x: Any) -> Any:
        return self.dot(x)

    def dot(self, x: Any) -> Any:
        if isinstance(x, LinearOperator) or np.isscalar(x):
            return super().dot(x)
        return self._apply(x, axis=-2)

    # SciPy's own forms of these would turn every array into NumPy's.
    def matvec(self, x: Array) -> Array:
        """For a vector, a single column, or a batch with a vector in each row, as in SciPy 1.18."""
        shape = tuple((x if hasattr(x, "shape") else library_of(x).adopt(x)).shape)
        return (
            self @ x if shape in (self.shape[1:], (self.shape[1], 1)) else self._apply(x, axis=-1)
        )

    def matmat(self, x: Array) -> Array:
        return self @ x

    _matvec, _matmat = matvec, matmat

    def _apply(self, given: Array, axis: int) -> Array:
        """Multiplies each vector that lies along the last axis, or along the one before."""
        call = Call(given, [self.dtype], self.device)
        x = call.adopt("x", given)
        axis = max(axis, -x.ndim)
        if x.ndim == 0 or x.shape[axis] != self.shape[1]:
            raise ValueError(f"a matrix of shape {self.shape} cannot multiply {tuple(x.shape)}")
        if x.ndim == 1:
            y = call.empty(self.shape[0])
            self._apply_to_vectors(call, call.library.cast(x, call.dtype), y)
            return call.library.hand_back(y)
        x = x.swapaxes(axis, -2)
        if x.ndim == 2:
            x = call.as_vectors(x)
            y = call.result_like(x, self.shape[0])
            self._apply_to_vectors(call, x, y)
        else:
            y = call.empty(*x.shape[:-2], self.shape[0], x.shape[-1])
            for index in np.ndindex(*x.shape[:-2]):
                self._apply_to_vectors(call, call.as_vectors(x[index]), y[index])
        return call.library.hand_back(y.swapaxes(axis, -2))

    def _apply_to_vectors(self, call: Call, x: Array, y: Array) -> None:
        """For one vector or several columns, from `call.as_vectors`."""
        raise NotImplementedError
