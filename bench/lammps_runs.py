"""Starts LAMMPS, and reads what it prints."""

from __future__ import annotations

import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path


class RunFailed(SystemExit):
    """LAMMPS stopped with an error. Unless it is caught, the script ends with LAMMPS's last lines."""


def command_for(lmp: Path, flags: Sequence[str], ranks: int = 1) -> list[str]:
    launcher = ["mpirun", "--oversubscribe", "-np", str(ranks)] if ranks > 1 else []
    return [*launcher, str(lmp.absolute()), "-nocite", "-log", "none", *flags]


def simulate(lmp: Path, flags: Sequence[str], script: str, folder: Path, ranks: int = 1) -> str:
    command = command_for(lmp, flags, ranks)
    done = subprocess.run(command, input=script, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RunFailed(f"{shlex.join(command)} failed:\n{done.stdout[-1500:]}{done.stderr[-1500:]}")
    return done.stdout


def split_last_run(script: str) -> tuple[str, str]:
    cut = script.rindex("\nrun ") + 1
    return script[:cut], script[cut:]


@dataclass
class Job:
    command: list[str]
    folder: Path
    set_up: str
    timed: str


class _Waiting:
    """A LAMMPS that goes through a job's set-up, and then waits for the rest on its standard input."""

    def __init__(self, job: Job, scratch: Path) -> None:
        self.job, self.screen = job, scratch
        with scratch.open("w") as screen:
            self.process = subprocess.Popen(
                job.command, cwd=job.folder, stdin=subprocess.PIPE, stdout=screen, stderr=screen, text=True
            )
        assert self.process.stdin is not None
        self.process.stdin.write(f'{job.set_up}print "" file {scratch}.ready screen no\n')
        self.process.stdin.flush()

    def wait_for_set_up(self) -> None:
        while not Path(f"{self.screen}.ready").exists() and self.process.poll() is None:
            try:
                self.process.wait(0.05)
            except subprocess.TimeoutExpired:
                continue

    def finish(self) -> str:
        self.process.communicate(self.job.timed)
        if self.process.returncode:
            raise RunFailed(f"{shlex.join(self.job.command)} failed:\n{self.screen.read_text()[-1500:]}")
        screen = self.screen.read_text()
        if late := late_programs(screen):
            print(f"{shlex.join(self.job.command)} built {late} programs in mid-run", file=sys.stderr, flush=True)
        return screen


def run_in_turn(jobs: Sequence[Job], at_once: int) -> Iterator[str]:
    """What each job prints. So many are set up side by side, and then each has the machine to itself."""
    for first in range(0, len(jobs), at_once):
        with tempfile.TemporaryDirectory() as scratch:
            batch = [_Waiting(job, Path(scratch) / str(k)) for k, job in enumerate(jobs[first : first + at_once])]
            for waiting in batch:
                waiting.wait_for_set_up()
            for waiting in batch:
                yield waiting.finish()


def late_programs(screen: str) -> int:
    """Those that were first needed after a run's first step, in all runs. Building them is part of "Loop time"."""
    return sum(int(count) for count in re.findall(r"(\d+) programs were first needed in mid-run", screen))


def last_loop(screen: str) -> tuple[float, int, int]:
    """The seconds, steps and atoms of the last run."""
    seconds, steps, atoms = re.findall(r"^Loop time of (\S+) .* for (\d+) steps with (\d+) atoms", screen, re.M)[-1]
    return float(seconds), int(steps), int(atoms)


def speed(screen: str) -> float:
    """Of the last run, in million atom-steps/s."""
    seconds, steps, atoms = last_loop(screen)
    return 1e-6 * atoms * steps / seconds


def thermo_rows(screen: str) -> list[dict[str, float]]:
    """Of all runs, in the one-line style or in `multi`."""
    rows = []
    for body in re.findall(r"^Per MPI rank memory[^\n]*\n(.*?)^Loop time", screen, re.S | re.M):
        if blocks := re.findall(r"^-+ Step +(\d+)[^\n]*\n([^-].*?)(?=^---|\Z)", body, re.S | re.M):
            pairs = [[("Step", step), *re.findall(r"(\w+) += +(\S+)", block)] for step, block in blocks]
        else:
            header = re.findall(r"^ *Step .*", body, re.M)[0].split()
            pairs = [list(zip(header, line.split())) for line in re.findall(r"^ +\d+ [-0-9.e+ ]+$", body, re.M)]
        rows += [{name: float(word) for name, word in row} for row in pairs]
    return rows
