"""Writes a table of measurements, headed by the card, the driver and the commit."""

from __future__ import annotations

import re
import subprocess
from pathlib import Path

import charts

HERE = Path(__file__).resolve().parent


def first_line_of(*command: str | Path) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.partition("\n")[0]
    except (OSError, subprocess.CalledProcessError):
        return ""


def heading(screen: str, lmp: Path) -> str:
    card = re.findall(r"^mdaccel: (.*), \w+, \w+ precision$", screen, re.M)[-1]
    devices = subprocess.run([lmp.absolute().with_name("mdaccel-devices")], capture_output=True, text=True, check=False)
    drivers = re.findall(re.escape(card) + r" \((.*)\)$", devices.stdout, re.M)
    # A bundle has no repository.
    stamp = HERE / "commit"
    commit = (
        stamp.read_text().strip()
        if stamp.exists()
        else first_line_of("git", "-C", HERE, "describe", "--always", "--dirty")
    )
    return f"{card}; {'; '.join(drivers)}; mdaccel {commit}"


def api_and_precision(screen: str) -> str:
    return str(re.findall(r"^mdaccel: .*, (\w+, \w+ precision)$", screen, re.M)[-1])


def write_table(table: Path, title: str, rows: charts.Rows) -> None:
    table.parent.mkdir(parents=True, exist_ok=True)
    lines = ["# " + title, "\t".join(rows[0]), *("\t".join(row.values()) for row in rows)]
    table.write_text("\n".join(lines) + "\n")


def write_results(table: Path, title: str, rows: charts.Rows) -> None:
    """The table, and its chart beside it."""
    write_table(table, title, rows)
    chart = table.with_suffix(".svg")
    try:
        charts.draw(table, chart)
    except ImportError:
        print(f"No chart, since Matplotlib is missing. With it: bench/charts.py {table} {chart}")
