"""Runs clang-tidy on every source file of Windrow's in a build that has the emulator.

Kernels are checked as the emulator compiles them, as plain C++, since clang-tidy cannot read nvcc's
commands. Each file is checked once, however often it is built.
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GCC_ONLY_FLAG = " -fno-loop-unroll-and-jam"


def commands_for_clang(build: Path) -> list[dict[str, str]]:
    commands = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    ours = [entry for entry in commands if Path(entry["file"]).resolve().is_relative_to(ROOT)]
    by_file = {entry["file"]: entry for entry in ours if "nvcc" not in entry["command"]}
    return [
        {**entry, "command": entry["command"].replace(GCC_ONLY_FLAG, "")}
        for entry in by_file.values()
    ]


def main() -> int:
    commands = commands_for_clang(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "compile_commands.json").write_text(json.dumps(commands), encoding="utf-8")

        def is_clean(entry: dict[str, str]) -> bool:
            tidy = ["clang-tidy-14", "--quiet", "-p", folder, entry["file"]]
            result = subprocess.run(tidy, capture_output=True, text=True, check=False)
            if result.returncode != 0:
                print(result.stdout or result.stderr, flush=True)
            return result.returncode == 0

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            clean = sum(pool.map(is_clean, commands))
    print(f"clang-tidy: {clean} of {len(commands)} files are clean")
    return 0 if commands and clean == len(commands) else 1


if __name__ == "__main__":
    sys.exit(main())
