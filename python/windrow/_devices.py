"""Where work runs."""

import os
import threading
from collections import OrderedDict
from dataclasses import KW_ONLY, dataclass

from . import _native


@dataclass(frozen=True)
class Device:
    """A CPU or a GPU: "cpu", "cuda", "hip", with ":N" for an index, or "best".

    `threads` is for the CPU, where 0 follows the affinity mask and OMP_NUM_THREADS. On a GPU, work
    runs on the current stream of the library whose arrays it is given. With `check_numerics`, a NaN
    or an Inf in an input or a result raises FloatingPointError.
    """

    name: str = "best"
    threads: int = 0
    _: KW_ONLY
    tuning: str = ""
    check_numerics: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", _native.full_name(self.name))

    def description(self) -> str:
        return shared_device(self, 0).description()


def private_device(device: Device, stream: int) -> _native.Device:
    """For an object that may move between threads."""
    return _native.Device(device.name, device.threads, stream, device.tuning, device.check_numerics)


class _Opened(threading.local):
    """Calls release the GIL, and a native Device serves one thread at a time."""

    def __init__(self) -> None:
        self.devices: OrderedDict[tuple[str, int, str, bool, int], _native.Device] = OrderedDict()


# Each has scratch memory, and a program may make a stream for every task. PyTorch reuses 32.
MOST_OPENED = 64
_opened = _Opened()
# Never freed: those whose scratch memory a graph may use, and those that a forked child inherits,
# since it may not free what is on a GPU.
_kept: set[_native.Device] = set()


def _forget_devices() -> None:
    _kept.update(_opened.devices.values())
    _opened.devices.clear()


os.register_at_fork(after_in_child=_forget_devices)


def shared_device(device: Device, stream: int, is_capturing: bool = False) -> _native.Device:
    """The one that this thread uses for all its calls on a stream."""
    key = (device.name, device.threads, device.tuning, device.check_numerics, stream)
    opened = _opened.devices
    if (found := opened.get(key)) is None:
        # Freeing memory would end a capture.
        while len(opened) >= MOST_OPENED and not is_capturing:
            opened.popitem(last=False)
        found = opened[key] = private_device(device, stream)
    # The default stream is never captured, so it may be evicted early, and keeps the shortest path.
    if stream != 0:
        opened.move_to_end(key)
        if is_capturing:
            _kept.add(found)
    return found


_named: dict[str, Device] = {}


def as_device(device: Device | str) -> Device:
    if isinstance(device, Device):
        return device
    if device not in _named:
        _named[device] = Device(device)
    return _named[device]
