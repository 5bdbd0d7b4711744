"""Reads the files that `windrow-bench --json` wrote to docs/benchmarks."""

import json
from pathlib import Path
from typing import Any

Result = dict[str, Any]

FOLDER = Path(__file__).resolve().parents[2] / "docs" / "benchmarks"


def load(name: str, value_type: str | None = None) -> dict[str, Result]:
    """The results by case. A file that has a case in several value types needs `value_type`."""
    lines = (FOLDER / f"{name}.json").read_text(encoding="utf-8").splitlines()
    results: list[Result] = [json.loads(line) for line in lines]
    chosen = [r for r in results if value_type in (None, r["type"])]
    by_case = {r["case"]: r for r in chosen}
    if len(by_case) != len(chosen):
        raise ValueError(f"{name}.json has several results for one case")
    return by_case


def speedup(result: Result) -> float:
    return float(result["peer_us"] / result["ours_us"])


def speedup_over(result: Result, *peers: str) -> float | None:
    """Over the fastest peer whose name begins with one of these, if there is any."""
    times = [time for name, time in result.get("peers_us", {}).items() if name.startswith(peers)]
    return float(min(times) / result["ours_us"]) if times else None


def over_floor(result: Result, key: str = "ours_us") -> float:
    return float(result[key] / result["floor_us"])
