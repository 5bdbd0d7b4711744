"""Times SUNDIALS's own Krylov examples on one thread, with its serial vector and with Windrow's."""

import argparse
import os
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
TURNS = 7
# It times a second run, which has nothing left to load. Rounding can change the iterations that an
# example takes, so it also counts the dot products.
TIMER = r"""
#include <stdio.h>
#include <time.h>
#undef main
static long dots;
sunrealtype N_VDotProd(N_Vector x, N_Vector y) { return ++dots, x->ops->nvdotprod(x, y); }
int example_main(int count, char** words);
int main(int count, char** words) {
  struct timespec start, end;
  example_main(count, words);
  clock_gettime(CLOCK_MONOTONIC, &start);
  const int status = example_main(count, words);
  clock_gettime(CLOCK_MONOTONIC, &end);
  const double ms = (end.tv_sec - start.tv_sec) * 1e3 + (end.tv_nsec - start.tv_nsec) / 1e6;
  fprintf(stderr, "\n%f %ld", ms, dots);
  return status;
}
"""
ARGUMENTS = {"cvsDiurnal_FSA_kry": ["-sensi", "stg", "t"]}


class Run(NamedTuple):
    ms: float
    dots: float


def build(source: Path, vector: str, folder: Path, options: argparse.Namespace) -> Path | None:
    """None if the example does not compile against this SUNDIALS."""
    program = folder / f"{source.stem}-{vector}"
    libraries = [options.sundials / "lib", options.build / "lib"]
    package = source.parent.parent.name
    has_core = any(options.sundials.glob("lib*/**/libsundials_core.so"))
    command: list[str | Path] = [
        *("cc", "-O3", "-w", "-Dmain=example_main", f"-DN_VNew_Serial=N_VNew_{vector}"),
        *(f"-I{options.sundials / 'include'}", f"-I{ROOT / 'include'}"),
        *("-include", ROOT / "tests/sundials/installed/names.h", source, folder / "timer.c"),
        *(flag for path in libraries for flag in (f"-L{path}", f"-Wl,-rpath,{path.resolve()}")),
        *("-lwindrow_sundials", f"-lsundials_{package}", "-lsundials_nvecserial", "-lm"),
        *(["-lsundials_core"] if has_core else []),
        *("-o", program),
    ]
    return program if subprocess.run(command, capture_output=True).returncode == 0 else None


def measure(program: Path, arguments: list[str]) -> Run:
    ran = subprocess.run(
        [program, *arguments],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        cwd=program.parent,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        check=True,
    )
    return Run(*map(float, ran.stderr.split()[-2:]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="Windrow's build folder")
    parser.add_argument("sundials", type=Path, help="the prefix of the SUNDIALS that it has found")
    parser.add_argument("examples", type=Path, help="the folder of SUNDIALS's examples")
    options = parser.parse_args()
    shares = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "timer.c").write_text(TIMER, encoding="utf-8")
        for source in sorted(options.examples.glob("*/*serial/*[kK]ry*.c")):
            serial, ours = (build(source, v, folder, options) for v in ("Serial", "Windrow"))
            if serial is None:
                print(f"{source.stem:24} skipped, since it is for another release of SUNDIALS")
                continue
            if ours is None:
                raise SystemExit(f"{source.stem} does not build with Windrow's vector")
            arguments = ARGUMENTS.get(source.stem, [])
            turns = [[measure(p, arguments) for p in (serial, ours)] for _ in range(TURNS)]
            before, after = (min(runs) for runs in zip(*turns, strict=True))
            shares.append(after.ms / before.ms)
            print(
                f"{source.stem:24} serial {before.ms:7.2f} ms; with Windrow {shares[-1]:.2f} of "
                f"the time, and {after.dots / before.dots:.2f} of the dot products"
            )
    print(f"{statistics.geometric_mean(shares):.2f} as the geometric mean of {len(shares)}")
    print("met   " if max(shares) <= 1.1 else "MISSED", f"{max(shares):.2f} at worst, at most 1.1")


if __name__ == "__main__":
    main()
