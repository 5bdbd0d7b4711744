"""Compiles the kernels of a HIP build again, against ROCm 7's headers, and prints the remarks.

No library of ROCm 7 is packaged, so nothing is linked, and the file that needs rocPRIM is left out.
"""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

GPU = "gfx942"  # It has 64 lanes, and the linked build has 32.


def main() -> int:
    build, headers, bitcode = map(Path, sys.argv[1:])
    compiler = ["clang++-22", "-std=c++20", "-O3", "-ffp-contract=off", "-isystem", str(headers)]
    compiler += ["-x", "hip", f"--rocm-device-lib-path={bitcode}"]
    remarks = ["--offload-device-only", "-Rpass-analysis=kernel-resource-usage", "-S", "-o", "-"]

    commands = []
    for entry in json.loads((build / "compile_commands.json").read_bytes()):
        source = entry["file"]
        if not source.endswith(".cu") or "/tests/" in source:
            continue
        own = [word for word in shlex.split(entry["command"]) if word.startswith(("-D", "-I"))]
        if source.endswith("gpu/primitives.cu"):
            # Its neighbour makes the calls to HIP's runtime.
            driver = str(Path(source).with_name("driver.cpp"))
            commands.append([*compiler, *own, "--offload-host-only", "-fsyntax-only", driver])
        else:
            commands.append([*compiler, *own, *remarks, f"--offload-arch={GPU}", source])

    def fails(command: list[str]) -> bool:
        done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        sys.stdout.buffer.write(done.stderr)
        return done.returncode != 0

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return int(any(list(pool.map(fails, commands))))


if __name__ == "__main__":
    sys.exit(main())
