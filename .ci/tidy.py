"""Runs clang-tidy on every source file of Windrow's in a build that has the emulator.

Kernels are checked as the emulator compiles them, as plain C++, since clang-tidy cannot read nvcc's
commands. Each file is checked once for each device that it is written for.

Most of the time goes to headers, so files with the same flags are checked together. They are
pasted into one, because some checks and warnings pass over what is only included.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GCC_ONLY_FLAGS = {
    "-fno-loop-unroll-and-jam",
    "-fno-tree-loop-distribute-patterns",
    "-Wno-subobject-linkage",
    "-mtls-dialect=gnu2",
}
# For omp.h and libFuzzer's header. Debian lets only one release of Clang have OpenMP.
OTHER_HEADERS = "-idirafter/usr/lib/llvm-19/lib/clang/19/include"
# Clang blames the caller of std::stable_sort for what GCC 12's library uses inside it.
NO_DEPRECATIONS = "-Wno-deprecated-declarations"
FUZZER_FLAGS = ["-std=c++20", f"-I{ROOT / 'include'}", f"-I{ROOT / 'tests'}"]
INCLUDE = re.compile(r'^#include "(.+?)"', re.MULTILINE)
USING_DECLARATION = re.compile(r"^\s*using [\w:]+::\w+;", re.MULTILINE)
# As cmake/Targets.cmake does.
AFTER_EACH_FILE = ["#undef WINDROW_INSTANTIATE", "#undef WINDROW_INSTANTIATE_WITH"]


@dataclass
class Batch:
    files: list[Path]
    flags: list[str]


def read(file: Path) -> str:
    return file.read_text(encoding="utf-8")


def is_ours(file: Path) -> bool:
    """Build folders hold generated code, and other people's."""
    return file.is_relative_to(ROOT) and not file.relative_to(ROOT).parts[0].startswith("build")


def may_be_pasted(file: Path) -> bool:
    """Of the files that are compiled alone. Highway includes its kernels' files again."""
    return file.is_relative_to(ROOT / "src") and "HWY_TARGET_INCLUDE" not in read(file)


def batches_of(build: Path) -> list[Batch]:
    batches: list[Batch] = []
    seen: set[tuple[Path, bool]] = set()
    pasted: dict[tuple[str, ...], Batch] = {}
    # Backwards, the emulator's commands come before the library's.
    for entry in reversed(json.loads(read(build / "compile_commands.json"))):
        compiler, *arguments = shlex.split(entry["command"])
        source = Path(entry["file"])
        is_unity, is_wrapper = source.parent.name == "Unity", "for_gpu" in source.parts
        names = INCLUDE.findall(read(source)) if is_unity or is_wrapper else [source]
        files = [Path(name).resolve() for name in names]
        files = [file for file in files if is_ours(file) and (file, is_wrapper) not in seen]
        if not files or "nvcc" in compiler:
            continue
        seen.update((file, is_wrapper) for file in files)
        flags = [flag for flag in arguments[: arguments.index("-o")] if flag not in GCC_ONLY_FLAGS]
        flags += ["-DWINDROW_COMPILING_FOR_GPU=1"] if is_wrapper else []
        if is_unity or not may_be_pasted(files[0]):
            batches.append(Batch(files, flags))
        else:
            pasted.setdefault(tuple(flags), Batch([], flags)).files.extend(files)
    return batches + list(pasted.values())


def findings_in(file: Path, flags: list[str], *options: str) -> str:
    tidy = ["clang-tidy-22", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", *options]
    command = [*tidy, str(file), "--", "-xc++", OTHER_HEADERS, *flags, NO_DEPRECATIONS]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode == 0:
        return ""
    return result.stdout or f"{file}: status {result.returncode}\n{result.stderr}"


def movable_lines(file: Path) -> list[str]:
    """The file's lines, with full paths for the headers that lie beside it."""

    def with_full_path(include: re.Match[str]) -> str:
        header = file.parent / include[1]
        return f'#include "{header}"' if header.exists() else include[0]

    return INCLUDE.sub(with_full_path, read(file)).split("\n")


def findings_in_pasted(batch: Batch) -> str:
    lines: list[str] = []
    origins: list[str] = []
    for file in batch.files:
        for number, line in enumerate(movable_lines(file) + AFTER_EACH_FILE, start=1):
            lines.append(line)
            origins.append(f"{file}:{number}")
    with tempfile.TemporaryDirectory() as folder:
        pasted = Path(folder) / "pasted.cpp"
        pasted.write_text("\n".join(lines), encoding="utf-8")
        findings = findings_in(pasted, batch.flags)
    place = re.compile(rf"{re.escape(str(pasted))}:(\d+)")
    return place.sub(lambda match: origins[int(match[1]) - 1], findings)


def is_clean(batch: Batch) -> bool:
    if len(batch.files) == 1:
        findings = findings_in(batch.files[0], batch.flags)
    else:
        findings = findings_in_pasted(batch)
        # There, a later file's use of a name would hide that its own file has none.
        for file in batch.files:
            if USING_DECLARATION.search(read(file)):
                findings += findings_in(file, batch.flags, "--checks=-*,misc-unused-using-decls")
    print(findings, end="", flush=True)
    return not findings


def main() -> int:
    batches = batches_of(Path(sys.argv[1]))
    if not batches:
        sys.exit("clang-tidy: the build has no files to check")
    # No build in CI has the fuzzers, so this keeps them compiling.
    batches += [Batch([file], FUZZER_FLAGS) for file in ROOT.glob("tests/fuzz/*_fuzzer.cpp")]
    # The largest first, so that no core waits long at the end.
    batches.sort(key=lambda batch: len(batch.files), reverse=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        clean = sum(pool.map(is_clean, batches))
    files = sum(len(batch.files) for batch in batches)
    print(f"clang-tidy: {clean} of {len(batches)} batches are clean, with {files} files in all")
    return 0 if clean == len(batches) else 1


if __name__ == "__main__":
    sys.exit(main())
