"""Fails if a folder of src/ includes a header of a folder that is built on it."""

import re
import sys
from pathlib import Path

SOURCES = Path(__file__).resolve().parent.parent / "src"
LAYERS = [
    *("core", "device", "cpu", "gpu", "exec", "vector", "csr", "views", "matrix"),
    *("operator", "precond", "krylov", "io"),
]
INCLUDE = re.compile(r'^#include "(\w+)/', re.MULTILINE)


def main() -> int:
    faults = [
        f"{file} includes {folder}/"
        for rank, layer in enumerate(LAYERS)
        for file in (SOURCES / layer).rglob("*.*")
        for folder in INCLUDE.findall(file.read_text(encoding="utf-8"))
        if folder in LAYERS[rank + 1 :]
    ]
    folders = {path.name for path in SOURCES.iterdir() if path.is_dir()}
    faults += [f"src/{folder} is not both a folder and a layer" for folder in folders ^ set(LAYERS)]
    print(*faults, f"{len(LAYERS)} layers checked, {len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
