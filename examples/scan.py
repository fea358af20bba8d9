"""Finds the thermal expansion of an fcc alloy, with one Simulation for each temperature, side by side on one device."""

import argparse
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import mdaccel


def read_setfl(path: Path) -> tuple[mdaccel.Potential, list[float]]:
    """Return the potential of a file for LAMMPS's eam/alloy, and the masses of its elements."""
    words = iter(" ".join(path.read_text().splitlines()[3:]).split())

    def take(count: float) -> list[str]:
        return [next(words) for _ in range(int(count))]

    elements = range(len(take(int(next(words)))))
    densities, density_step, distances, distance_step, cutoff = map(float, take(5))
    masses, embedding, density = zip(*[(float(take(4)[1]), take(densities), take(distances)) for _ in elements])
    lower = [[take(distances) for _ in range(i + 1)] for i in elements]
    pairs = [[lower[max(i, j)][min(i, j)] for j in elements] for i in elements]
    tables = (np.array(table, float) for table in (embedding, [density for _ in elements], pairs))
    return mdaccel.embedded_atom(cutoff, distance_step, density_step, *tables), list(masses)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("potential", type=Path, help="a setfl file, such as LAMMPS's CuNi.eam.alloy")
    parser.add_argument("--instances", type=int, default=8)
    parser.add_argument("--cells", type=int, default=10, help="along each edge")
    parser.add_argument("--steps", type=int, default=20000, help="of which the second half is averaged")
    options = parser.parse_args()

    potential, masses = read_setfl(options.potential)
    corners = np.indices([options.cells] * 3).reshape(3, -1).T
    sites = (corners[:, None] + [[0, 0, 0], [0.5, 0.5, 0], [0.5, 0, 0.5], [0, 0.5, 0.5]]).reshape(-1, 3)
    interrupted = threading.Event()

    def start(temperature: float) -> mdaccel.Simulation:
        model = mdaccel.Model(
            units=mdaccel.units("metal"),
            box=mdaccel.Box([3.57 * options.cells] * 3),
            positions=3.57 * sites,
            types=np.arange(len(sites)) % len(masses),
            masses=masses,
            potential=potential,
            neighbors=mdaccel.NeighborSettings(2.0),
            timestep=0.002,
            ensemble=mdaccel.Ensemble(temp=(temperature, temperature, 0.1), press=(0, 0, 1.0), pressure_style="aniso"),
        )
        simulation = mdaccel.Simulation(model)
        simulation.create_velocities(2 * temperature, seed=2718)
        simulation.run(min(200, options.steps))
        return simulation

    def lattice_constant(simulation: mdaccel.Simulation) -> float:
        lengths = []
        for _ in range(20):
            # A run lets go of the interpreter's lock. Only the main thread sees Ctrl-C, and passes it on.
            simulation.run(options.steps // 20, should_stop=interrupted.is_set)
            if interrupted.is_set():
                break
            box = simulation.box()
            lengths.append(np.subtract(box.high, box.low).mean() / options.cells)
        return float(sum(lengths[10:]) / 10)

    temperatures = np.linspace(300, 1000, options.instances)
    with ThreadPoolExecutor(options.instances) as pool:
        try:
            simulations = list(pool.map(start, temperatures))
            began = time.perf_counter()
            results = list(pool.map(lattice_constant, simulations))
            seconds = time.perf_counter() - began
        finally:
            interrupted.set()
    for temperature, result in zip(temperatures, results):
        print(f"{temperature:6.0f} K {result:.4f} A")
    speed = options.instances * len(sites) * (options.steps // 20 * 20) / seconds / 1e6
    print(f"{speed:.4g} million atom-steps/s together, on {simulations[0].device().name}")


if __name__ == "__main__":
    main()
