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
# The stages in which a tutorial sets up and solves.
STEPS = {
    "ex45": {"first": ("Main Stage", "Main Stage")},
    "ex56": {"first": ("Setup", "Solve"), "with new values": ("2nd Setup", "2nd Solve")},
}
HOST_CORES = 8  # Beside a GPU. For so many ranks, ex56 needs a cube.
NO_SOLVE = "-ksp_type preonly -pc_type none -ksp_initial_guess_nonzero 0"


class Run(NamedTuple):
    seconds: float
    iterations: int
    converged: bool
    # The seconds of rank 0, by stage and event.
    events: dict[tuple[str, str], float]


def measure(program: Path, ranks: int, options: str) -> Run:
    command = ["mpiexec", "-n", str(ranks), "--bind-to", "none", str(program)]
    options = f"-log_view ::ascii_csv -ksp_converged_reason {SIZES[program.name]} {options}"
    output = subprocess.check_output(
        [*command, *options.split()],
        env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        text=True,
    )
    reason, iterations = re.findall(r"due to (\S+) iterations (\d+)", output)[0]
    rows = re.findall(r"^([^,\n]+),([^,]+),0,\d+,([^,]+),", output, re.MULTILINE)
    events = {(stage, event): float(seconds) for stage, event, seconds in rows}
    seconds = sum(time for (_, event), time in events.items() if event == "summary")
    return Run(seconds, int(iterations), reason.startswith("CONVERGED"), events)


def in_turns(program: Path, ways: dict[str, tuple[int, str]]) -> dict[str, list[Run]]:
    turns = [{name: measure(program, *way) for name, way in ways.items()} for _ in range(TURNS)]
    return {name: [turn[name] for turn in turns] for name in ways}


def compare_on_cpu(program: Path, plugin: Path) -> None:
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
    turns = in_turns(program, ways)
    best = {name: min(runs, key=lambda run: run.seconds) for name, runs in turns.items()}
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


def compare_on_gpu(program: Path, plugin: Path, gpu: str) -> None:
    """It needs a PETSc whose KSPSolve event leaves out the set-up, as that of 3.26 does."""
    matrix = {"cuda": "aijcusparse", "hip": "aijhipsparse"}[gpu]
    on_gpu = f"-mat_type {matrix} -dm_mat_type {matrix} -dm_vec_type {gpu}"
    common = f"{TOLERANCE} -two_solves -log_stages -options_left 0 -use_gpu_aware_mpi 0"
    gamg = f"{common} -ksp_type cg -pc_type gamg -pc_gamg_reuse_interpolation"
    ours = f"{common} -dll_append {plugin.resolve()} -ksp_type windrow -pc_type windrow"
    ways = {
        "GAMG, on the GPU": (1, f"{gamg} {on_gpu} -mg_levels_pc_type jacobi"),
        "GAMG, on the host": (HOST_CORES, gamg),
        "Windrow": (1, f"{ours} {on_gpu}"),
        "Windrow, host matrix": (
            1,
            f"{ours} -mat_windrow_device {gpu} -mat_windrow_threads {HOST_CORES}",
        ),
        "Windrow's multigrid alone": (1, f"{ours} {on_gpu} -ksp_type fgmres"),
    }
    for name, runs in in_turns(program, ways).items():
        if not all(run.converged for run in runs):
            raise SystemExit(f"{name} has not converged")
        times = [f"in all {min(run.seconds for run in runs):.2f} s"]
        for step, stages in STEPS[program.name].items():
            set_up, solve = (
                1e3 * min(run.events[key] for run in runs)
                for key in zip(stages, ("PCSetUp", "KSPSolve"), strict=True)
            )
            times.append(f"{step} {set_up:.1f} + {solve:.1f} ms")
        print(f"{program.name} {name:25} {runs[0].iterations:3} iterations,", ", ".join(times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugin", type=Path, help="libwindrow_petsc.so")
    parser.add_argument("tutorials", type=Path, help="PETSc's src/ksp/ksp/tutorials")
    parser.add_argument("--gpu", choices=["cuda", "hip"], help="for a PETSc that has this support")
    options = parser.parse_args()
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "PETSc"], text=True)
    with tempfile.TemporaryDirectory() as folder:
        for name in SIZES:
            program, source = Path(folder, name), options.tutorials / f"{name}.c"
            subprocess.check_call(["mpicc", "-O2", source, "-o", program, *flags.split(), "-lm"])
            if options.gpu:
                compare_on_gpu(program, options.plugin, options.gpu)
            else:
                compare_on_cpu(program, options.plugin)


if __name__ == "__main__":
    main()
