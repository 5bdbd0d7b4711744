"""Runs the client, with or without the plug-in, and reads what it prints and logs."""

import csv
import os
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

CLIENT = os.environ["PETSC_CLIENT"]
PLUGIN = os.environ["PETSC_PLUGIN"]
RANKS = int(os.environ.get("PETSC_RANKS", "1"))
DEVICE = os.environ.get("PETSC_WINDROW_DEVICE", "cpu")
PETSC_HAS_GPU = os.environ.get("PETSC_HAS_GPU") == "1"

LOAD = ["-dll_append", PLUGIN]
BY_DEFAULT = [*LOAD, "-mat_seqaij_type", "seqaijwindrow", "-mat_windrow_device", DEVICE]
IN_WINDROW = [*BY_DEFAULT, "-mat_windrow_transpose_after", "0"]

# An MPIAIJ has two sequential blocks on each rank.
BLOCKS = 1 if RANKS == 1 else 2

PerRank = dict[tuple[str, str], list[float]]


def per_rank() -> PerRank:
    return defaultdict(lambda: [0.0] * RANKS)


@dataclass
class Run:
    status: int
    output: str
    numbers: dict[str, list[float]] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    # By stage and event.
    counts: PerRank = field(default_factory=per_rank)
    flops: PerRank = field(default_factory=per_rank)

    def read_results(self) -> None:
        for line in self.output.splitlines():
            match line.split("|"):
                case ["numbers", name, numbers]:
                    self.numbers[name] = [float(number) for number in numbers.split()]
                case ["text", name, text]:
                    self.texts[name] = text

    def read_log(self, log: Path) -> None:
        for line in log.read_text(encoding="utf-8").splitlines()[1:]:
            stage, event, rank, count, _, _, _, _, flops, *_ = next(csv.reader([line]))
            self.counts[stage, event][int(rank)] = float(count)
            self.flops[stage, event][int(rank)] = float(flops)


def attempt(*options: str, **environment: str) -> Run:
    """Runs the client, which may fail."""
    launcher = [os.environ["PETSC_MPIEXEC"], "-n", str(RANKS)] if RANKS > 1 else []
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log.csv"
        logging = [] if "-log_view" in options else ["-log_view", f":{log}:ascii_csv"]
        process = subprocess.run(
            [*launcher, CLIENT, *logging, *options],
            cwd=folder,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        result = Run(process.returncode, process.stdout)
        result.read_results()
        if result.status == 0 and logging:
            result.read_log(log)
    return result


def run(*options: str, **environment: str) -> Run:
    """Runs the client, which must succeed."""
    result = attempt(*options, **environment)
    if result.status != 0:
        raise AssertionError(f"{' '.join(options)}: status {result.status}\n{result.output}")
    return result
