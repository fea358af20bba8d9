"""Runs one input at several temperatures, with one LAMMPS instance for each, side by side on one device."""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor

from lammps import lammps  # type: ignore[attr-defined]
from mpi4py import MPI

ALLOY = """
units metal
lattice fcc 3.57
region box block 0 {cells} 0 {cells} 0 {cells}
create_box 2 box
create_atoms 1 box
variable kind atom id%2+1
set group all type v_kind
pair_style eam/alloy
pair_coeff * * {potential} Cu Ni
velocity all create $(2*{temperature}) 2718 loop geom
timestep 0.002
fix move all npt temp {temperature} {temperature} 0.1 aniso 0 0 1.0
thermo_style custom step temp pe press vol
thermo 100
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("potential", help="the path of LAMMPS's CuNi.eam.alloy")
    parser.add_argument("--instances", type=int, default=8)
    parser.add_argument("--cells", type=int, default=10, help="along each edge")
    parser.add_argument("--steps", type=int, default=20000)
    options = parser.parse_args()

    # LAMMPS's table of plugins belongs to the whole process, so one thread opens and closes all instances. Each needs a
    # communicator of its own, and an MPI that was started for threads, as mpi4py starts it.
    temperatures = [300 + 100 * k for k in range(options.instances)]
    flags = ["-sf", "gpu", "-screen", "none", "-log"]
    instances = [lammps(cmdargs=[*flags, f"log.{t}"], comm=MPI.COMM_SELF.Dup()) for t in temperatures]
    # That thread also makes the boxes, since Open MPI can crash if two threads reach its first MPI_Cart_create.
    for instance, temperature in zip(instances, temperatures):
        instance.commands_string(ALLOY.format(temperature=temperature, **vars(options)))
        instance.command(f"run {min(200, options.steps)}")

    # LAMMPS's commands let go of the interpreter's lock.
    began = time.perf_counter()
    with ThreadPoolExecutor(options.instances) as pool:
        list(pool.map(lambda instance: instance.command(f"run {options.steps}"), instances))
    seconds = time.perf_counter() - began

    atoms = sum(instance.get_natoms() for instance in instances)
    for instance, temperature in zip(instances, temperatures):
        print(f"{temperature:6.0f} K {instance.get_thermo('vol') ** (1 / 3) / options.cells:.8f} A")
        instance.close()
    print(f"{atoms * options.steps / seconds / 1e6:.4g} million atom-steps/s together")


if __name__ == "__main__":
    main()
