"""Compares every style of the public API with CPU LAMMPS: forces, energy, virial, and each atom's tallies."""

import re
import unittest

import numpy as np
from ase.calculators.eam import EAM
from common import KINDS, POTENTIALS, ROOT, BesideLammps, lattice

import mdaccel
import mdaccel.ase

# Chains of four atoms run along z, in a tilted box.
X = lattice(4, 2.9)
CHAINS = np.arange(len(X)).reshape(-1, 4)
SYSTEM = {
    "box": mdaccel.Box([11.6] * 3, xy=0.4, xz=-0.3, yz=0.2),
    "positions": X,
    "types": np.arange(len(X)) // 3 % 2,
    "masses": [10.0, 20.0],
    "charges": 0.3 * np.sin(np.arange(len(X))),
}
BONDS = np.concatenate([CHAINS[:, k : k + 2] for k in range(3)])
WEIGHTS = {"lj": [0, 0.3, 0.6], "coul": [0, 0.5, 0.8]}
PPPM = {"accuracy": 1e-4, "mesh": [15, 16, 18], "gewald": 0.45}

WELLS = "epsilon sigma", "0.02 2.5", "0.03 2.9"
BORN = "A rho sigma C D", "0.2 0.3 2.3 1.0 0.5", "0.3 0.32 2.8 7 9", "0.25 0.31 2.5 4 5"
BUCK = "A rho C", "900 0.3 10", "1200 0.28 14", "1000 0.29 12"
SOFT_CORE = "epsilon sigma lambda", "0.02 2.5 0.7", "0.03 2.9 0.7"
CHARMM = "epsilon sigma epsilon14 sigma14", "0.02 2.5 0.01 2.4", "0.03 2.9 0.04 2.2"
NONE = "", "", "", ""

# Each row has LAMMPS's settings with their names, then the names of the coefficients, and those of the types 0 0, 1 1
# and, unless the style mixes, 0 1. The last word says whether the energy is shifted.
PAIR_STYLES = [
    (
        "beck",
        "cutoff=5",
        ("A B a alpha beta", "399 0.87 0.675 4.39 3e-4", "300 0.8 0.6 4 2e-4", "350 1 0.7 4.1 1e-4"),
        0,
    ),
    ("born", "cutoff=5", BORN, 1),
    ("buck", "cutoff=5", BUCK, 1),
    ("colloid", "cutoff=5", ("A sigma d1 d2", "1 1 0 0", "2 0.8 1.2 1.2", "1.5 0.9 1.2 0"), 0),
    ("cosine/squared", "cutoff=5", (*WELLS, "0.04 2.7"), 0),
    ("gauss", "cutoff=5", ("A B", "1 0.2", "2 0.1", "1.5 0.3"), 1),
    ("lj/class2", "cutoff=5", WELLS, 1),
    ("lj/cubic", "", WELLS, 0),
    ("lj/cut", "cutoff=5", ("epsilon sigma cutoff", "0.02 2.5 4.2", "0.03 2.9 5"), 1),
    ("lj/cut/soft", "n=2 alpha_LJ=0.5 cutoff=5", SOFT_CORE, 1),
    ("lj/expand", "cutoff=4.5", ("epsilon sigma delta", "0.02 2.1 0.4", "0.03 2.9 -0.1"), 0),
    ("lj/gromacs", "inner=3.5 cutoff=5", WELLS, 0),
    ("lj/smooth", "inner=3.5 cutoff=5", WELLS, 1),
    ("lj/smooth/linear", "cutoff=5", WELLS, 0),
    ("lj96/cut", "cutoff=5", WELLS, 1),
    ("mie/cut", "cutoff=5", ("epsilon sigma gammaR gammaA", "0.02 2.5 14 7", "0.03 2.9 11.5 6"), 1),
    ("morse", "cutoff=5", ("D0 alpha r0", "0.3 1.4 2.8", "0.2 1.2 3.1", "0.25 1.3 3"), 1),
    ("nm/cut", "cutoff=5", ("E0 r0 n m", "0.02 2.8 10 5", "0.03 3.1 12 7", "0.01 3 9 4.5"), 1),
    ("soft", "cutoff=5", ("A", "1", "3"), 0),
    ("ufm", "cutoff=5", ("epsilon sigma", "0.2 2.5", "0.3 2.9"), 1),
    ("yukawa", "kappa=0.7 cutoff=5", ("A", "1", "3"), 1),
    ("zbl", "inner=3.5 cutoff=5", ("Z1 Z2", "14 14", "73 73"), 0),
    ("coul/cut", "cutoff=5", NONE, 0),
    ("coul/slater/long", "lambda=1.5 cutoff=5", NONE, 0),
    ("lj/cut/coul/debye", "kappa=0.4 cutoff=4.5 coul_cutoff=5", WELLS, 1),
    ("lj/cut/coul/dsf", "alpha=0.3 cutoff=5", WELLS, 0),
    ("lj/cut/coul/long", "cutoff=5", WELLS, 0),
    ("lj/cut/coul/cut/soft", "n=2 alpha_LJ=0.5 alpha_C=10 cutoff=5", SOFT_CORE, 0),
    ("lj/cut/coul/long/soft", "n=1 alpha_LJ=0.5 alpha_C=10 cutoff=5", SOFT_CORE, 0),
    ("born/coul/wolf", "alpha=0.3 cutoff=5", BORN, 0),
    ("born/coul/wolf/cs", "alpha=0.3 cutoff=5", BORN, 0),
    ("born/coul/long/cs", "cutoff=5", BORN, 0),
    ("lj/charmm/coul/charmm", "inner=3.5 cutoff=4.5 coul_inner=4 coul_cutoff=5", CHARMM, 0),
    ("lj/charmm/coul/charmm/implicit", "inner=3.5 cutoff=5", CHARMM, 0),
    ("lj/charmmfsw/coul/charmmfsh", "inner=3.5 cutoff=5", WELLS, 0),
    ("lj/gromacs/coul/gromacs", "inner=3.5 cutoff=5", WELLS, 0),
]

BONDED_STYLES = {
    "bond": {
        "class2": "r0=2.7 K2=2 K3=-1 K4=3",
        "fene": "K=0.3 R0=4.5 epsilon=0.1 sigma=2.7",
        "fene/expand": "K=0.3 R0=4.5 epsilon=0.1 sigma=2.5 delta=0.2",
        "gromos": "K=0.1 r0=2.7",
        "harmonic": "K=2 r0=2.7",
        "morse": "D=2 alpha=0.8 r0=2.7",
        "nonlinear": "epsilon=2 r0=2.7 lambda=1.5",
    },
    "angle": {
        "charmm": "K=2 theta0=150 K_ub=1 r_ub=5",
        "cosine": "K=2",
        "cosine/periodic": "C=2 B=-1 n=3",
        "cosine/squared": "K=2 theta0=140",
        "fourier": "K=2 C0=0.5 C1=0.7 C2=-0.3",
        "harmonic": "K=2 theta0=150",
        "quartic": "theta0=150 K2=2 K3=-1 K4=3",
    },
    "dihedral": {
        "charmm": "K=0.2 n=3 d=60 weight=0.5",
        "fourier": "K1=0.2 n1=1 d1=30 K2=0.1 n2=4 d2=-100",
        "harmonic": "K=0.2 d=-1 n=2",
        "helix": "A=0.2 B=0.1 C=0.3",
        "multi/harmonic": "A1=0.1 A2=0.2 A3=-0.3 A4=0.4 A5=0.1",
        "opls": "K1=0.1 K2=0.2 K3=-0.3 K4=0.4",
        "quadratic": "K=0.2 phi0=80",
    },
    "improper": {
        "cvff": "K=0.2 d=-1 n=3",
        "distance": "K2=0.2 K4=0.1",
        "fourier": "K=0.2 C0=0.5 C1=0.7 C2=-0.3 all=1",
        "harmonic": "K=0.2 chi0=20",
        "umbrella": "K=0.2 omega0=30",
    },
}


def named(text):
    return {name: float(value) for name, value in re.findall(r"(\w+)=(\S+)", text)}


def unnamed(text):
    return re.sub(r"\w+=", "", text)


def entries_of(path, columns):
    words = re.sub("#.*", "", path.read_text()).split()
    rows = [words[k : k + 3 + columns] for k in range(0, len(words), 3 + columns)]
    return [(row[:3], [float(word) for word in row[3:]]) for row in rows]


def pair_input(style, settings, table, mix=None, shift=False):
    """Returns the potential, and LAMMPS's commands for it."""
    names, *rows = table
    pairs = dict(zip([(0, 0), (1, 1), (0, 1)], rows))
    values = {types: dict(zip(names.split(), map(float, row.split()))) for types, row in pairs.items()}
    commands = [f"pair_style {style} {unnamed(settings)}", f"pair_modify shift {'yes' if shift else 'no'} table 0"]
    commands += [f"pair_coeff {i + 1} {j + 1} {row}" for (i, j), row in pairs.items()]
    commands += [f"pair_modify mix {mix}"] if mix else []
    return mdaccel.pair_style(style, named(settings), values, mix=mix, shift=bool(shift)), "\n".join(commands)


class Styles(BesideLammps):
    def compare(self, potential, commands, tolerance=1e-10, system=SYSTEM, terms=None, **more):
        lmp = self.start_lammps({**system, **(terms or {})}, "metal", commands)
        model = mdaccel.Model(
            **system, potential=potential, units=mdaccel.units("metal"), neighbors=mdaccel.NeighborSettings(1.0), **more
        )
        result = mdaccel.ForceCalculator(model, precision="double").compute(system["positions"], per_atom=True)
        self.assert_same_forces(result, lmp, tolerance)

    def compare_in_chains(self, potential, commands, tolerance=1e-10):
        more = {}
        if "long" in commands:
            more["kspace"] = mdaccel.KSpaceSettings(**PPPM)
            commands += "\nkspace_style pppm 1e-4\nkspace_modify mesh 15 16 18 gewald 0.45"
        commands += "\nbond_style zero\nbond_coeff *\nspecial_bonds lj 0 0.3 0.6 coul 0 0.5 0.8"
        types = np.zeros(len(BONDS), int)
        more["bonds"] = mdaccel.Bonded([("zero", {})], types, BONDS)
        more["special_bonds"] = mdaccel.SpecialBonds(**WEIGHTS)
        self.compare(potential, commands, tolerance, terms={"bonds": (types, BONDS)}, **more)

    def test_pair_styles(self):
        for style, settings, table, shift in PAIR_STYLES:
            with self.subTest(style):
                # LAMMPS has the constants of lj/cubic to seven digits.
                tolerance = 1e-6 if style == "lj/cubic" else 1e-10
                self.compare_in_chains(*pair_input(style, settings, table, shift=shift), tolerance)

    def test_mixing_rules(self):
        for mix in "arithmetic", "sixthpower":
            with self.subTest(mix):
                table = "epsilon sigma cutoff", "0.02 2.5 4.2", "0.03 2.9 5"
                self.compare_in_chains(*pair_input("lj/cut", "cutoff=5", table, mix=mix))

    def test_spica(self):
        forms = {(0, 0): (9, 6), (1, 1): (12, 4), (0, 1): (12, 5)}
        values = {types: {"n": n, "m": m} for types, (n, m) in forms.items()}
        potential = mdaccel.pair_style("lj/spica", {"cutoff": 5, "epsilon": 0.02, "sigma": 2.6}, values)
        commands = "".join(f"\npair_coeff {i + 1} {j + 1} lj{n}_{m} 0.02 2.6" for (i, j), (n, m) in forms.items())
        self.compare_in_chains(potential, "pair_style lj/spica 5" + commands)

    def test_yukawa_colloid_is_yukawa_without_its_divisor(self):
        radii = 0.5 + 0.3 * SYSTEM["types"]
        wells = {(0, 0): {"A": 1}, (1, 1): {"A": 4}}
        colloids = mdaccel.pair_style("yukawa/colloid", {"cutoff": 5, "kappa": 0.7}, wells)
        model = mdaccel.Model(**SYSTEM, potential=colloids, radii=radii)
        result = mdaccel.ForceCalculator(model, precision="double").compute(X, per_atom=True)
        pairs = (1, 1, 1, 1.0), (2, 2, 4, 1.6), (1, 2, 2, 1.3)
        commands = "".join(f'\npair_coeff {i} {j} "{A}/0.7*exp(-0.7*(r-{gap}))"' for i, j, A, gap in pairs)
        self.assert_same_forces(result, self.start_lammps(SYSTEM, "metal", "pair_style lepton 5" + commands), 1e-10)

    def test_overlay_with_idle_pairs(self):
        morse = {(0, 0): {"cutoff": 0}, (1, 1): {"cutoff": 0}, (0, 1): {"D0": 0.3, "alpha": 1.4, "r0": 2.8}}
        parts = [mdaccel.pair_style("morse", {"cutoff": 4}, morse), pair_input("coul/long", "cutoff=5", NONE)[0]]
        commands = """pair_style hybrid/overlay morse 4 coul/long 5
            pair_coeff 1 2 morse 0.3 1.4 2.8
            pair_coeff * * coul/long
            pair_modify table 0"""
        self.compare_in_chains(mdaccel.overlay(parts), commands)

    def test_formula_has_every_function(self):
        text = (
            "A*exp(-r/2)*cos(r) + sin(s)*tan(s/3) + erf(s) - erfc(s)^3 + log(r)*sqrt(r)/r^2.5 + sinh(s)*cosh(s) "
            "+ tanh(s)^-2/50 + atan(s) + abs(r-4)*step(r-3) + min(r,3.5)*max(s,0.6) + s^s - r^2*1e-2; s=2/r"
        )
        values = {(0, 0): 1, (1, 1): 2, (0, 1): 3}
        potential = mdaccel.pair_formula(text, {"cutoff": 5}, {types: {"A": A} for types, A in values.items()})
        commands = "".join(f'\npair_coeff {i + 1} {j + 1} "{text}; A={A}"' for (i, j), A in values.items())
        self.compare_in_chains(potential, "pair_style lepton 5" + commands)

    def test_formula_mixes_and_shifts(self):
        wells = {(0, 0): {"epsilon": 0.02, "sigma": 2.5}, (1, 1): {"epsilon": 0.03, "sigma": 2.9}}
        text = "-4*epsilon*(sigma/r)**6 * (1 - (r/sigma)^-6)"
        potential = mdaccel.pair_formula(text, {"cutoff": 5}, wells, mix="arithmetic", shift=True)
        self.compare_in_chains(potential, pair_input("lj/cut", "cutoff=5", WELLS, "arithmetic", True)[1])

    def test_table(self):
        r = np.linspace(1.5, 5, 2000)
        depths = {(0, 0): 0.3, (1, 1): 0.2, (1, 0): 0.25}
        decay = np.exp(-1.4 * (r - 2.8))
        samples = [
            mdaccel.PairSamples(i, j, 1.5, 5, D * decay * (decay - 2), 2.8 * D * decay * (decay - 1))
            for (i, j), D in depths.items()
        ]
        commands = "".join(f"\npair_coeff {j + 1} {i + 1} {D} 1.4 2.8" for (i, j), D in depths.items())
        self.compare_in_chains(mdaccel.pair_table(samples), "pair_style morse 5" + commands, 1e-8)

    def test_embedded_atoms(self):
        for style, name, elements in ("eam/alloy", "CuNi.eam.alloy", "Cu Ni"), ("eam/fs", "VFe_mm.eam.fs", "Fe V"):
            with self.subTest(name):
                potential = mdaccel.ase.embedded_atom(EAM(potential=str(POTENTIALS / name)), elements.split())
                self.compare(potential, f"pair_style {style}\npair_coeff * * {POTENTIALS / name} {elements}")

    def test_three_body_styles(self):
        dense = {**SYSTEM, "box": mdaccel.Box([9.4] * 3, xy=0.3), "positions": lattice(4, 2.35, 0.15)}
        for style, name, columns, elements in [
            ("sw", "GaN.sw", 11, "Ga N"),
            ("vashishta", "SiC.vashishta", 14, "C Si"),
            ("tersoff", "SiC.tersoff", 14, "C Si"),
            ("tersoff/zbl", "SiC.tersoff.zbl", 18, "Si C"),
            ("tersoff/mod", "Si.tersoff.mod", 17, "Si Si"),
            ("tersoff/mod/c", "Si.tersoff.modc", 18, "Si Si"),
        ]:
            with self.subTest(style):
                potential = mdaccel.three_body_style(style, elements.split(), entries_of(POTENTIALS / name, columns))
                self.compare(
                    potential, f"pair_style {style}\npair_coeff * * {POTENTIALS / name} {elements}", system=dense
                )

    def test_bonded_styles_as_hybrids(self):
        # The chains zigzag, since LAMMPS has floors under the sines of nearly straight angles.
        zigzag = X + np.tile([[0.9, 0, 0], [-0.3, 0.6, 0], [0.3, -0.6, 0], [0, 0.9, 0]], (len(CHAINS), 1))
        atoms = dict(zip(KINDS, [BONDS, np.concatenate([CHAINS[:, :3], CHAINS[:, 1:]]), CHAINS, CHAINS]))
        potential, commands = pair_input("lj/charmm/coul/charmm", "inner=3.5 cutoff=5", CHARMM)
        terms, more = {}, {}
        for kind, styles in BONDED_STYLES.items():
            types = np.arange(len(atoms[kind])) % len(styles)
            terms[kind + "s"] = types, atoms[kind]
            more[kind + "s"] = mdaccel.Bonded(
                [(name, named(text)) for name, text in styles.items()], types, atoms[kind]
            )
            commands += f"\n{kind}_style hybrid {' '.join(styles)}"
            for k, (name, text) in enumerate(styles.items()):
                count = "2 " if (kind, name) == ("dihedral", "fourier") else ""
                commands += f"\n{kind}_coeff {k + 1} {name} {count}{unnamed(text)}"
        # The virial of LAMMPS's improper distance is right only if a term spans less than half the box.
        system = {**SYSTEM, "positions": zigzag, "box": mdaccel.Box([11.6, 11.6, 20], xy=0.4)}
        self.compare(potential, commands, system=system, terms=terms, **more)

    def test_every_style_is_tested_and_in_the_manual(self):
        def known(make):
            with self.assertRaises(RuntimeError) as raised:
                make()
            return set(str(raised.exception).split("use one of ")[1].split(", ")) - {"zero", "born/cs"}

        manual = (ROOT / "docs/library/models.md").read_text()
        tested = " ".join(row[0] for row in PAIR_STYLES) + " lj/spica yukawa/colloid lj/cut/soft"
        for name in known(lambda: mdaccel.pair_style("?", {}, {})) | known(
            lambda: mdaccel.pair_style("coul/?", {}, {})
        ):
            self.assertIn(name, tested)
            self.assertIn(f"`{name}`", manual)
        potential = pair_input("lj/cut", "cutoff=5", WELLS)[0]
        for kind, styles in BONDED_STYLES.items():
            model = mdaccel.Model(**SYSTEM, potential=potential, **{kind + "s": mdaccel.Bonded([("?", {})], [], [])})
            self.assertEqual(known(lambda model=model: mdaccel.ForceCalculator(model)), set(styles))
            for name in styles:
                self.assertIn(f"| {kind} | `{name}` |", manual)


unittest.main()
