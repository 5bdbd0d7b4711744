#!/usr/bin/env python3
"""Rewrites the tables of docs/benchmarks.md, and the plot, from the JSON in docs/benchmarks.

A table stands between `<!-- NAME.json KIND -->` and `<!-- end -->`. With --check, nothing is
written, and the exit status says whether both are up to date.
"""

import argparse
import json
import re
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from plot import Panel, speed_plot

Result = dict[str, Any]

RESULTS = Path(__file__).resolve().parent.parent / "docs" / "benchmarks"
PAGE = RESULTS.with_suffix(".md")
TABLE = re.compile(r"(<!-- (\S+\.json) (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def time(microseconds: float) -> str:
    return f"{microseconds:,.0f}" if microseconds >= 100 else f"{microseconds:.1f}"


def speedup(result: Result) -> float:
    return float(result["peer_us"] / result["ours_us"])


def ratio(value: float) -> str:
    """Losses are in bold."""
    return f"**{value:.2f}**" if round(value, 2) < 1 else f"{value:.2f}"


def markdown(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] + ["--:"] * (len(header) - 1), *rows]
    return "".join("| " + " | ".join(line) + " |\n" for line in lines)


def mean_speedup(results: list[Result]) -> str:
    return ratio(statistics.geometric_mean(map(speedup, results)))


def in_first_type(results: list[Result]) -> list[Result]:
    return [r for r in results if r["type"] == results[0]["type"]]


def mean_row(columns: list[list[Result]], blanks: int = 0) -> list[str]:
    """A case that is all constants, or all launch, would hide the others."""
    left_out = [r["case"] for r in columns[0] if r["case"] in ("stencil27-const", "small")]
    label = "geometric mean" + (", without " + " and ".join(left_out) if left_out else "")
    counted = [[r for r in column if r["case"] not in left_out] for column in columns]
    return [label, *[""] * blanks, *map(mean_speedup, counted)]


def caption(results: list[Result]) -> str:
    return f"{results[0]['hardware']}, reading {results[0]['read_gb_per_s']:,.0f} GB/s.\n\n"


def products(results: list[Result]) -> str:
    results = in_first_type(results)
    rows = [
        [r["case"], *(time(r[key]) for key in ("floor_us", "ours_us", "peer_us"))]
        + [r["peer"], ratio(speedup(r))]
        for r in results
    ]
    rows.append(mean_row([results], blanks=4))
    header = ["Case", "Floor, µs", "Windrow, µs", "Peer, µs", "Fastest peer", "Speed-up"]
    return caption(results) + markdown(header, rows)


def paired(results: list[Result]) -> str:
    """Each matrix as it is and tiled, on one line."""
    tiled = {r["case"].removesuffix("-tiled"): r for r in results if r["case"].endswith("-tiled")}
    plain = [r for r in results if r["case"] in tiled]

    def cells(result: Result) -> list[str]:
        return [time(result["ours_us"]), time(result["peer_us"]), ratio(speedup(result))]

    rows = [[r["case"], *cells(r), *cells(tiled[r["case"]])] for r in plain]
    means = ["", "", mean_speedup(plain), "", "", mean_speedup(list(tiled.values()))]
    header = ["Matrix", "Windrow, µs", "Peer, µs", "Speed-up", "Tiled: Windrow", "Peer", "Speed-up"]
    return markdown(header, [*rows, ["geometric mean", *means]])


def views(results: list[Result]) -> str:
    rows = [
        [r["case"], time(r["floor_us"]), time(r["ours_us"])]
        + [time(r["uninspected_us"]) if "uninspected_us" in r else ""]
        + [time(r["peer_us"]), r["peer"], ratio(speedup(r))]
        for r in results
    ]
    header = ["Case", "Floor, µs", "Windrow, µs", "Not inspected", "Peer, µs", "Peer", "Speed-up"]
    return markdown(header, rows)


def main_encoding(result: Result) -> str:
    shares: dict[str, float] = result.get("encodings", {})
    return max(shares, key=shares.__getitem__, default="")


def costs(results: list[Result]) -> str:
    sizes = {
        "Bytes an entry": "bytes_per_entry",
        "Memory": "memory_over_csr",
        "Peak": "peak_over_csr",
        "Peak from host": "peak_from_host_over_csr",
        "Transposed layout": "transposed_over_csr",
    }
    rows = [
        [r["case"], main_encoding(r), *(f"{r[key]:.2f}" for key in sizes.values())]
        + [time(r["transposed_us"])]
        for r in in_first_type(results)
    ]
    return markdown(["Case", "Main encoding", *sizes, "Transposed, µs"], rows)


def setup(results: list[Result]) -> str:
    figures = {
        "In products": "setup_products",
        "Paid for after": "payback_products",
        "Update": "update_products",
        "Changing often: set-up": "changing_setup_products",
        "Changing often: update": "changing_update_products",
        "10 × entries: time": "time_growth",
        "10 × entries: memory": "memory_growth",
    }
    rows = [
        [r["case"], time(r["peer_us"]), time(r["ours_us"])]
        + [f"{r[key]:.1f}" if key in r else "never" for key in figures.values()]
        for r in in_first_type(results)
    ]
    peers = " or ".join(sorted({r["peer"] for r in results}))
    table = markdown(["Case", "Product, µs", "Set-up, µs", *figures], rows)
    return f"Counted in products of {peers}.\n\n{table}"


def narrow_values(results: list[Result]) -> str:
    times = {
        "Any doubles, µs": "ours_us",
        "Exact floats": "exact_floats_us",
        "Few values": "few_values_us",
        "`Matrix<float>`, double vectors": "float_storage_us",
    }
    timed = [r for r in results if "few_values_us" in r]
    rows = [[r["case"], *(time(r[key]) for key in times.values())] for r in timed]
    return markdown(["Case", *times], rows) if rows else ""


def over_floor(result: Result, key: str) -> str:
    return f"{result[key] / result['floor_us']:.2f}"


def peer_cells(result: Result) -> list[str]:
    if result["peer"] is None:
        return ["", ""]
    return [time(result["peer_us"]), ratio(speedup(result))]


def blocks(results: list[Result]) -> str:
    rows = [
        [r["case"], time(r["floor_us"]), time(r["ours_us"]), over_floor(r, "ours_us")]
        + [*peer_cells(r), over_floor(r, "matrix_us")]
        + [f"{r['update_and_20_us'] / (20 * r['ours_us']):.2f}"]
        for r in results
    ]
    header = ["Case", "Floor, µs", "View, µs", "Over floor", "Peer, µs", "Speed-up"]
    return caption(results) + markdown([*header, "Matrix over floor", "Newton step"], rows)


def by_type(results: list[Result]) -> str:
    """The speed-up for each value type."""
    types = list(dict.fromkeys(r["type"] for r in results))
    cases = list(dict.fromkeys(r["case"] for r in results))
    found = {(r["case"], r["type"]): r for r in results}
    rows = [[c, *(ratio(speedup(found[c, t])) for t in types)] for c in cases]
    rows.append(mean_row([[found[c, t] for c in cases] for t in types]))
    return markdown(["Case", *types], rows)


def vectors(results: list[Result]) -> str:
    """Each operation at every length, on one line."""
    lengths = sorted({r["entries"] for r in results})
    found = {(r["case"].split("/")[0], r["entries"]): r for r in results}
    on_cpu = "plain_loops_us" in results[0]
    yardstick = "plain_loops_us" if on_cpu else "floor_us"
    rows = []
    for name in dict.fromkeys(name for name, _ in found):
        row = [f"`{name}`"]
        for length in lengths:
            row += [time(found[name, length]["ours_us"]), peer_cells(found[name, length])[1]]
        largest = found[name, lengths[-1]]
        rows.append([*row, f"{largest['ours_us'] / largest[yardstick]:.2f}"])
    header = ["Operation"]
    for length in lengths:
        header += [f"{length:,}: µs", "Speed-up"]
    header.append("Over plain loops" if on_cpu else "Over floor")
    return caption(results) + markdown(header, rows)


def packed(results: list[Result]) -> str:
    """Each case and each value type on one line. A figure is that of the worse triangle."""
    types = list(dict.fromkeys(r["type"] for r in results))
    triangles: dict[tuple[str, str], list[Result]] = {}
    for result in results:
        triangles.setdefault((result["case"].split("/")[0], result["type"]), []).append(result)
    rows = []
    for name in dict.fromkeys(name for name, _ in triangles):
        row = [name]
        for value_type in types:
            both = triangles[name, value_type]
            slower = max(both, key=lambda r: r["ours_us"])
            leaves_caches = slower["entries"] > 4_000_000
            row += [time(slower["ours_us"]), over_floor(slower, "ours_us") if leaves_caches else ""]
            row.append(ratio(min(map(speedup, both))) if slower["peer"] else "")
        rows.append(row)
    header = ["Order"]
    for value_type in types:
        header += [f"{value_type}: µs", "Over floor", "Speed-up"]
    return caption(results) + markdown(header, rows)


def solves(results: list[Result]) -> str:
    """On a GPU, CG also races the usual loop, which is not its fastest peer."""

    def usual_loop(result: Result) -> list[str]:
        for peer, microseconds in result.get("peers_us", {}).items():
            if peer.endswith("host scalars"):
                return [time(microseconds), ratio(microseconds / result["ours_us"])]
        return ["", ""]

    header = ["Case", "Floor, µs", "Windrow, µs", "Peer, µs", "Speed-up", "Fastest peer"]
    rows = [
        [r["case"], time(r["floor_us"]), time(r["ours_us"]), *peer_cells(r), r["peer"] or ""]
        for r in results
    ]
    if any(usual_loop(r)[0] for r in results):
        header += ["Usual loop, µs", "Speed-up"]
        rows = [row + usual_loop(r) for row, r in zip(rows, results, strict=True)]
    return caption(results) + markdown(header, rows)


KINDS: dict[str, Callable[[list[Result]], str]] = {
    "products": products,
    "paired": paired,
    "views": views,
    "costs": costs,
    "setup": setup,
    "narrow_values": narrow_values,
    "blocks": blocks,
    "types": by_type,
    "packed": packed,
    "vectors": vectors,
    "solves": solves,
}


def load(file: str) -> list[Result]:
    return [json.loads(line) for line in (RESULTS / file).read_text(encoding="utf-8").splitlines()]


def render(match: re.Match[str]) -> str:
    opening, file, kind, closing = match.groups()
    return opening + KINDS[kind](load(file)) + closing


def panel(prefix: str, peers: str) -> Panel:
    sparse = in_first_type(load(f"{prefix}-sparse.json"))
    speedups = {f"product, {r['case']}": speedup(r) for r in sparse}
    for result in load(f"{prefix}-solve.json"):
        case, method = result["case"].split("/")
        if method == "cg":
            speedups[f"CG iteration, {case}"] = speedup(result)
    return Panel(sparse[0]["hardware"], peers, speedups)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    panels = [panel("h100", "the best of cuSPARSE and cuBLAS"), panel("cpu", "MKL or Eigen")]
    texts = {
        PAGE: TABLE.sub(render, PAGE.read_text(encoding="utf-8")),
        RESULTS / "speed.svg": speed_plot(panels),
    }
    for path, text in texts.items():
        if not check:
            path.write_text(text, encoding="utf-8")
        elif path.read_text(encoding="utf-8") != text:
            print(f"{path} is out of date: run bench/publish.py", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
