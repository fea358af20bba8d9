// The restraints of fix restrain. With the stiffness K and the target t,
//   bond       E = K (r - t)^2
//   lbound     E = K (r - t)^2 for r < t, and 0 otherwise
//   angle      E = K (theta - t)^2
//   dihedral   E = K (1 + cos(n phi - t))
// Each arm is the nearest image on every step. Restraints are few, so a thread takes one atom through all of its own,
// which repeats arithmetic but needs no second launch.
#define NUM_ATOMS 4
#include "kernels/atoms/atom_map.h"
#include "kernels/core/lanes.h"
#include "kernels/domain/box.h"
#include "kernels/domain/box_state.h"
#include "kernels/forces/bonded/bonded_formula.h"
#include "kernels/forces/bonded/restraint_records.h"

// Returns a restraint's energy, `fraction` of the way through the run.
DEVICE ValueAndGradient restraint_energy(const Restraint r, const accum fraction, const Shape* shape) {
  const accum k = r.stiffness[0] + fraction * (r.stiffness[1] - r.stiffness[0]);
  const accum target = r.target[0] + fraction * (r.target[1] - r.target[0]);
  if (r.kind == RESTRAIN_ANGLE) return harmonic(less(angle_of(cosine_at(shape, 0, 1, 2), LEAST_SINE), target), k);
  if (r.kind == RESTRAIN_DIHEDRAL) {
    const Torsion torsion = torsion_of(shape);
    // These are turned from -t to n phi - t.
    const accum half_turns = target * ACCUM(0.31830988618379067154);
    accum cosine = cospi(half_turns), sine = -sinpi(half_turns);
    for (int n = 0; n < r.multiplicity; ++n) {
      const accum turned = cosine * torsion.cosine - sine * torsion.sine;
      sine = cosine * torsion.sine + sine * torsion.cosine, cosine = turned;
    }
    return function_of(torsion.angle, k * (1 + cosine), -k * r.multiplicity * sine);
  }
  const ValueAndGradient stretch = less(length_between(shape, 1, 0), target);
  return harmonic(stretch, r.kind == RESTRAIN_BOND || stretch.value < 0 ? k : 0);
}

// Adds the forces on each restrained atom, whose `ends` run from its start to the next atom's. `block_tallies` gets the
// energy and a virial of 0, and `block_parts` the energy of each kind.
KERNEL apply_restraints(const RestraintLaunch launch, GLOBAL const Restraint* restraints, GLOBAL const int* starts,
                        GLOBAL const RestraintEnd* ends, GLOBAL const int* device_index, GLOBAL const coord3* positions,
                        GLOBAL accum3* forces, GLOBAL accum* block_tallies, GLOBAL accum* block_parts,
                        GLOBAL const Status* status) {
  accum tally[TALLY_COUNT] = {0, 0, 0, 0, 0, 0, 0}, parts[RESTRAINT_KINDS] = {0, 0, 0, 0};
  if (thread_index() < launch.atoms && !is_halted(status, launch.slot)) {
    const Periods periods = BOX_OF(status)->periods;
    const RunProgress run = launch.run;
    const accum fraction = (run.wraps + (status->turns[launch.slot] + run.first)) * run.inverse_length;
    for (int entry = starts[thread_index()]; entry < starts[thread_index() + 1]; ++entry) {
      const RestraintEnd end = ends[entry];
      const Restraint r = restraints[end.restraint];
      Shape shape;
      shape.place[0] = make_accum3(0, 0, 0);
      int index[NUM_ATOMS];
      FOR_EACH_MEMBER(k) {
        index[k] = device_index[r.atom[k] >= 0 ? r.atom[k] : r.atom[1]];
        const int before = max(k - 1, 0);
        const accum3 step = nearest_displacement(positions[index[before]], positions[index[k]], periods);
        shape.place[k] = add_scaled(shape.place[before], 1 / LENGTH_UNIT, step);
      }
      const ValueAndGradient energy = restraint_energy(r, fraction, &shape);
      FOR_EACH_MEMBER(k) {
        if (k == end.member) forces[index[k]] = add_scaled(forces[index[k]], -1 / LENGTH_UNIT, energy.gradient[k]);
      }
      if (!end.counts) continue;
      tally[0] += energy.value;
#pragma unroll
      for (int kind = 0; kind < RESTRAINT_KINDS; ++kind) parts[kind] += kind == r.kind ? energy.value : 0;
    }
  }

  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  store_block_results(tally, TALLY_COUNT, 0, block_tallies, scratch);
  store_block_results(parts, RESTRAINT_KINDS, 0, block_parts, scratch);
}

// Replaces each ID by its atom's index in the host's order, or by -1 if this rank does not have the atom.
KERNEL find_restrained(const int count, const int bits, GLOBAL const int* table, GLOBAL const int* ids,
                       GLOBAL int* atoms) {
  if (thread_index() < count) atoms[thread_index()] = atom_with_id(atoms[thread_index()], bits, table, ids);
}
