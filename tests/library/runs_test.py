"""Compares whole runs and minimizations of a Simulation with those of CPU LAMMPS."""

import unittest

import numpy as np
from common import BesideLammps, lattice

import mdaccel

REAL = mdaccel.units("real")
PAIRS = """pair_style lj/cut/coul/long 5
    pair_coeff 1 1 0.1553 3.166
    pair_coeff 2 2 0.01 1
    pair_modify table 0
    bond_style harmonic
    bond_coeff 1 450 1
    angle_style harmonic
    angle_coeff 1 55 109.47
    neighbor 1 bin
    timestep 1
    """
MESH = "kspace_style pppm 1e-4\nkspace_modify mesh 15 15 15 gewald 0.5\n"
SHAKE = "fix shake all shake 1e-10 50 0 b 1 a 1\n"
RIGID = mdaccel.ShakeSettings([0], [0], tolerance=1e-10, iterations=50)


def water(tilt=0.0):
    """Returns 64 molecules, whose bonds and angles are a little off their rest values."""
    random = np.random.default_rng(2)
    centers = lattice(4, 3.2, 0.03)
    shape = np.array([[0, 0, 0], [1.01, 0, 0], [-0.32, 0.95, 0]])
    positions = np.concatenate([center + shape @ np.linalg.qr(random.normal(size=(3, 3)))[0] for center in centers])
    oxygens = 3 * np.arange(len(centers))[:, None]
    masses = np.array([15.9994, 1.008])
    types = np.tile([0, 1, 1], len(centers))
    speeds = np.sqrt(300 * REAL.boltz / REAL.mvv2e / masses[types])[:, None]
    return {
        "box": mdaccel.Box([12.8] * 3, xy=tilt, xz=-tilt, yz=tilt / 2),
        "positions": positions,
        "velocities": speeds * random.normal(size=positions.shape),
        "types": types,
        "masses": masses,
        "charges": np.where(types == 0, -0.8476, 0.4238),
        "bonds": (np.zeros(2 * len(centers), int), (oxygens + [0, 1, 0, 2]).reshape(-1, 2)),
        "angles": (np.zeros(len(centers), int), oxygens + [1, 0, 2]),
    }


def model_of(system, **more):
    wells = {(0, 0): {"epsilon": 0.1553, "sigma": 3.166}, (1, 1): {"epsilon": 0.01, "sigma": 1}}
    settings = {
        "potential": mdaccel.pair_style("lj/cut/coul/long", {"cutoff": 5}, wells),
        "bonds": mdaccel.Bonded([("harmonic", {"K": 450, "r0": 1})], *system["bonds"]),
        "angles": mdaccel.Bonded([("harmonic", {"K": 55, "theta0": 109.47})], *system["angles"]),
        "kspace": mdaccel.KSpaceSettings(mesh=[15, 15, 15], gewald=0.5),
        "neighbors": mdaccel.NeighborSettings(1.0),
    }
    return mdaccel.Model(**{**system, **settings, **more}, units=REAL, timestep=1.0)


def fluid(precision, **more):
    potential = mdaccel.pair_style("lj/cut", {"cutoff": 2.5}, {(0, 0): {"epsilon": 1, "sigma": 1}}, shift=True)
    x = lattice(6, 1.1)
    system = {"box": mdaccel.Box([6.6] * 3), "positions": x, "types": [0] * len(x), "masses": [1.0]}
    model = mdaccel.Model(
        **system, potential=potential, neighbors=mdaccel.NeighborSettings(0.3), timestep=0.005, **more
    )
    return system, mdaccel.Simulation(model, precision=precision)


class Runs(BesideLammps):
    def assert_same_state(self, simulation, lmp, tolerance):
        now = simulation.observe()
        for found, name in (now.potential_energy, "pe"), (now.kinetic_energy, "ke"), (now.temperature, "temp"):
            self.assert_close(found, lmp.get_thermo(name), tolerance, name)
        self.assert_close(now.pressure, lmp.get_thermo("press"), 10 * tolerance, "press")
        self.assert_close(simulation.velocities(), self.per_atom(lmp, "v"), tolerance, "velocities")
        box = simulation.box()
        low, high, xy, yz, xz = lmp.extract_box()[:5]
        self.assert_close([*box.low, *box.high, box.xy, box.xz, box.yz], [*low, *high, xy, xz, yz], tolerance, "box")

    def test_ensembles_follow_lammps(self):
        temp, press = (300, 350, 50), (1, 2000, 200)
        for fix, ensemble, tilt in [
            ("nve", {}, 0),
            ("nvt temp 300 350 50", {"temp": temp}, 0),
            ("npt temp 300 350 50 iso 1 2000 200", {"temp": temp, "press": press}, 0),
            ("npt temp 300 350 50 aniso 1 2000 200", {"temp": temp, "press": press, "pressure_style": "aniso"}, 0),
            ("npt temp 300 350 50 tri 1 2000 200", {"temp": temp, "press": press, "pressure_style": "tri"}, 0.1),
            ("nph iso 1 2000 200", {"press": press}, 0.1),
        ]:
            for shake in None, RIGID:
                with self.subTest(fix=fix, rigid=shake is not None):
                    system = water(tilt)
                    model = model_of(system, shake=shake, ensemble=mdaccel.Ensemble(**ensemble))
                    simulation = mdaccel.Simulation(model, precision="double")
                    # LAMMPS would compute its first forces before it moves the atoms onto the constraints.
                    system["positions"] = simulation.positions()
                    lmp = self.start_lammps(system, "real", f"{PAIRS}{MESH}{SHAKE if shake else ''}fix move all {fix}")
                    self.assert_same_state(simulation, lmp, 1e-7)
                    lmp.command("run 30 post no")
                    self.assertEqual(simulation.run(30), 30)
                    self.assert_same_state(simulation, lmp, 1e-6)
                    # With SHAKE, LAMMPS's next set-up would change the forces a little.
                    if shake is None:
                        lmp.command("run 10 post no")
                        simulation.run(10)
                        self.assert_same_state(simulation, lmp, 1e-6)

    def test_pppm_meets_its_accuracy(self):
        system = water(0.1)
        exact = self.per_atom(self.start_lammps(system, "real", PAIRS + "kspace_style ewald 1e-9"), "f")
        for accuracy, order in (1e-3, 5), (1e-5, 5), (1e-4, 3):
            with self.subTest(accuracy=accuracy, order=order):
                model = model_of(system, kspace=mdaccel.KSpaceSettings(accuracy, order=order))
                forces = mdaccel.Simulation(model, precision="double").forces()
                error = np.sqrt(np.mean(np.sum((forces - exact) ** 2, axis=1))) / REAL.qqr2e
                self.assertTrue(accuracy / 10 < error < 1.5 * accuracy, error)

    def test_force_calls_follow_molecules_through_images_and_strains(self):
        system = water(0.1)
        calculator = mdaccel.ForceCalculator(model_of(system), precision="double")
        random = np.random.default_rng(4)
        x = system["positions"]
        for call in range(1, 13):
            scale = 1 - 0.001 * call
            box = mdaccel.Box([12.8 * scale] * 3, xy=0.1 * scale, xz=-0.1 * scale, yz=0.05 * scale)
            edges = np.diag(box.high) + [[0, 0, 0], [box.xy, 0, 0], [box.xz, box.yz, 0]]
            x = x + [0.05, 0, -0.04] + random.normal(0, 0.01, x.shape)
            calculator.set_box(box)
            result = calculator.compute(scale * x + random.integers(-3, 4, x.shape) @ edges, per_atom=True)
            if call % 3 == 0:
                lmp = self.start_lammps({**system, "box": box, "positions": scale * x}, "real", PAIRS + MESH)
                self.assert_same_forces(result, lmp, 1e-10)
        self.assertIn(calculator.neighbor_builds(), range(2, 6))

    def test_minimizers_take_the_steps_of_lammps(self):
        for style, shake in ("cg", None), ("sd", None), ("fire", None), ("cg", RIGID):
            with self.subTest(style=style, rigid=shake is not None):
                system = water()
                simulation = mdaccel.Simulation(model_of(system, shake=shake), precision="double")
                lmp = self.start_lammps(system, "real", f"{PAIRS}{MESH}{SHAKE if shake else ''}min_style {style}")
                lmp.command("minimize 0 0 12 1000")
                minimum = simulation.minimize(style, ftol=0, maxiter=12)
                self.assertEqual(
                    (minimum.converged, minimum.criterion, minimum.iterations), (False, "max iterations", 12)
                )
                self.assert_close(minimum.energy, lmp.get_thermo("pe"), 1e-6)
                np.testing.assert_array_equal(simulation.velocities(), system["velocities"])
                self.assertEqual(simulation.step(), 0)

    def test_mixed_precision_reaches_a_tight_minimum_and_goes_on(self):
        _, simulation = fluid("mixed")
        minimum = simulation.minimize(ftol=1e-7)
        self.assertEqual((minimum.converged, minimum.criterion), (True, "force tolerance"))
        self.assertEqual(simulation.precision(), "mixed")
        self.assertLess(np.abs(simulation.forces()).max(), 1e-3)
        simulation.create_velocities(0.2, seed=1)
        before = simulation.observe()
        self.assertAlmostEqual(before.temperature, 0.2, places=12)
        self.assertLess(np.abs(simulation.velocities().sum(axis=0)).max(), 1e-12)
        self.assert_close(before.potential_energy, minimum.energy, 1e-6)
        simulation.run(100)
        after = simulation.observe()
        self.assert_close(after.potential_energy + after.kinetic_energy, minimum.energy + before.kinetic_energy, 1e-4)

    def test_langevin_reaches_its_temperature_in_real_units(self):
        system = water()
        ensemble = mdaccel.Ensemble(langevin=(500, 500, 10), seed=7)
        simulation = mdaccel.Simulation(model_of(system, shake=RIGID, ensemble=ensemble), precision="double")
        simulation.run(200)
        temperatures = [(simulation.run(10), simulation.observe().temperature)[1] for _ in range(40)]
        self.assertAlmostEqual(np.mean(temperatures), 500, delta=30)

    def test_langevin_ramps_and_has_its_seed(self):
        def final(seed):
            _, simulation = fluid("mixed", ensemble=mdaccel.Ensemble(langevin=(0, 3, 0.05), seed=seed))
            simulation.run(400)
            return simulation.observe().temperature

        self.assertAlmostEqual(final(1), 3, delta=0.5)
        self.assertEqual(final(1), final(1))
        self.assertNotEqual(final(1), final(2))

    def test_single_precision_minimizes_and_has_langevin(self):
        _, simulation = fluid("single", ensemble=mdaccel.Ensemble(langevin=(1, 1, 0.05)))
        _, exact = fluid("double")
        self.assert_close(simulation.minimize(maxiter=5).energy, exact.minimize(maxiter=5).energy, 1e-4)
        simulation.run(200)
        self.assertAlmostEqual(simulation.observe().temperature, 1, delta=0.2)

    def test_edits_reach_the_device(self):
        system, simulation = fluid("double")
        simulation.run(5)
        velocities = np.sin(system["positions"])
        edited = {**system, "box": mdaccel.Box([6.9] * 3, xy=0.2), "positions": 1.04 * system["positions"]}
        simulation.set_positions(edited["positions"] + [0, 0, 5 * 6.9])
        simulation.set_box(edited["box"])
        simulation.set_velocities(velocities)
        simulation.set_ensemble(mdaccel.Ensemble(temp=(1, 1, 0.5)))
        commands = "pair_style lj/cut 2.5\npair_coeff * * 1 1\npair_modify shift yes\nfix move all nvt temp 1 1 0.5"
        lmp = self.start_lammps({**edited, "velocities": velocities}, "lj", commands)
        lmp.command("run 20 post no")
        simulation.run(20)
        self.assert_same_state(simulation, lmp, 1e-10)
        self.assertEqual(simulation.step(), 25)

    def test_units_are_those_of_lammps(self):
        for style in "lj", "real", "metal", "si":
            lmp = self.start_lammps(water(), style, "pair_style zero 1\npair_coeff * *\nneighbor 1 nsq")
            for name in "boltz", "mvv2e", "nktv2p", "qqr2e", "angstrom", "qelectron":
                self.assertEqual(getattr(mdaccel.units(style), name), lmp.extract_global(name))


unittest.main()
