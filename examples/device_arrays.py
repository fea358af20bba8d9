"""Integrates a Lennard-Jones melt with CuPy, on arrays that never leave the GPU, and times mdaccel's force calls.

For comparison it then times the same steps as a Simulation takes them, with its own integrator.
"""

import argparse
import time

import cupy
import numpy as np

import mdaccel

TIMESTEP = 0.005
WARM_UP = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=63, help="along each edge")
    parser.add_argument("--steps", type=int, default=500)
    options = parser.parse_args()

    edge = (4 / 0.8442) ** (1 / 3)
    corners = np.indices([options.cells] * 3).reshape(3, -1).T[:, ::-1]
    sites = (corners[:, None] + [[0, 0, 0], [0.5, 0.5, 0], [0.5, 0, 0.5], [0, 0.5, 0.5]]).reshape(-1, 3)
    model = mdaccel.Model(
        box=mdaccel.Box([edge * options.cells] * 3),
        positions=edge * sites,
        types=np.zeros(len(sites), int),
        masses=[1.0],
        potential=mdaccel.pair_style("lj/cut", {"cutoff": 2.5}, {(0, 0): {"epsilon": 1, "sigma": 1}}, shift=True),
        neighbors=mdaccel.NeighborSettings(0.3),
        timestep=TIMESTEP,
    )
    simulation = mdaccel.Simulation(model)
    simulation.create_velocities(1.44, seed=87287)

    calculator = mdaccel.ForceCalculator(model)
    for totals in False, True:
        x, v = cupy.asarray(simulation.positions()), cupy.asarray(simulation.velocities())
        f = cupy.empty_like(x)
        before = calculator.compute_into(x, f).energy + float((v * v).sum()) / 2
        seconds = []
        for _ in range(WARM_UP + options.steps):
            v += TIMESTEP / 2 * f
            x += TIMESTEP * v
            # Only the clock needs this wait.
            cupy.cuda.get_current_stream().synchronize()
            began = time.perf_counter()
            calculator.compute_into(x, f, totals=totals)
            seconds.append(time.perf_counter() - began)
            v += TIMESTEP / 2 * f
        after = calculator.compute_into(x, f).energy + float((v * v).sum()) / 2
        print(
            f"force call, totals={totals}: {1e6 * np.mean(seconds[WARM_UP:]):.1f} us with its share of rebuilds, "
            f"{1e6 * np.median(seconds[WARM_UP:]):.1f} us without; energy {before / len(x):.5f} to {after / len(x):.5f}"
        )

    simulation.run(WARM_UP)
    began = time.perf_counter()
    simulation.run(options.steps)
    print(f"resident step: {1e6 * (time.perf_counter() - began) / options.steps:.1f} us, for {len(sites)} atoms")


if __name__ == "__main__":
    main()
