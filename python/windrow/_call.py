"""Brings the arrays of one call to one type and one device."""

from collections.abc import Callable, Sequence
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from . import _native
from ._arrays import Array, DType, current_streams, library_of, value_type
from ._devices import Device, as_device, shared_device

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def type_of(given: Array) -> DType:
    library = library_of(given)
    return library.dtype(library.adopt(given))


def kind_of_number(*numbers: Any) -> complex:
    """A coefficient makes a result complex, but no more precise."""
    return 1j if any(type_of(number).kind == "c" for number in numbers) else 0


def wait_for_streams(device: Device) -> None:
    """Waits for the current stream of each library that has been seen, if the device is a GPU."""
    if device.name != "cpu":
        for stream in current_streams(device.name):
            shared_device(device, stream).synchronize()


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

    def run(
        self,
        function: Callable[Concatenate[_native.Device, Arguments], Result],
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> Result:
        is_capturing = self.stream != 0 and self.library.is_capturing(self.place)
        device = shared_device(self.device, self.stream, is_capturing)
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
        # DLPack orders the one library's stream after the other's.
        return self.library.module.from_dlpack(array)

    def input(self, name: str, given: Array, dtype: DType | None = None) -> object:
        return self.library.export(self.library.cast(self.adopt(name, given), dtype or self.dtype))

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

    def output(self, name: str, given: Array) -> object:
        """Refuses what it could only write through a copy."""
        if not hasattr(given, "__dlpack__"):
            raise TypeError(
                f"{name} is an output, so it must be an array, not a {type(given).__name__}"
            )
        if self.place != self.device.name:
            raise ValueError(
                f"{name} is an output on {self.place}, but the work is on {self.device.name}"
            )
        array = self.adopt(name, given)
        if self.library.dtype(array) != self.dtype:
            raise TypeError(
                f"{name} is {self.library.dtype(array)}, but the result is {self.dtype}"
            )
        if not self.library.is_plain(array):
            raise ValueError(f"{name} is an output, so it must be contiguous")
        if isinstance(array, np.ndarray) and not array.flags.writeable:
            raise ValueError(f"{name} is an output, but is read-only")
        return self.library.export(array)

    def empty(self, *shape: int, dtype: DType | None = None) -> Array:
        return self.library.empty(shape, dtype or self.dtype, self.place)
