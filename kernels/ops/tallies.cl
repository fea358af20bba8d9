// Reductions over per-atom energy and stress. An atom's tally is its energy, then its virial as xx, yy, zz, xy, xz, yz,
// as the force loops leave them.
#pragma once

SHARED_STRUCT(MixTallies) {
  accum mass_unit;
  int potential_groups, kinetic_groups, virial_groups, momentum_flux_groups;
};

SHARED_STRUCT(ReduceTally) {
  accum factor;
  int column, transform;
};

SHARED_STRUCT(SumHeatFlux) { accum energy, stress[9], stress_unit; };

enum { TALLY_PLAIN, TALLY_SQUARED, TALLY_ABSOLUTE };

#ifdef DEVICE

// Adds one force term's per-atom tallies, which are in the host's order, to the atom's own.
DEVICE void add_tallies(Atom* atom, GLOBAL accum* tallies) {
#pragma unroll
  for (int k = 0; k < TALLY_COUNT; ++k) atom->tally[k] += tallies[(int64)atom->host_index * TALLY_COUNT + k];
}

DEVICE void sum_virial(Atom* atom, accum* sums) {
#pragma unroll
  for (int k = 0; k < 6; ++k) sums[k] = atom->tally[k + 1];
}

DEVICE void keep_virial(Atom* atom, GLOBAL accum* tallies) {
#pragma unroll
  for (int k = 1; k < TALLY_COUNT; ++k) tallies[(int64)atom->host_index * TALLY_COUNT + k] += atom->tally[k];
}

DEVICE void clear_tallies(Atom* atom, GLOBAL accum* tallies) {
#pragma unroll
  for (int k = 0; k < TALLY_COUNT; ++k) tallies[(int64)atom->host_index * TALLY_COUNT + k] = 0;
}

// Turns the tally into the energy, m v.v / 2 + E, and minus the stress times volume, m v v + W. Each of the four parts
// counts only for the atoms of its own groups.
DEVICE void mix_tallies(const MixTallies p, Atom* atom) {
  const accum3 v = atom->velocity;
  const accum mass = p.mass_unit * atom->mass;
  const accum flux[6] = {v.x * v.x, v.y * v.y, v.z * v.z, v.x * v.y, v.x * v.z, v.y * v.z};
  atom->tally[0] = (atom->groups & p.potential_groups ? atom->tally[0] : 0) +
                   (atom->groups & p.kinetic_groups ? mass * squared_length(v) / 2 : 0);
#pragma unroll
  for (int k = 0; k < 6; ++k) {
    atom->tally[k + 1] = (atom->groups & p.virial_groups ? atom->tally[k + 1] : 0) +
                         (atom->groups & p.momentum_flux_groups ? mass * flux[k] : 0);
  }
}

// Reduces `factor` times one column of the tally, or the square or the magnitude of that.
DEVICE void reduce_tally(const ReduceTally p, Atom* atom, accum* results) {
  accum value = 0;
#pragma unroll
  for (int k = 0; k < TALLY_COUNT; ++k) value = k == p.column ? p.factor * atom->tally[k] : value;
  results[0] = p.transform == TALLY_SQUARED ? value * value : p.transform == TALLY_ABSOLUTE ? fabs(value) : value;
}

// Sums the heat flux times volume, e v - S v, then its convective part, e v.
DEVICE void sum_heat_flux(const SumHeatFlux p, Atom* atom, accum* sums) {
  const accum3 v = atom->velocity, carried = scaled(p.energy, v);
  const accum3 work = make_accum3(dot_product(make_accum3(p.stress[0], p.stress[3], p.stress[4]), v),
                                  dot_product(make_accum3(p.stress[6], p.stress[1], p.stress[5]), v),
                                  dot_product(make_accum3(p.stress[7], p.stress[8], p.stress[2]), v));
  put_vector(sums, add_scaled(carried, -p.stress_unit, work));
  put_vector(sums + 3, carried);
}

#endif
