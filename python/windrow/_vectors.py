"""Fused vector operations. Each is one pass, with the same bits on every device.

A list of vectors may be a 2-D array, with a vector in each row. Outputs that are left out are
made; those that are given are returned, and may be inputs. Numbers that result stay on the device.
"""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._arrays import Array, DType, library_of
from ._call import Call, kind_of_number, short_way, type_of
from ._devices import Device

Vectors: TypeAlias = Sequence[Array]
Where: TypeAlias = Device | str | None


class _VectorCall(Call):
    def __init__(self, lists: Sequence[Vectors | None], device: Where, *coefficients: Any) -> None:
        if any(isinstance(each, Iterator) for each in lists):
            raise TypeError("a list of vectors must be a sequence, not an iterator")
        vectors = [vector for each in lists if each is not None for vector in each]
        if not vectors:
            raise ValueError("there are no vectors")
        super().__init__(
            vectors[0], [*map(type_of, vectors), kind_of_number(*coefficients)], device
        )
        self.real_type = np.finfo(self.dtype).dtype
        self._length = len(self.adopt("a vector", vectors[0]))

    def coefficients(self, given: Any) -> object:
        """They may be on the host, or with the vectors."""
        library = library_of(given)
        if library.place(library.adopt(given)) == "cpu":
            listed = np.asarray(library.adopt(given))
            if listed.dtype == object and None in listed:  # NumPy would make it a NaN.
                raise TypeError("a coefficient is None")
            return np.array(listed, self.dtype)
        return self.input("c", given)

    def coefficient(self, name: str, given: Any) -> object:
        return self.export_number(self.number(name, given))

    def inputs(self, name: str, vectors: Vectors, dtype: DType | None = None) -> list[object]:
        return [self.input(name, self._flat(name, vector), dtype) for vector in vectors]

    def outputs(self, name: str, vectors: Vectors) -> list[object]:
        return [self.output(name, self._flat(name, vector)) for vector in vectors]

    def given_or_new(self, vectors: Vectors | None, count: int) -> Vectors:
        return [self.empty(self._length) for _ in range(count)] if vectors is None else vectors

    def hand_back(self, results: Vectors, given: Vectors | None) -> Vectors:
        return [self.library.hand_back(result) for result in results] if given is None else given

    def _flat(self, name: str, vector: Array) -> Array:
        if (dimensions := self.adopt(name, vector).ndim) != 1:
            raise ValueError(f"{name} holds an array of {dimensions} dimensions, not a vector")
        return vector


def fill_each(c: complex, Z: Vectors, *, device: Where = None) -> Vectors:
    """Z[j] = c."""
    call = _VectorCall([Z], device, c)
    call.run(
        _native.fill_each, np.empty(0, call.dtype), call.coefficient("c", c), call.outputs("Z", Z)
    )
    return Z


def scale_each(c: Any, X: Vectors, Z: Vectors | None = None, *, device: Where = None) -> Vectors:
    """Z[j] = c[j] X[j]."""
    call = _VectorCall([X, Z], device, c)
    results = call.given_or_new(Z, len(X))
    call.run(
        _native.scale_each, call.coefficients(c), call.inputs("X", X), call.outputs("Z", results)
    )
    return call.hand_back(results, Z)


def linear_sum_each(
    a: complex,
    X: Vectors,
    b: complex,
    Y: Vectors,
    Z: Vectors | None = None,
    *,
    device: Where = None,
) -> Vectors:
    """Z[j] = a X[j] + b Y[j]."""
    call = _VectorCall([X, Y, Z], device, a, b)
    results = call.given_or_new(Z, len(X))
    terms = (
        call.coefficient("a", a),
        call.inputs("X", X),
        call.coefficient("b", b),
        call.inputs("Y", Y),
    )
    call.run(_native.sum_each, np.empty(0, call.dtype), *terms, call.outputs("Z", results))
    return call.hand_back(results, Z)


def linear_combination_each(
    c: Any, X: Sequence[Vectors], Z: Vectors | None = None, *, device: Where = None
) -> Vectors:
    """Z[j] = the sum of c[k] X[k][j]. Z may be X[0], but no other term."""
    call = _VectorCall([*X, Z], device, c)
    results = call.given_or_new(Z, len(X[0]) if len(X) else 0)
    terms = [call.inputs("X", row) for row in X]
    call.run(_native.combine_each, call.coefficients(c), terms, call.outputs("Z", results))
    return call.hand_back(results, Z)


def scale_add_multi_each(
    c: Any,
    X: Vectors,
    Y: Sequence[Vectors],
    Z: Sequence[Vectors] | None = None,
    *,
    device: Where = None,
) -> Sequence[Vectors]:
    """Z[k][j] = c[k] X[j] + Y[k][j]."""
    call = _VectorCall([X, *Y, *(() if Z is None else Z)], device, c)
    results = [call.given_or_new(None, len(X)) for _ in Y] if Z is None else Z
    addends = [call.inputs("Y", row) for row in Y]
    outputs = [call.outputs("Z", row) for row in results]
    call.run(_native.scale_add_each, call.coefficients(c), call.inputs("X", X), addends, outputs)
    return [call.hand_back(row, None) for row in results] if Z is None else Z


def fill(c: complex, z: Array, *, device: Where = None) -> Array:
    """z = c."""
    if cpu := short_way(device, (z,), None, (c,)):
        _native.fill_each(cpu, z, complex(c), [z])
        return z
    return fill_each(c, [z], device=device)[0]


def copy(x: Array, z: Array | None = None, *, device: Where = None) -> Array:
    """z = x, bit for bit."""
    if cpu := short_way(device, (x,), z):
        z = np.empty_like(x) if z is None else z
        _native.copy(cpu, x, z)
        return z
    outputs = None if z is None else [z]
    call = _VectorCall([[x], outputs], device)
    results = call.given_or_new(outputs, 1)
    call.run(_native.copy, *call.inputs("x", [x]), *call.outputs("z", results))
    return call.hand_back(results, outputs)[0]


def scale(c: complex, x: Array, z: Array | None = None, *, device: Where = None) -> Array:
    """z = c x."""
    if cpu := short_way(device, (x,), z, (c,)):
        z = np.empty_like(x) if z is None else z
        _native.scale_each(cpu, np.array([c], x.dtype), [x], [z])
        return z
    listed = c.reshape(1) if hasattr(c, "reshape") else [c]
    return scale_each(listed, [x], None if z is None else [z], device=device)[0]


def multiply_elements(x: Array, y: Array, z: Array | None = None, *, device: Where = None) -> Array:
    """z[i] = x[i] y[i]."""
    if cpu := short_way(device, (x, y), z):
        z = np.empty_like(x) if z is None else z
        _native.multiply_elements(cpu, x, y, z)
        return z
    outputs = None if z is None else [z]
    call = _VectorCall([[x, y], outputs], device)
    results = call.given_or_new(outputs, 1)
    factors = *call.inputs("x", [x]), *call.inputs("y", [y])
    call.run(_native.multiply_elements, *factors, *call.outputs("z", results))
    return call.hand_back(results, outputs)[0]


def linear_sum(
    a: complex, x: Array, b: complex, y: Array, z: Array | None = None, *, device: Where = None
) -> Array:
    """z = a x + b y."""
    if cpu := short_way(device, (x, y), z, (a, b)):
        z = np.empty_like(x) if z is None else z
        _native.sum_each(cpu, x, complex(a), [x], complex(b), [y], [z])
        return z
    return linear_sum_each(a, [x], b, [y], None if z is None else [z], device=device)[0]


def linear_combination(
    c: Any, X: Vectors, z: Array | None = None, *, device: Where = None
) -> Array:
    """z = the sum of c[k] X[k]. z may be X[0], but no other term."""
    if type(X) is list and X and type(c) is list and (cpu := short_way(device, X, z, c)):
        z = np.empty_like(X[0]) if z is None else z
        _native.combine_each(cpu, np.array(c, z.dtype), [[x] for x in X], [z])
        return z
    return linear_combination_each(c, [[x] for x in X], None if z is None else [z], device=device)[
        0
    ]


def scale_add_multi(
    c: Any, x: Array, Y: Vectors, Z: Vectors | None = None, *, device: Where = None
) -> Vectors:
    """Z[k] = c[k] x + Y[k]."""
    outputs = None if Z is None else [[z] for z in Z]
    results = scale_add_multi_each(c, [x], [[y] for y in Y], outputs, device=device)
    return [row[0] for row in results] if Z is None else Z


def dot_multi(x: Array, Y: Vectors, *, device: Where = None) -> Array:
    """The sum of conj(x[i]) Y[j][i], for each j."""
    call = _VectorCall([[x], Y], device)
    results = call.empty(len(Y))
    call.run(
        _native.dot_each,
        call.inputs("x", [x])[0],
        call.inputs("Y", Y),
        call.library.export(results),
    )
    return call.library.hand_back(results)


def dot(x: Array, y: Array, *, device: Where = None) -> Any:
    """The sum of conj(x[i]) y[i]."""
    if cpu := short_way(device, (x, y)):
        result = np.empty(1, x.dtype)
        _native.dot_each(cpu, x, [y], result)
        return result[0]
    return dot_multi(x, [y], device=device)[0]


def norm(x: Array, *, device: Where = None) -> Any:
    """The 2-norm, without overflow or underflow on the way."""
    if cpu := short_way(device, (x,)):
        result = np.empty(1, x.dtype.char.lower())
        _native.norm(cpu, x, result)
        return result[0]
    call = _VectorCall([[x]], device)
    result = call.empty(1, dtype=call.real_type)
    call.run(_native.norm, call.inputs("x", [x])[0], call.library.export(result))
    return call.library.hand_back(result)[0]


def weighted_squares(
    X: Vectors, W: Vectors, mask: Array | None = None, *, device: Where = None
) -> Array:
    """The sum of |X[j][i] W[j][i]|² for each j, over every i or over those where mask[i] > 0."""
    return _weigh(False, X, W, mask, device)


def wrms_norms(X: Vectors, W: Vectors, mask: Array | None = None, *, device: Where = None) -> Array:
    """The square roots of `weighted_squares` over the whole length."""
    return _weigh(True, X, W, mask, device)


def _weigh(root_mean: bool, X: Vectors, W: Vectors, mask: Array | None, device: Where) -> Array:
    call = _VectorCall([X, W], device)
    if any(type_of(real).kind == "c" for real in [*W, *([] if mask is None else [mask])]):
        raise TypeError("weights and masks must be real")
    results = call.empty(len(X), dtype=call.real_type)
    weights = call.inputs("W", W, call.real_type)
    marks = (
        None
        if mask is None
        else call.inputs("mask", [call.adopt("mask", mask) > 0], call.real_type)[0]
    )
    call.run(
        _native.weigh_each,
        root_mean,
        call.inputs("X", X),
        weights,
        marks,
        call.library.export(results),
    )
    return call.library.hand_back(results)
