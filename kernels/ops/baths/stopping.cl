// The operations of electronic stopping, whose equation is in lib/ops/baths/stopping.h.
#pragma once

// Multiplied by m v^2 / 2, `energy_unit` gives an energy.
SHARED_STRUCT(SelectFastAtoms) {
  accum energy_unit, lowest, highest;
  int least_neighbors;
};

// The time step lies at `offset` in the Status, unless that is negative.
SHARED_STRUCT(StopByElectrons) {
  accum energy_unit, timestep;
  int offset, entries;
};

#ifdef DEVICE

// Keeps the length of the atom's longest list so far in the tally. The array holds ints, in the device's order.
DEVICE void count_neighbors(Atom* atom, GLOBAL accum* lengths) {
  atom->tally[0] = fmax(atom->tally[0], (accum)((GLOBAL int*)lengths)[thread_index()]);
}

DEVICE void select_fast_atoms(const SelectFastAtoms p, Atom* atom) {
  const accum energy = p.energy_unit * atom->mass * squared_length(atom->velocity) / 2;
  atom->selected = atom->tally[0] >= p.least_neighbors && energy >= p.lowest;
  if (atom->selected && energy > p.highest)
    raise_fault(fault_source(atom->status, atom->slot, thread_index(), -1), FAULT_ABOVE_STOPPING_TABLE, (float)energy);
}

// Adds the friction, and sums the energy that it takes in one step. The table has the energies, and then the stopping
// powers of each type.
DEVICE void stop_by_electrons(const StopByElectrons p, Atom* atom, accum* sums, GLOBAL accum* table) {
  const accum squared = squared_length(atom->velocity), energy = p.energy_unit * atom->mass * squared / 2;
  int below = 0, above = p.entries - 1;
  while (above - below > 1) {
    const int middle = (below + above) / 2;
    if (table[middle] < energy) {
      below = middle;
    } else {
      above = middle;
    }
  }
  GLOBAL const accum* powers = table + (int64)(atom->type + 1) * p.entries;
  const accum fraction = (energy - table[below]) / (table[above] - table[below]);
  const accum power = powers[below] + fraction * (powers[above] - powers[below]), speed = sqrt(squared);
  atom->force = add_scaled(atom->force, -power / speed, atom->velocity);
  sums[0] = power * speed * (p.offset < 0 ? p.timestep : *SCALARS_AT(const accum, atom->status, p.offset));
}

#endif
