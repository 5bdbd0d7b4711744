"""The table of each suite, with the results of both machines side by side."""

import statistics
from collections.abc import Callable, Iterable

from results import Result, load, over_floor, speedup, speedup_over

# The cells of one column, by the name of their row. A table has the rows of its first column.
Column = dict[str, str]
Table = dict[str, Column]

MACHINES = {"H100": "h100", "EPYC": "cpu"}
MEAN = "Geometric mean"
LEFT_OUT_OF_MEANS = ("stencil27-const", "routers", "small")


def time(microseconds: float) -> str:
    return f"{microseconds:,.0f}" if microseconds >= 100 else f"{microseconds:.1f}"


def ratio(value: float) -> str:
    """Losses are in bold."""
    return f"**{value:.2f}**" if round(value, 2) < 1 else f"{value:.2f}"


def times(results: dict[str, Result]) -> Column:
    return {case: time(r["ours_us"]) for case, r in results.items()}


def speedups(results: dict[str, Result]) -> Column:
    return {case: ratio(speedup(r)) for case, r in results.items() if r["peer"]}


def speedups_and_mean(results: dict[str, Result]) -> Column:
    counted = [r for case, r in results.items() if case not in LEFT_OUT_OF_MEANS]
    return speedups(results) | {MEAN: ratio(statistics.geometric_mean(map(speedup, counted)))}


def floors(results: dict[str, Result], key: str = "ours_us") -> Column:
    return {case: f"{over_floor(r, key):.2f}" for case, r in results.items()}


def figures(results: dict[str, Result], key: str, decimals: int) -> Column:
    return {case: f"{r[key]:.{decimals}f}" for case, r in results.items() if key in r}


def milliseconds(results: dict[str, Result], key: str) -> Column:
    return {case: time(r[key] / 1000) for case, r in results.items()}


def quotients(results: dict[str, Result], key: str, divisor: str) -> Column:
    return {case: f"{r[key] / r[divisor]:.1f}" for case, r in results.items() if key in r}


def ending_in(suffix: str, results: dict[str, Result]) -> dict[str, Result]:
    return {case.removesuffix(suffix): r for case, r in results.items() if case.endswith(suffix)}


def paired(first: Column, second: Column) -> Column:
    return {case: f"{first[case]} / {second[case]}" for case in first}


def sparse() -> Table:
    gpu, cpu = load("h100-sparse", "double"), load("cpu-sparse")
    return {
        "Bytes an entry": figures(gpu, "bytes_per_entry", 2) | {MEAN: ""},
        "H100: µs": times(gpu),
        "H100: over floor": floors(gpu),
        "H100: speed-up": speedups_and_mean(gpu),
        "H100: in float": speedups_and_mean(load("h100-sparse", "float")),
        "H100: in complex double": speedups_and_mean(load("h100-sparse", "complex-double")),
        "EPYC: µs": times(cpu),
        "EPYC: speed-up": speedups_and_mean(cpu),
    }


def real() -> Table:
    table = {}
    for machine, prefix in MACHINES.items():
        results = load(f"{prefix}-real")
        tiled = ending_in("-tiled", results)
        plain = {case: results[case] for case in tiled}
        table[f"{machine}: µs"] = times(plain) | {MEAN: ""}
        table[f"{machine}: speed-up"] = speedups_and_mean(plain)
        table[f"{machine}: tiled"] = speedups_and_mean(tiled)
    return table


def numbering() -> Table:
    results = load("h200-numbering")
    given = ending_in("/mesher", results)
    return {
        "As meshed: µs": times(given),
        "Renumbered: µs": times(ending_in("/renumbered", results)),
        "Expected gain": figures(given, "expected_gain", 2),
        "Solve, never renumbered: ms": milliseconds(given, "solve_as_numbered_us"),
        "Solve: ms": milliseconds(given, "solve_us"),
    }


def multi() -> Table:
    table = {}
    for machine, prefix in ("H200", "h200"), ("EPYC", "cpu"):
        results = load(f"{prefix}-multi")
        for count in 4, 8, 32:
            table[f"{machine}: {count}"] = paired(
                speedups(ending_in(f"/{count}/rows", results)),
                speedups(ending_in(f"/{count}/columns", results)),
            )
        eight = ending_in("/8/rows", results)
        table[f"{machine}: cost of 8"] = quotients(eight, "ours_us", "single_us")
    return table


def batch() -> Table:
    table = {}
    for machine, prefix in ("H200", "h200"), ("EPYC", "cpu"):
        results = load(f"{prefix}-batch")
        table[f"{machine}: ms"] = milliseconds(results, "ours_us")
        table[f"{machine}: speed-up"] = speedups(results)
        table[f"{machine}: again, ms"] = milliseconds(results, "again_us")
    return table


def setup() -> Table:
    table = {}
    for machine, prefix in MACHINES.items():
        results = load(f"{prefix}-setup")
        table[f"{machine}: set-up"] = figures(results, "setup_products", 1)
        table[f"{machine}: paid for after"] = figures(results, "payback_products", 1)
        table[f"{machine}: update"] = paired(
            figures(results, "update_products", 1), figures(results, "changing_update_products", 1)
        )
    products = load("h100-sparse", "double")
    return table | {
        "Memory": figures(products, "memory_over_csr", 2),
        "Peak from host": figures(products, "peak_from_host_over_csr", 2),
        "Transpose": figures(products, "transposed_over_csr", 2),
    }


def views() -> Table:
    formats = {"CSR": "/csr", "SELL 16": "/sell16", "SELL 32": "/sell32"}
    return {
        f"{machine}: {name}": speedups(ending_in(suffix, load(f"{prefix}-views")))
        for machine, prefix in MACHINES.items()
        for name, suffix in formats.items()
    }


def block() -> Table:
    def newton_steps(results: dict[str, Result]) -> Column:
        return {c: f"{r['update_and_20_us'] / (20 * r['ours_us']):.2f}" for c, r in results.items()}

    columns: dict[str, Callable[[dict[str, Result]], Column]] = {
        "over floor": floors,
        "speed-up": speedups,
        "Newton step": newton_steps,
    }
    table = {}
    for machine, prefix in MACHINES.items():
        results = load(f"{prefix}-block")
        for name, column in columns.items():
            table[f"{machine}: {name}"] = paired(
                column(ending_in("/rows", results)), column(ending_in("/columns", results))
            )
    return table


def packed() -> Table:
    """Each figure is that of the worse triangle."""
    runs = {
        "H100": load("h100-packed", "complex-double"),
        "H100, complex float": load("h100-packed", "complex-float"),
        "EPYC": load("cpu-packed"),
    }
    table = {}
    for run, results in runs.items():
        upper, lower = ending_in("/upper", results), ending_in("/lower", results)
        both = {case: (upper[case], lower[case]) for case in upper}
        slower = {case: max(pair, key=lambda r: r["ours_us"]) for case, pair in both.items()}
        beyond_caches = {case: r for case, r in slower.items() if r["entries"] > 4_000_000}
        table[f"{run}: µs"] = times(slower)
        table[f"{run}: over floor"] = floors(beyond_caches)
        table[f"{run}: speed-up"] = {
            case: ratio(min(map(speedup, pair))) for case, pair in both.items() if pair[0]["peer"]
        }
    return table


def vector() -> Table:
    gpu, cpu = load("h100-vector"), load("cpu-vector")
    short, long = ending_in("/10000", gpu), ending_in("/16000000", gpu)
    on_cpu = ending_in("/8000000", cpu)
    return {
        "H100, short: µs": times(short),
        "H100, short: speed-up": speedups(short),
        "H100, long: µs": times(long),
        "H100, long: over floor": floors(long),
        "H100, long: speed-up": speedups(long),
        "EPYC: µs": times(on_cpu),
        "EPYC: over plain loops": {
            case: f"{r['ours_us'] / r['plain_loops_us']:.2f}" for case, r in on_cpu.items()
        },
    }


def solve() -> Table:
    gpu, cpu = load("h100-solve"), load("cpu-solve")
    return {
        "H100: µs": times(gpu),
        "H100: over floor": floors(gpu),
        "H100: speed-up": speedups(gpu),
        "H100: over the usual loop": {
            case: ratio(microseconds / r["ours_us"])
            for case, r in gpu.items()
            for peer, microseconds in r["peers_us"].items()
            if peer.endswith("host scalars")
        },
        "EPYC: µs": times(cpu),
        "EPYC: over floor": floors(cpu),
        "EPYC: speed-up": speedups(cpu),
    }


def amg() -> Table:
    def over(results: dict[str, Result], *peers: str) -> Column:
        found = {case: speedup_over(r, *peers) for case, r in results.items()}
        return {case: ratio(value) for case, value in found.items() if value}

    gpu, cpu = load("h200-amg"), load("cpu-amg")
    return {
        "Iterations": figures(gpu, "iterations", 0),
        "Peak memory": figures(gpu, "peak_over_csr", 1),
        "H200: set-up": milliseconds(gpu, "setup_us"),
        "H200: solve": milliseconds(gpu, "solve_us"),
        "H200: refresh": milliseconds(gpu, "refresh_us"),
        "H200: cost of 8 solves": quotients(gpu, "eight_solves_us", "next_solve_us"),
        "H200: over Jacobi": over(gpu, "Windrow with Jacobi"),
        "EPYC: set-up": milliseconds(cpu, "setup_us"),
        "EPYC: solve": milliseconds(cpu, "solve_us"),
        "EPYC: refresh": milliseconds(cpu, "refresh_us"),
        "EPYC: over hypre or GAMG": over(cpu, "hypre", "GAMG"),
        "EPYC: over PyAMG": over(cpu, "PyAMG"),
    }


def ilu() -> Table:
    results = load("h100-ilu")
    set_up = {case: r["peer_setup_us"] / r["setup_us"] for case, r in results.items()}
    set_up[MEAN] = statistics.geometric_mean(set_up.values())
    return {
        "Depth": {case: f"{r['depth']:,.0f}" for case, r in results.items()} | {MEAN: ""},
        "Apply: µs": times(results),
        "Apply: speed-up": speedups_and_mean(results),
        "Set-up: ms": milliseconds(results, "setup_us"),
        "Set-up: speed-up": {case: ratio(value) for case, value in set_up.items()},
        "Refresh: ms": milliseconds(results, "refresh_us"),
    }


def automatic() -> Table:
    real, large = load("cpu-automatic-real"), load("cpu-automatic-large")
    mean = statistics.geometric_mean(speedup(r) for r in real.values() if r["peer"])
    rows: dict[str, Result] = real | {MEAN: {}} | large
    return {
        "Rows": {case: f"{r['rows']:,}" if r else "" for case, r in rows.items()},
        "Ends with": {case: r["choice"] for case, r in rows.items() if r},
        "ms": {case: time(r["ours_us"] / 1000) for case, r in rows.items() if r},
        "Best peer": {case: r["peer"] for case, r in rows.items() if r},
        "Speed-up": speedups(real | large) | {MEAN: ratio(mean)},
    }


def busy() -> Table:
    results = load("cpu-busy")
    return {"µs": times(results), "Speed-up over one thread": speedups(results)}


PRODUCTS = (sparse, real, numbering, multi, setup, views, block, packed, vector)
SOLVES = (solve, amg, ilu, automatic, batch, busy)
TABLES: dict[str, Callable[[], Table]] = {table.__name__: table for table in PRODUCTS + SOLVES}


def markdown(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(cells) + " |\n"

    columns = list(table.values())
    rows = [[case, *(column.get(case, "") for column in columns)] for case in columns[0]]
    return "".join(map(line, [["Case", *table], ["---", *["--:"] * len(table)], *rows]))
