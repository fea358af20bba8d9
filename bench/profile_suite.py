#!/usr/bin/env python3
"""Profile benchmark inputs with Nsight Compute, and print each kernel's time and floor in microseconds per step.

A kernel's floor is the longest of three times: its DRAM bytes at the measured bandwidth, its instructions at the rate
that the schedulers can issue, and its passes through the L1 cache at one for each cycle. The last column is the time
that its arithmetic on doubles would take if that had 1/64 of the float rate, as on most cards for desktops.
"""

from __future__ import annotations

import argparse
import csv
import tempfile
from collections import defaultdict
from pathlib import Path

import workloads
from lammps_runs import Job, command_for, run_in_turn, split_last_run

TIME, BYTES = "gpu__time_duration.sum", "dram__bytes.sum"
SHARES = {
    "instructions": "smsp__inst_executed.avg.pct_of_peak_sustained_elapsed",
    "L1": "l1tex__data_pipe_lsu_wavefronts.avg.pct_of_peak_sustained_elapsed",
}
DOUBLES = "sm__inst_executed_pipe_fp64.sum"
# With two doubles a cycle, a multiprocessor takes so many cycles for one warp's instruction.
SLOW_DOUBLE_CYCLES = 16
CYCLES = "sm__cycles_elapsed.sum"
METRICS = (TIME, BYTES, DOUBLES, CYCLES, *SHARES.values())


def kernel_times(report: Path, bandwidth: float) -> dict[str, dict[str, float]]:
    """For each kernel, the nanoseconds that it took and that each limit allows."""
    lines = [line for line in report.read_text().splitlines() if line.startswith('"')]
    kernels: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for launch in list(csv.DictReader(lines))[1:]:
        value = {metric: float(launch[metric].replace(",", "")) for metric in METRICS}
        times = kernels["cuFFT" if "fft" in launch["Kernel Name"].lower() else launch["Kernel Name"]]
        times["time"] += value[TIME]
        times["DRAM"] += value[BYTES] / bandwidth
        times["doubles"] += value[TIME] * value[DOUBLES] * SLOW_DOUBLE_CYCLES / value[CYCLES]
        for limit, metric in SHARES.items():
            times[limit] += value[TIME] * value[metric] / 100
    return kernels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", nargs="*", type=Path, help="the default is the sixteen of workloads.py")
    parser.add_argument("--lmp", type=Path, default="build/bin/mdaccel-lmp")
    parser.add_argument("--precision", default="mixed")
    parser.add_argument("--steps", type=int, default=20)
    parser.add_argument("--bandwidth", type=float, default=3000, help="of a large copy on the device, in GB/s")
    parser.add_argument("--at-once", type=int, default=1, help="runs to set up side by side")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        inputs = args.inputs or workloads.suite(args.lmp, Path(scratch))
        profiler = "ncu --profile-from-start off --clock-control none --cache-control none --csv --page raw".split()
        profiler += ["--print-units", "base", "--metrics", ",".join(METRICS)]
        lammps = command_for(args.lmp, f"-sf gpu -pk gpu 1 api cuda precision {args.precision}".split())
        timed = f"shell putenv MDACCEL_PROFILE=nsight\nrun {args.steps} pre no\n"
        reports = [Path(scratch) / f"{path.name}.csv" for path in inputs]
        jobs = [
            Job(
                [*profiler, "--log-file", str(report), *lammps], path.parent, split_last_run(path.read_text())[0], timed
            )
            for path, report in zip(inputs, reports)
        ]
        print("workload\tkernel\ttime\tfloor\tlimit\tslow_doubles")
        for path, report, _ in zip(inputs, reports, run_in_turn(jobs, args.at_once)):
            for kernel, times in sorted(
                kernel_times(report, args.bandwidth).items(), key=lambda item: -item[1]["time"]
            ):
                limit = max(["DRAM", *SHARES], key=times.__getitem__)
                time, floor, doubles = (f"{times[key] / 1000 / args.steps:.1f}" for key in ("time", limit, "doubles"))
                print(path.name.removeprefix("in."), kernel, time, floor, limit, doubles, sep="\t", flush=True)


if __name__ == "__main__":
    main()
