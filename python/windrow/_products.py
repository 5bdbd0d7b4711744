"""Products with a matrix of any kind."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _native
from ._arrays import Array
from ._call import CPU, Call, kind_of_number, short_way, type_of
from ._devices import Device
from ._matrix import Matrix
from ._views import CompressedView, PackedView, View


class _Product(Call):
    def __init__(self, A: Any, x: Array, types: Sequence[Any], device: Device | str | None) -> None:
        self.A: Any = A if isinstance(A, Matrix | View) else CompressedView(A)
        if isinstance(self.A, Matrix):
            super().__init__(x, [self.A.dtype, *types], device or self.A.device)
        else:
            super().__init__(x, [type_of(self.A.values), *types], device)
            self.adopt("A", self.A.values)
        self.batch = tuple(A.values.shape[:-1]) if isinstance(A, PackedView) else ()
        # The columns of x, if it has any. A batch has its vectors in rows.
        self.columns = () if self.batch else tuple(self.adopt("x", x).shape[1:2])
        self.x = self.operand("x", x, self.A.shape[1])

    def operand(self, name: str, given: Array, length: int) -> Array:
        array, shape = self.adopt(name, given), (*self.batch, length, *self.columns)
        if tuple(array.shape) != shape:
            raise ValueError(f"{name} has the shape {tuple(array.shape)}, not {shape}")
        return self.as_vectors(array) if self.columns else self.library.cast(array, self.dtype)

    def result(self, name: str, given: Array | None) -> Array:
        rows = self.A.shape[0]
        if given is None:
            return self.empty(*self.batch, rows) if self.batch else self.result_like(self.x, rows)
        self.output(name, given, in_any_order=bool(self.columns))
        return self.operand(name, given, rows)

    def write(self, alpha: Any, beta: Any, y: Array) -> None:
        A, alpha, beta = self.A, self.number("alpha", alpha), self.number("beta", beta)
        if isinstance(A, Matrix):
            A._multiply(self, alpha, self.x, beta, y)
            return
        if isinstance(A, PackedView) and self.batch:
            array, number = self.library.export, self.export_number
            terms = number(alpha), array(self.x), number(beta), array(y)
            count: int = math.prod(self.batch)
            n, triangle, values, order = A._arguments(self)
            self.run(_native.multiply_packed_batch, count, n, triangle, values, order, *terms)
        else:
            self.multiply(
                A._operand_for(self.dtype, self.device), self.dtype, alpha, self.x, beta, y
            )

    def multiply_add(self, y: Array, z: Array) -> None:
        if (
            self.x.ndim == 1
            and (operand := self.A._operand_for(self.dtype, self.device)) is not None
        ):
            export = self.library.export
            self.run(operand.multiply_add, export(self.x), export(y), export(z))
            return
        # Several vectors, multiples and conjugates have only the other form.
        total = self.result("z", None)
        total[...] = y
        self.write(1, 1, total)
        z[...] = total


def multiply(
    A: Any,
    x: Array,
    y: Array | None = None,
    alpha: complex = 1,
    beta: complex = 0,
    *,
    device: Device | str | None = None,
) -> Array:
    """Returns y = alpha A x + beta y.

    A is a Matrix; or, with no set-up, a CSR or BSR matrix of SciPy, CuPy or PyTorch, or one of
    the views. Each call checks their indices. x and y may have several columns.
    """
    if y is None and beta != 0:
        raise ValueError("beta is not 0, but there is no y")
    if (
        type(A) is Matrix
        and (A.device is CPU and A._is_native())
        and (cpu := short_way(device, (x,), y, (alpha, beta)))
        and (x.dtype == A.dtype and A.shape == x.shape * 2)
    ):
        y = np.empty_like(x) if y is None else y
        A._operand.multiply(cpu, complex(alpha), x, complex(beta), y)
        return y
    types = [kind_of_number(alpha, beta), *([] if y is None else [type_of(y)])]
    product = _Product(A, x, types, device)
    result = product.result("y", y)
    product.write(alpha, beta, result)
    return product.library.hand_back(result) if y is None else y


def multiply_add(
    A: Any, x: Array, y: Array, z: Array | None = None, *, device: Device | str | None = None
) -> Array:
    """Returns z = A x + y, for any A that `multiply` takes. z may be y."""
    product = _Product(A, x, [type_of(y), *([] if z is None else [type_of(z)])], device)
    result = product.result("z", z)
    product.multiply_add(product.operand("y", y, product.A.shape[0]), result)
    return product.library.hand_back(result) if z is None else z
