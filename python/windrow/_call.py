"""Brings the arrays of one call to one type and one device."""

from collections.abc import Callable, Sequence
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from . import _native
from ._arrays import VALUE_TYPES, Array, DType, current_streams, is_instance, library_of, value_type
from ._devices import Device, as_device, shared_device

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
CPU = as_device("cpu")
_IS_VALUE_TYPE = frozenset(VALUE_TYPES)


def type_of(given: Array) -> DType:
    library = library_of(given)
    return library.dtype(library.adopt(given))


def kind_of_number(*numbers: Any) -> complex:
    """A coefficient makes a result complex, but no more precise."""
    return 1j if any(type_of(number).kind == "c" for number in numbers) else 0


def whole_number(name: str, given: Any) -> int:
    """It may be written as a float, as 1e4 is."""
    if hasattr(given, "__index__") or (isinstance(given, float) and given.is_integer()):
        return int(given)
    raise TypeError(f"{name} is {given!r}, but must be a whole number")


def wait_for_streams(device: Device) -> None:
    """Waits for the current stream of each library that has been seen, if the device is a GPU."""
    if device.name != "cpu":
        for stream in current_streams(device.name):
            shared_device(device, stream).synchronize()


def columns_in_turn(name: str, given: Array, rows: int, device: Device) -> Array:
    """A plain copy of a vector, or of a matrix's columns in turn, ready for `device`."""
    call = Call(given, [], device)
    array = call.adopt(name, given)
    if array.ndim not in (1, 2) or array.shape[0] != rows:
        raise ValueError(
            f"{name} has the shape {tuple(array.shape)}, but must have {rows} rows, "
            "and a column for each vector"
        )
    copy = call.library.copy(array.swapaxes(0, -1), call.dtype)
    wait_for_streams(device)
    return copy


def exported(array: Array | None) -> object:
    return None if array is None else library_of(array).export(array)


def short_way(
    device: Device | str | None, inputs: Sequence[Any], z: Any = None, numbers: Sequence[Any] = ()
) -> _native.Device | None:
    """The CPU, if these are NumPy vectors of one type and length that need no Call.

    For short vectors, making a Call would take most of the time. `z` is an output, or None.
    """
    first = inputs[0]
    if device is not None or type(first) is not np.ndarray or first.ndim != 1:
        return None
    dtype, shape = first.dtype, first.shape
    for vector in inputs if z is None else (*inputs, z):
        if type(vector) is not np.ndarray or vector.dtype is not dtype or vector.shape != shape:
            return None
        if not vector.flags.carray:
            return None
    for number in numbers:
        if type(number) not in (float, int, np.float64):
            return None
    return shared_device(CPU, 0) if dtype in _IS_VALUE_TYPE else None


class Call:
    """Its first array says where it runs, on which stream, and whose arrays its results are."""

    def __init__(self, first: Array, types: Sequence[Any], device: Device | str | None) -> None:
        self.library = library_of(first)
        adopted = self.library.adopt(first)
        self.place = self.library.place(adopted)
        self.stream = self.library.stream(self.place)
        self.dtype = value_type(self.library.dtype(adopted), *types)
        self.device = as_device(device or self.place)
        if self.place not in ("cpu", self.device.name):
            raise ValueError(f"an array is on {self.place}, but the work is on {self.device.name}")
        # Host arrays have no stream, and a second library has another. Waiting keeps the order.
        self._waits = self.place != self.device.name or self.library.is_foreign
        if self.place != self.device.name:
            wait_for_streams(self.device)

    def is_capturing(self) -> bool:
        return self.stream != 0 and self.library.is_capturing(self.place)

    def run(
        self,
        function: Callable[Concatenate[_native.Device, Arguments], Result],
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> Result:
        device = shared_device(self.device, self.stream, self.is_capturing())
        result = function(device, *arguments, **keywords)
        if self._waits:
            device.synchronize()
        return result

    def adopt(self, name: str, given: Array) -> Array:
        library = library_of(given)
        array = library.adopt(given)
        place = library.place(array)
        if place != self.place:
            raise ValueError(f"{name} is on {place}, but another array is on {self.place}")
        self._waits |= library.is_foreign or library.module is not self.library.module
        if library.module is self.library.module:
            return array
        # DLPack orders the one library's stream after the other's. It drops PyTorch's lazy signs,
        # and PyTorch aborts on NumPy's negative strides, so only plain arrays cross.
        return self.library.borrow(array if library.is_plain(array) else library.copy(array))

    def input(self, name: str, given: Array, dtype: DType | None = None) -> object:
        return self.library.export(self.library.cast(self.adopt(name, given), dtype or self.dtype))

    def indices(self, name: str, given: Array) -> object:
        if (dtype := type_of(given)).kind not in "iu":
            raise TypeError(f"indices must be integers, not {dtype}")
        return self.input(name, given, dtype if dtype == np.int32 else np.dtype(np.int64))

    def number(self, name: str, given: Any) -> Any:
        """A complex; or, if it is on the vectors' GPU, an array of one, which nothing waits for."""
        if self.place == "cpu" or not hasattr(given, "__dlpack__"):
            return complex(given)
        library = library_of(given)
        if library.place(library.adopt(given)) != self.place:
            return complex(given)
        return self.library.cast(self.adopt(name, given).reshape(1), self.dtype)

    def export_number(self, number: Any) -> object:
        return number if isinstance(number, complex) else self.library.export(number)

    def output(self, name: str, given: Array, in_any_order: bool = False) -> object:
        """Refuses what it could only write through a copy."""
        if not hasattr(given, "__dlpack__"):
            raise TypeError(
                f"{name} is an output, so it must be an array, not a {type(given).__name__}"
            )
        if is_instance(given, "jax", "Array"):
            raise TypeError(f"{name} is an output, but JAX's arrays cannot change; leave it out")
        if self.place != self.device.name:
            raise ValueError(
                f"{name} is an output on {self.place}, but the work is on {self.device.name}"
            )
        array = self.adopt(name, given)
        if self.library.dtype(array) != self.dtype:
            raise TypeError(
                f"{name} is {self.library.dtype(array)}, but the result is {self.dtype}"
            )
        owner = library_of(given)
        own = owner.adopt(given)
        if not (owner.is_plain(own) or (in_any_order and owner.is_plain(own.swapaxes(0, -1)))):
            raise ValueError(f"{name} is an output, so it must be contiguous and aligned")
        if not owner.is_writable(given) or not library_of(array).is_writable(array):
            raise ValueError(f"{name} is an output, but is read-only")
        owner.note_write(given)
        return self.library.export(array)

    def take(self, made: _native.Converted, of_offsets: Any) -> tuple[Array, Array, Array]:
        """The offsets, the columns and the values of a conversion."""
        types: list[DType] = [np.dtype(of_offsets), np.dtype(np.int32), self.dtype]
        offsets, columns, values = (
            self.empty(size, dtype=dtype) for size, dtype in zip(made.sizes, types, strict=True)
        )
        made.copy_to(*map(self.library.export, (offsets, columns, values)))
        return offsets, columns, values

    def is_by_columns(self, array: Array) -> bool:
        """Whether it is 2-D, and only its transpose is plain."""
        is_plain = self.library.is_plain
        return array.ndim == 2 and not is_plain(array) and is_plain(array.swapaxes(0, 1))

    def as_vectors(self, array: Array) -> Array:
        """A vector, or several, of the call's type and in either order: those given, or a copy."""
        if self.is_by_columns(array):
            return self.library.cast(array.swapaxes(0, 1), self.dtype).swapaxes(0, 1)
        return self.library.cast(array, self.dtype)

    def result_like(self, x: Array, rows: int) -> Array:
        """For as many vectors as x has, in its order."""
        if self.is_by_columns(x):
            return self.empty(x.shape[1], rows).swapaxes(0, 1)
        return self.empty(rows, *x.shape[1:])

    def multiply(
        self, A: _native.Operand, of_A: DType, alpha: Any, x: Array, beta: Any, y: Array
    ) -> None:
        """For arrays from `as_vectors`, and coefficients from `number`."""
        export, number = self.library.export, self.export_number
        if x.ndim == 1:
            self.run(A.multiply, number(alpha), export(x), number(beta), export(y))
        elif of_A == self.dtype:
            x_by_rows, y_by_rows = not self.is_by_columns(x), not self.is_by_columns(y)
            stored_x = export(x if x_by_rows else x.swapaxes(0, 1))
            stored_y = export(y if y_by_rows else y.swapaxes(0, 1))
            terms = number(alpha), stored_x, x_by_rows, number(beta), stored_y, y_by_rows
            self.run(A.multiply_dense, *terms)
        else:
            # Vectors that are wider than the matrix go one by one.
            rows_of_x, rows_of_y = (self.library.copy(given.swapaxes(0, 1)) for given in (x, y))
            for j in range(x.shape[1]):
                self.multiply(A, of_A, alpha, rows_of_x[j], beta, rows_of_y[j])
            y[...] = rows_of_y.swapaxes(0, 1)

    def empty(self, *shape: int, dtype: DType | None = None) -> Array:
        return self.library.empty(shape, dtype or self.dtype, self.place)
