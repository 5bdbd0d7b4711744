"""Writes the reader's first inputs into a folder: each kind of file, plain and archived."""

import bz2
import gzip
import io
import itertools
import lzma
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

VALUES = {"real": "-1.5D+03", "integer": "+7", "complex": ".5 -inf", "pattern": ""}
SYMMETRIES = ["general", "symmetric", "skew-symmetric", "hermitian"]


def texts() -> Iterator[str]:
    for (field, value), symmetry in itertools.product(VALUES.items(), SYMMETRIES):
        kind = f"{field} {symmetry}\n% note\n"
        entries = "".join(f"{place} {value}\n" for place in ["1 1", "3 1", "2 3"])
        yield f"%%MatrixMarket matrix coordinate {kind}3 3 3\n{entries}"
        count = {"general": 4, "skew-symmetric": 1}.get(symmetry, 3)
        yield f"%%MatrixMarket matrix array {kind}2 2\n" + f"{value}\r\n" * count
    yield "%%MatrixMarket matrix array real general\r2 1\r1\r2"
    yield "%%MatrixMarket matrix coordinate real general\n1 4 2\n1 2 1e-3\n1 2 nan\n"
    yield ',"z"\n0,(1e+0-2j)\n"a,b",3j\n'
    yield "load\n1 % one\n1+2i\n"
    yield '# x\n1\n"2.5",\n3;\n'


def tar(names: list[str], text: bytes, tar_format: int) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tar_format) as archive:
        for name in names:
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text))
        end = buffer.tell()
    return buffer.getvalue()[: end + 1024]


def stored_zstd(data: bytes) -> bytes:
    """A frame of one raw block, which has no checksum to stop a mutation."""
    return b"\x28\xb5\x2f\xfd\x00\x38" + (len(data) << 3 | 1).to_bytes(3, "little") + data


def npy(descr: str, shape: str, data: bytes) -> bytes:
    header = f"{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape})}}".encode()
    return b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header + data


def npz() -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("format.npy", npy("|S3", "", b"csr"))
        for name in ["shape", "data", "indices", "indptr"]:
            data = b"\1\3" if name == "shape" else b"\0\2"
            archive.writestr(f"{name}.npy", npy("|i1", "2,", data))
    return buffer.getvalue()


def seeds() -> Iterator[bytes]:
    plain = [text.encode() for text in texts()]
    yield from plain
    yield from [npy("<f4", "2, 1", bytes(8)), npy(">c8", "1,", bytes(8)), npz()]
    text = plain[0]
    archives = [
        tar(["a/a_b.mtx", "a/a.mtx"], text, tarfile.USTAR_FORMAT),
        tar(["README", "r\u00e9sum\u00e9.mtx"], text, tarfile.PAX_FORMAT),
        tar(["long" * 30 + ".mtx"], text, tarfile.GNU_FORMAT),
    ]
    yield from archives
    for data in [text, plain[-1], *archives]:
        for packed in [gzip.compress(data), bz2.compress(data), lzma.compress(data, preset=0)]:
            yield from [packed, packed + packed, stored_zstd(packed)]
        yield stored_zstd(data)


if __name__ == "__main__":
    for number, seed in enumerate(seeds()):
        (Path(sys.argv[1]) / f"seed-{number}").write_bytes(seed)
