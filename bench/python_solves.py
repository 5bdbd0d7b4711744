"""Times `windrow.solve` on the CPU, from a SciPy matrix to x.

Real systems run beside SciPy's `splu` and `spilu`, and large ones beside Windrow's best choice by
hand. The real ones are the files in the folders `systems` and `matrices` of $WINDROW_DATA.
"""

import argparse
import json
import lzma
import math
import os
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse
import scipy.sparse.linalg as sla
import windrow

Result = dict[str, Any]
Contender = Callable[[Any, Any], Any]

RTOL = 1e-8
# These are patterns or graphs, and no systems that anyone solves.
NO_SYSTEMS = ("lp1", "bcsstk33", "luxembourg_osm", "wiki-Vote")


def real_systems(data: Path) -> Iterator[tuple[str, Any]]:
    for path in sorted([*data.glob("systems/*.mtx.xz"), *data.glob("matrices/*.mtx.xz")]):
        name = path.name.removesuffix(".mtx.xz")
        with lzma.open(path) as file:
            A = scipy.sparse.csr_array(scipy.io.mmread(file))
        if A.shape[0] == A.shape[1] and name not in NO_SYSTEMS:
            yield name, A


def large_systems(side: int) -> Iterator[tuple[str, Any]]:
    def cube(stencil: list[float]) -> Any:
        line = scipy.sparse.diags_array(stencil, offsets=[-1, 0, 1], shape=(side, side))
        return scipy.sparse.csr_array(scipy.sparse.kronsum(scipy.sparse.kronsum(line, line), line))

    yield "diffusion", cube([-1, 2, -1.0])
    yield "convection", cube([-1.2, 2.2, -1])
    yield "short time step", cube([-1, 3, -1.0])
    yield "long time step", cube([-1, 2.003, -1])


def with_spilu(A: Any, b: Any) -> Any:
    M = sla.LinearOperator(A.shape, sla.spilu(A).solve, dtype=A.dtype)
    return sla.gmres(A, b, M=M, rtol=RTOL, restart=30, maxiter=10)[0]


def by_hand(method: str, M: str, A: Any, b: Any) -> Any:
    return windrow.Solver(method, A, M).solve(b, max_iterations=1000)[0]


def microseconds(contender: Contender, A: Any, b: Any) -> float:
    """Infinity if x misses the tolerance."""
    start = time.perf_counter()
    try:
        x = contender(A, b)
    except RuntimeError:  # SuperLU has found a zero pivot.
        return math.inf
    taken = round(1e6 * (time.perf_counter() - start), 1)
    return taken if np.linalg.norm(b - A @ x) <= 1.01 * RTOL * np.linalg.norm(b) else math.inf


def race(name: str, A: Any, peers_A: Any, peers: dict[str, Contender]) -> Result:
    """Each takes the least of five turns. A peer that is far behind has no further turn."""
    b = A @ (1.0 + np.arange(A.shape[0]) % 7)
    ours = math.inf
    times = dict.fromkeys(peers, math.inf)
    for turn in range(5):
        ours = min(ours, microseconds(lambda A, b: windrow.solve(A, b)[0], A, b))
        for peer, contender in peers.items():
            if turn == 0 or times[peer] < 2 * min(times.values()):
                times[peer] = min(times[peer], microseconds(contender, peers_A, b))
    times = {peer: us for peer, us in times.items() if us < math.inf}
    best = min(times, key=lambda peer: times[peer], default="")
    last = windrow.solve(A, b)[1].attempts[-1]
    print(f"{name:22} {ours:10.0f} us, {best or 'no peer'} {times.get(best, math.inf):.0f}")
    return {
        "case": name,
        "type": str(A.dtype),
        "rows": A.shape[0],
        "hardware": windrow.Device("cpu").description(),
        "choice": f"{last.method}, {last.preconditioner}",
        "ours_us": ours if ours < math.inf else None,
        "peer": best,
        "peer_us": times.get(best),
        "peers_us": times,
    }


def report(is_met: bool, text: str) -> None:
    print("met   " if is_met else "MISSED", text)


def race_real_systems() -> list[Result]:
    peers: dict[str, Contender] = {"splu": lambda A, b: sla.splu(A).solve(b), "spilu": with_spilu}
    data = Path(os.environ["WINDROW_DATA"])
    results = [race(name, A, A.tocsc(), peers) for name, A in real_systems(data)]
    solved = [r for r in results if r["ours_us"]]
    report(len(solved) >= 24, f"{len(solved)} of {len(results)} are solved, at least 24")
    mean = statistics.geometric_mean(r["peer_us"] / r["ours_us"] for r in solved if r["peer"])
    report(mean >= 2, f"{mean:.2f} x SciPy, at least 2")
    return results


def race_large_systems() -> list[Result]:
    results = []
    for name, A in large_systems(100):
        methods = ["bicgstab", "gmres"] if (A != A.T).nnz else ["cg"]
        names = ["none", "jacobi", "ilu", "amg"]
        peers: dict[str, Contender] = {
            f"{method}, {M}": partial(by_hand, method, M) for method in methods for M in names
        }
        results.append(result := race(name, A, A, peers))
        share = (result["ours_us"] or math.inf) / result["peer_us"]
        report(share <= 1.3, f"{share:.2f} x the time of the best choice, at most 1.3")
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", choices=["real", "large"])
    parser.add_argument("--json", type=Path, help="gets a line for each system")
    arguments = parser.parse_args()
    results = race_real_systems() if arguments.systems == "real" else race_large_systems()
    if arguments.json:
        arguments.json.write_text("".join(f"{json.dumps(r)}\n" for r in results), encoding="utf-8")


if __name__ == "__main__":
    main()
