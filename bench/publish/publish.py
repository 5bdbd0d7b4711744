#!/usr/bin/env python3
"""Rewrites the tables of docs/benchmarks.md, and the plot, from the JSON in docs/benchmarks.

A suite's table stands between `<!-- suite NAME -->` and `<!-- end -->`. With --check, nothing is
written, and the exit status says whether both are up to date.
"""

import argparse
import re
import sys

from plot import Panel, speed_plot
from results import FOLDER, load, speedup
from tables import TABLES, markdown

PAGE = FOLDER.with_suffix(".md")
TABLE = re.compile(r"(<!-- suite (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def render(match: re.Match[str]) -> str:
    opening, suite, closing = match.groups()
    return opening + markdown(TABLES[suite]()) + closing


def panel(prefix: str, peers: str) -> Panel:
    products = list(load(f"{prefix}-sparse", "double").values())
    speedups = {f"product, {r['case']}": speedup(r) for r in products}
    for name, result in load(f"{prefix}-solve").items():
        case, method = name.split("/")
        if method == "cg":
            speedups[f"CG iteration, {case}"] = speedup(result)
    return Panel(products[0]["hardware"], peers, speedups)


def solution_panel(prefix: str, peers: str) -> Panel:
    results = [r for r in load(f"{prefix}-amg").values() if r["peer"]]
    speedups = {f"multigrid, {r['case']}": speedup(r) for r in results}
    return Panel(results[0]["hardware"], peers, speedups)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    sections = {
        "Time to solution": [
            solution_panel("h200", "Windrow's own CG with Jacobi"),
            solution_panel("cpu", "the best of hypre, GAMG and PyAMG"),
        ],
        "Products and iterations": [
            panel("h100", "the best of cuSPARSE and cuBLAS"),
            panel("cpu", "MKL or Eigen"),
        ],
    }
    texts = {
        PAGE: TABLE.sub(render, PAGE.read_text(encoding="utf-8")),
        FOLDER / "speed.svg": speed_plot(sections),
    }
    for path, text in texts.items():
        if not check:
            path.write_text(text, encoding="utf-8")
        elif path.read_text(encoding="utf-8") != text:
            print(f"{path} is out of date: run bench/publish/publish.py", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
