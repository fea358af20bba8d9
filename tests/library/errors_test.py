"""Gives the Python package bad input, and looks for the cause in each error."""

import unittest

import numpy as np
from common import lattice

import mdaccel

X = lattice(3, 1.1)
WELL = {(0, 0): {"epsilon": 1, "sigma": 1}}
LJ = mdaccel.pair_style("lj/cut", {"cutoff": 2.5}, WELL)
GOOD = {"box": mdaccel.Box([3.3] * 3), "positions": X, "types": [0] * 27, "masses": [1], "potential": LJ}


def model(**changes):
    return mdaccel.Model(**{**GOOD, "timestep": 0.005, **changes})


def spoiled(array, row):
    copy = np.array(array, float)
    copy[row] = np.nan
    return copy


def bonds(atoms, style="harmonic", types=None):
    return mdaccel.Bonded([(style, {"K": 1, "r0": 1})], types or [0] * len(atoms), atoms)


class Errors(unittest.TestCase):
    def assert_refused(self, words, function, *arguments, **keywords):
        with self.subTest(words), self.assertRaises((ValueError, RuntimeError)) as raised:
            function(*arguments, **keywords)
        self.assertIn(words, str(raised.exception))

    def test_models(self):
        ions = mdaccel.pair_style("coul/long", {"cutoff": 2.5}, {(0, 0): {}})
        charged = {"potential": ions, "charges": np.ones(27)}
        open_box = mdaccel.Box([3.3] * 3, periodic=[True, True, False])
        for words, changes in {
            "positions must have the shape (27, 3), not (27, 2)": {"positions": X[:, :2]},
            "velocities must have the shape (27, 3), not (81,)": {"velocities": X.ravel()},
            "charges must have the shape (27,), not (3,)": {"charges": [1, 2, 3]},
            "positions is no regular array": {"positions": [[1, 2, 3], [4]]},
            "types must hold integers": {"types": [0.5] * 27},
            "types must fit 32 bits": {"types": [2**32] * 27},
            "the position of atom 4 is not a number": {"positions": spoiled(X, 4)},
            "the velocity of atom 7 is not a number": {"velocities": spoiled(X, 7)},
            "the charge of atom 2 is not a number": {"charges": spoiled(np.ones(27), 2)},
            "box is not a number": {"box": mdaccel.Box([3, np.nan, 3])},
            "masses must be positive": {"masses": [np.nan]},
            "atom 26 has the unknown type 1": {"types": [0] * 26 + [1]},
            "outside the box": {"box": open_box, "positions": X + 1},
            "bond 1 names atom 27, which does not exist": {"bonds": bonds([[0, 1], [2, 27]])},
            "bond 0 has the unknown type 3": {"bonds": bonds([[0, 1]], types=[3])},
            "the atoms of angles must have the shape (n, 3)": {"angles": bonds([[0, 1]])},
            "unknown bond style 'spring'": {"bonds": bonds([[0, 1]], "spring")},
            "bond type 0 (morse): the parameter D is missing": {"bonds": bonds([[0, 1]], "morse")},
            "form a chain": {"bonds": bonds([[0, 1], [1, 2], [2, 5]]), "shake": mdaccel.ShakeSettings([0])},
            "SHAKE names the unknown bond type 1": {"bonds": bonds([[0, 1]]), "shake": mdaccel.ShakeSettings([1])},
            "it has no charges": {"potential": ions},
            "coul/long needs kspace": charged,
            "kspace needs a pair style": {"kspace": mdaccel.KSpaceSettings()},
            "PPPM needs a periodic box": {**charged, "kspace": mdaccel.KSpaceSettings(), "box": open_box},
            "the damp of temp must be positive": {"ensemble": mdaccel.Ensemble(temp=(1, 1, 0))},
            "a barostat needs a periodic box": {"ensemble": mdaccel.Ensemble(press=(1, 1, 1)), "box": open_box},
        }.items():
            self.assert_refused(words, lambda changes=changes: mdaccel.Simulation(model(**changes)))
        nvt = model(ensemble=mdaccel.Ensemble(temp=(1, 1, 1)))
        self.assert_refused("need mixed or double precision", mdaccel.Simulation, nvt, precision="single")

    def test_styles(self):
        cutoff = {"cutoff": 2.5}
        morse = {"D0": 1, "alpha": 1, "r0": 1}
        for words, arguments in {
            "unknown pair style 'lj/cutt'; use one of": ("lj/cutt", cutoff, WELL),
            "types 0 0: the parameter cutoff is missing": ("lj/cut", {}, WELL),
            "unknown parameter kappa": ("lj/cut", {**cutoff, "kappa": 1}, WELL),
            "sigma is not a number": ("lj/cut", cutoff, {(0, 0): {"epsilon": 1, "sigma": np.nan}}),
            "types 0 0: the parameters are not set": ("lj/cut", cutoff, {(1, 1): WELL[0, 0]}),
            "types 0 1: the parameters are not set": ("morse", cutoff, {(0, 0): morse, (1, 1): morse}),
            "type -1 is not from 0": ("lj/cut", cutoff, {(-1, 0): {}}),
            "inner cutoff must lie": ("lj/gromacs", {**cutoff, "inner": 3}, WELL),
        }.items():
            self.assert_refused(words, mdaccel.pair_style, *arguments)
        self.assert_refused("entry Si Si Si: it is missing", mdaccel.three_body_style, "sw", ["Si"], [])
        self.assert_refused("needs the 11 values", mdaccel.three_body_style, "sw", ["Si"], [(["Si"] * 3, [1])])
        self.assert_refused("unknown units 'imperial'", mdaccel.units, "imperial")

    def test_formulas(self):
        for words, text in {
            "expected ')' at column 11": "A*(1 + r^2",
            "expected a number, a name or '(' at column 5": "A*r+*2",
            "expected an operator at column 3": "A r",
            "unknown function expo": "A*expo(-r)",
            "expected ','": "A*min(r)",
            "the parameter B is missing": "A/r + B/r^2",
            "unknown parameter A": "1/r",
            "s is defined by itself": "A*s; s = r*t; t = s",
            "t is defined but not used": "A*r; t = 2",
            "the distance is called r": "A/x",
            "a constant in it is not a number": "A*r/(1/0)",
            "not a number at the cutoff": "A*log(1 - r)",
            "nested too deeply": "(" * 100000 + "r",
        }.items():
            self.assert_refused(words, mdaccel.pair_formula, text, {"cutoff": 2.5}, {(0, 0): {"A": 1}})

    def test_a_formula_that_fails_at_short_range(self):
        potential = mdaccel.pair_formula("sqrt(r - 2)", {"cutoff": 2.5}, {(0, 0): {}})
        calculator = mdaccel.ForceCalculator(model(potential=potential), precision="double")
        self.assert_refused("not a number", calculator.compute, X)

    def test_a_calculator_goes_on_after_errors(self):
        calculator = mdaccel.ForceCalculator(model(neighbors=mdaccel.NeighborSettings(0.3)))
        expected = calculator.compute(X).forces
        forces = np.zeros_like(X)
        self.assert_refused("positions must have the shape (27, 3), not (26, 3)", calculator.compute, X[1:])
        for _ in range(2):
            self.assert_refused("Non-numeric atom coords", calculator.compute, spoiled(X, 5))
        self.assert_refused("atom 5)", calculator.compute, spoiled(X, 5))
        self.assert_refused("on top of each other", calculator.compute, X[[0, *range(26)]])
        self.assert_refused("forces must hold 64-bit floats", calculator.compute_into, X, forces.astype("float32"))
        self.assert_refused("forces must be contiguous", calculator.compute_into, X, np.zeros((3, 27)).T)
        self.assert_refused("forces must be a writable array", calculator.compute_into, X, np.broadcast_to(X, X.shape))
        self.assert_refused("energies must have the shape (27,)", calculator.compute_into, X, forces, np.zeros(5))
        self.assertIsNone(calculator.compute_into(X, forces, totals=False))
        np.testing.assert_allclose(forces, expected, rtol=0, atol=1e-4)

    def test_an_atom_beyond_an_open_face_is_an_error(self):
        calculator = mdaccel.ForceCalculator(model(box=mdaccel.Box([3.3] * 3, periodic=[True, True, False])))
        expected = calculator.compute(X).energy
        self.assert_refused("outside the box", calculator.compute, X + 1)
        self.assertEqual(calculator.compute(X).energy, expected)

    def test_bad_arguments_leave_a_simulation_whole(self):
        simulation = mdaccel.Simulation(model())
        self.assert_refused("must not be negative", simulation.run, -1)
        self.assert_refused("unknown minimizer 'bfgs'", simulation.minimize, "bfgs")
        self.assert_refused("atom 3 is not a number", simulation.set_positions, spoiled(X, 3))
        self.assert_refused("the box is empty", simulation.set_box, mdaccel.Box([0, 1, 1]))
        simulation.set_ensemble(mdaccel.Ensemble(press=(1, 1, 1)))
        self.assert_refused("the atoms need velocities", simulation.run, 1)
        simulation.set_ensemble(mdaccel.Ensemble())
        self.assertEqual(simulation.run(3), 3)


unittest.main()
