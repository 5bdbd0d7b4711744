"""Times PETSc's own KSP tutorials ex45 and ex56, with only their options changed."""

import argparse
import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

TURNS = 3
CORES = len(os.sched_getaffinity(0))
SIZES = {
    "ex45": "-da_grid_x 100 -da_grid_y 100 -da_grid_z 100",
    "ex56": "-ne 47 -alpha 1e-3 -use_mat_nearnullspace",
}
TOLERANCE = "-ksp_rtol 1e-8 -ksp_norm_type unpreconditioned"
STOCK = {
    "CG, GAMG": f"{TOLERANCE} -ksp_type cg -pc_type gamg",
    "GMRES, GAMG": f"{TOLERANCE} -ksp_type gmres -pc_type gamg",
    "GMRES, ILU": f"{TOLERANCE} -ksp_type gmres -pc_type bjacobi -ksp_max_it 100",
}
NO_SOLVE = "-ksp_type preonly -pc_type none -ksp_initial_guess_nonzero 0"


class Run(NamedTuple):
    seconds: float
    iterations: int
    converged: bool


def measure(program: Path, ranks: int, options: str) -> Run:
    command = ["mpiexec", "-n", str(ranks), "--bind-to", "none", str(program), "-log_view"]
    output = subprocess.check_output(
        [*command, "-ksp_converged_reason", *SIZES[program.name].split(), *options.split()],
        env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        text=True,
    )
    reason, iterations = re.findall(r"due to (\S+) iterations (\d+)", output)[0]
    seconds = re.findall(r"Time \(sec\): +(\S+)", output)[0]
    return Run(float(seconds), int(iterations), reason.startswith("CONVERGED"))


def compare(program: Path, plugin: Path) -> None:
    load = f"-dll_append {plugin.resolve()}"
    ours = f"-ksp_type windrow -pc_type windrow -mat_windrow_threads {CORES}"
    ways = {
        "Windrow": (1, f"{load} {TOLERANCE} {ours}"),
        "no solve, one rank": (1, NO_SOLVE),
        "no solve": (CORES, NO_SOLVE),
    }
    for name, options in STOCK.items():
        ways[name] = (CORES, options)
        ways[f"{name}, products"] = (CORES, f"{options} {load} -mat_seqaij_type seqaijwindrow")
    turns = [{name: measure(program, *way) for name, way in ways.items()} for _ in range(TURNS)]
    best = {name: min(turn[name] for turn in turns) for name in ways}
    for name, run in best.items():
        print(f"{program.name} {name:24} {run.seconds:6.2f} s, {run.iterations} iterations")

    if not best["Windrow"].converged:
        raise SystemExit("Windrow has not converged")
    gamg = min(run.seconds for name, run in best.items() if name.endswith("GAMG") and run.converged)
    own = best["Windrow"].seconds
    solver = (gamg - best["no solve"].seconds) / (own - best["no solve, one rank"].seconds)
    worst = max(best[f"{name}, products"].seconds / best[name].seconds for name in STOCK)
    for is_met, text in (
        (gamg / own >= 2, f"the program is {gamg / own:.2f} times as fast, at least 2"),
        (solver >= 2, f"set-up and solve are {solver:.2f} times as fast, at least 2"),
        (worst <= 1.05, f"a stock solve takes up to {worst:.2f} of its time, at most 1.05"),
    ):
        print("met   " if is_met else "MISSED", f"{program.name}: {text}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugin", type=Path, help="libwindrow_petsc.so")
    parser.add_argument("tutorials", type=Path, help="PETSc's src/ksp/ksp/tutorials")
    options = parser.parse_args()
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "PETSc"], text=True)
    with tempfile.TemporaryDirectory() as folder:
        for name in SIZES:
            program, source = Path(folder, name), options.tutorials / f"{name}.c"
            subprocess.check_call(["mpicc", "-O2", source, "-o", program, *flags.split(), "-lm"])
            compare(program, options.plugin)


if __name__ == "__main__":
    main()
