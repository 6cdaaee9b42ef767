"""Draws the plots of docs/benchmarks.md from the reports of "secstream bench --json".

Usage: python3 benchmarks/plot.py THROUGHPUT.json YAHOO.json FOLDER. It needs matplotlib.
"""

import json
import sys
from pathlib import Path
from typing import Any

from matplotlib import pyplot  # type: ignore[import-not-found, unused-ignore]

Figures = dict[str, dict[str, Any]]

COLOURS = {
    "Storm": "#7f7f7f",
    "Plain": "#c7c7c7",
    "SAHE": "#0072b2",
    "SecStream": "#0072b2",
    "Paillier": "#e69f00",
}


def read(report: str) -> Figures:
    return {figure["name"]: figure for figure in json.loads(Path(report).read_text())["figures"]}


def bars(
    axes: Any,  # noqa: ANN401
    figures: Figures,
    groups: dict[str, str],
    contestants: list[str],
    unit: float,
) -> None:
    """Each group's label maps to its figures' name, with {} for the contestant."""
    width = 0.8 / len(contestants)
    for place, contestant in enumerate(contestants):
        own = [figures[name.format(contestant.lower())] for name in groups.values()]
        offset = (place - (len(contestants) - 1) / 2) * width
        axes.bar(
            [group + offset for group in range(len(groups))],
            [figure["value"] / unit for figure in own],
            width,
            yerr=[
                [(figure["value"] - figure["min"]) / unit for figure in own],
                [(figure["max"] - figure["value"]) / unit for figure in own],
            ],
            label=contestant,
            color=COLOURS[contestant],
            error_kw={"linewidth": 0.8},
        )
    axes.set_xticks(range(len(groups)), list(groups))
    axes.spines[["top", "right"]].set_visible(False)


def save(plot: Any, path: Path) -> None:  # noqa: ANN401
    plot.legend(*plot.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    plot.savefig(path, metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))


def throughput(figures: Figures, path: Path) -> None:
    plot, axes = pyplot.subplots(figsize=(8, 3.2), layout="constrained")
    queries = {f"Q{number}": f"q{number}_{{}}" for number in range(2, 7)}
    bars(axes, figures, queries, ["Storm", "Plain", "SAHE", "Paillier"], 1e6)
    axes.set_ylabel("Million readings a second")
    save(plot, path)


def yahoo(figures: Figures, path: Path) -> None:
    plot, (rate, *latencies) = pyplot.subplots(
        ncols=3, figsize=(8, 3.2), layout="constrained", width_ratios=[1, 2, 2]
    )
    contestants = ["Storm", "Plain", "SecStream"]
    bars(rate, figures, {"On a backlog": "{}_rate"}, contestants, 1e6)
    rate.set_ylabel("Million events a second")
    loads = [name.rpartition("_")[2] for name in figures if name.startswith("storm_p50_")]
    for axes, percent in zip(latencies, (50, 99)):
        names = {load: f"{{}}_p{percent}_latency_at_{load}" for load in loads}
        bars(axes, figures, names, contestants, 1)
        axes.set_xlabel("Events a second")
        axes.set_ylabel(f"Latency, {percent}th percentile, ms")
    save(plot, path)


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "legend.frameon": False})
    folder = Path(sys.argv[3])
    folder.mkdir(exist_ok=True)
    throughput(read(sys.argv[1]), folder / "throughput.svg")
    yahoo(read(sys.argv[2]), folder / "yahoo.svg")


if __name__ == "__main__":
    main()
