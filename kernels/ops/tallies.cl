// Reductions over per-atom energy and stress. An atom's tally is its energy, then its virial as xx, yy, zz, xy, xz, yz,
// as the force loops leave them.
#pragma once

SHARED_STRUCT(SumHeatFlux) { accum energy, stress[9], stress_unit; };

#ifdef DEVICE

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
