#!/usr/bin/env python3
"""Draw the table of run_suite.py, run_everyday.py or sizes.py. It needs Matplotlib."""

from __future__ import annotations

import argparse
import csv
from pathlib import Path

Rows = list[dict[str, str]]
SUITE_SERIES = {"speed": "mdaccel", "kokkos": "KOKKOS (recorded)", "gpu_package": "GPU package"}
EVERYDAY_SERIES = {"us_per_step": "mdaccel", "a65f1c6": "commit a65f1c6 (recorded on an H100)", "target": "target"}


def read_table(path: Path) -> Rows:
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    return list(csv.DictReader(lines, delimiter="\t"))


def draw(table: Path, chart: Path) -> None:
    import matplotlib

    matplotlib.use("svg")
    # Text stays text, and the same table gives the same file.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "mdaccel"})
    from matplotlib import pyplot

    rows = read_table(table)
    figure, axes = pyplot.subplots(figsize=(9, 4), layout="constrained")
    unit = "million atom-steps/s"

    def draw_bars(names: str, series: dict[str, str]) -> None:
        for place, (column, label) in enumerate(series.items()):
            heights = [float(row[column] or "nan") for row in rows]
            axes.bar([k + 0.27 * (place - 1) for k in range(len(rows))], heights, 0.27, label=label)
        axes.set_xticks(range(len(rows)), [row[names] for row in rows], rotation=45, ha="right")

    if "api" in rows[0]:
        rows = [row for row in rows if (row["api"], row["precision"]) == (rows[0]["api"], rows[0]["precision"])]
        draw_bars("workload", SUITE_SERIES)
    elif "script" in rows[0]:
        unit = "µs per step (lower is better)"
        draw_bars("script", EVERYDAY_SERIES)
    else:
        for name in dict.fromkeys(row["workload"] for row in rows):
            own = [row for row in rows if row["workload"] == name]
            axes.plot([int(row["atoms"]) for row in own], [float(row["speed"]) for row in own], "o-", label=name)
        axes.set(xscale="log", xlabel="atoms")
    titles = [line.lstrip("# ") for line in table.read_text().splitlines() if line.startswith("#")]
    axes.set(yscale="log", ylabel=unit, axisbelow=True)
    axes.set_title("".join(titles[:1]), fontsize=9)
    axes.grid(axis="y", which="major", alpha=0.3)
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    figure.savefig(chart, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("chart", type=Path, help="an SVG file")
    args = parser.parse_args()
    draw(args.table, args.chart)
