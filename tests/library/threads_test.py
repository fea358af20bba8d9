"""Runs instances side by side in threads, and interrupts runs."""

import os
import re
import signal
import sys
import tempfile
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from common import BUILD, POTENTIALS, ROOT, lattice
from support.programs import call

import mdaccel

ENDLESS = 2**31 - 1
HOST_OPTIONS = (BUILD / "lammps-host/CMakeCache.txt").read_text()


def fluid(seed):
    x = lattice(5, 1.1)
    model = mdaccel.Model(
        box=mdaccel.Box([5.5] * 3),
        positions=x,
        types=[0] * len(x),
        masses=[1],
        potential=mdaccel.pair_style("lj/cut", {"cutoff": 2.5}, {(0, 0): {"epsilon": 1, "sigma": 1}}),
        neighbors=mdaccel.NeighborSettings(0.3),
        timestep=0.005,
    )
    simulation = mdaccel.Simulation(model)
    simulation.create_velocities(1.0, seed)
    return simulation


def positions_after(steps, seed):
    simulation = fluid(seed)
    simulation.run(steps)
    return simulation.positions()


def scan(script, instances, steps=100):
    arguments = POTENTIALS / "CuNi.eam.alloy", "--instances", str(instances), "--cells", "3", "--steps", str(steps)
    environment = {**os.environ, "PYTHONPATH": str(BUILD / "python")}
    with tempfile.TemporaryDirectory() as folder:
        screen = call(sys.executable, ROOT / "examples" / script, *arguments, env=environment, cwd=folder)
        logs = [path.read_text() for path in Path(folder).glob("log.*")]
    return [float(length) for length in re.findall(r" K (\S+) A", screen)], logs


class Threads(unittest.TestCase):
    # It comes first, so that the threads are the first to look for devices.
    def test_a_thread_gets_the_bits_of_a_lone_run(self):
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(positions_after, [100] * 4, range(4)))
        for seed, positions in enumerate(together):
            np.testing.assert_array_equal(positions, positions_after(100, seed))

    def test_ctrl_c_ends_a_run_after_a_whole_step(self):
        simulation = fluid(1)
        simulation.run(2)
        # The timer's thread can send the signal only if the run has let go of the interpreter's lock.
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        self.assertRaises(KeyboardInterrupt, simulation.run, ENDLESS)
        self.assertGreater(simulation.step(), 2)
        simulation.run(3)
        other = fluid(1)
        for steps in 2, simulation.step() - 5, 3:
            other.run(steps)
        np.testing.assert_array_equal(simulation.positions(), other.positions())

    def test_should_stop_ends_runs_and_minimizations(self):
        simulation = fluid(1)
        self.assertEqual(simulation.run(ENDLESS, should_stop=lambda: True), simulation.step())
        minimum = simulation.minimize("fire", ftol=0, maxiter=ENDLESS, should_stop=lambda: True)
        self.assertEqual((minimum.converged, minimum.criterion), (False, "interrupted"))
        with self.assertRaisesRegex(RuntimeError, "one thread at a time"):
            simulation.run(ENDLESS, should_stop=simulation.step)
        self.assertEqual(simulation.run(1), 1)

    def test_scan_of_simulations(self):
        lengths, _ = scan("scan.py", 2, steps=1000)
        self.assertEqual(len(lengths), 2)
        self.assertTrue(3.5 < lengths[0] < lengths[1] - 0.02 < 3.65, lengths)

    @unittest.skipUnless(re.search(r"^BUILD_MPI:\w+=(?i:on|yes|true|1)$", HOST_OPTIONS, re.M), "the host has no MPI")
    def test_scan_of_lammps_instances(self):
        lengths, logs = scan("scan_lammps.py", 3)
        self.assertEqual(lengths[:1], scan("scan_lammps.py", 1)[0])
        self.assertEqual(len(set(lengths)), 3)
        self.assertEqual([log.count("on device: pair eam/alloy, fix npt") for log in logs], [2] * 3)


# A job in the background starts with Ctrl-C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
unittest.main()
