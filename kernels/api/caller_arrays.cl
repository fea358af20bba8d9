// Moves positions and results between the library's arrays and those of a ForceCalculator's caller, which hold doubles
// in the host's order. Such an array is `staged` if that is not null, and otherwise lies at `address`.
#include "kernels/api/records.h"
#include "kernels/atoms/own_ghosts.h"
#include "kernels/domain/box.h"
#include "kernels/ops/turn_end.h"

#ifdef _SINGLE_SINGLE
// The device need not have doubles, so these functions work on their bits.
typedef int64 Given;

DEVICE coord coord_of_given(const Given bits) {
  const int unit = (as_int(LENGTH_UNIT) >> 23) - 127, exponent = (int)(bits >> 52 & 0x7ff) - 1023;
  const int shift = exponent - 52 + COORD_FRACTION_BITS - unit;
  if (shift + 52 >= COORD_RANGE_BITS) return LOST_COORD;
  const int64 one = (int64)1 << 52, digits = one | (bits & (one - 1));
  const int64 size = shift >= 0 ? digits << shift : digits >> min(-shift, 63);
  return bits < 0 ? -size : size;
}

// Numbers too small for a normal float become 0.
DEVICE Given given_of(const accum value) {
  const uint bits = as_int(value), exponent = bits >> 23 & 0xff;
  if (exponent == 0) return 0;
  const uint64 wide_exponent = exponent == 0xff ? 0x7ff : exponent + (1023 - 127);
  return (Given)((uint64)(bits >> 31) << 63 | wide_exponent << 52 | (uint64)(bits & 0x7fffff) << 29);
}
#else
typedef double Given;
DEVICE coord coord_of_given(const Given value) { return value; }
DEVICE Given given_of(const accum value) { return value; }
#endif

DEVICE GLOBAL Given* array_at(GLOBAL Given* staged, const int64 address) {
  return staged ? staged : (GLOBAL Given*)address;
}

// Returns the image of `point` whose fractional coordinates, measured from `origin`, lie from `least` to least + 1.
DEVICE coord3 image_near(const coord3 point, const coord3 origin, const accum least, GLOBAL const BoxState* box) {
  const accum3 d = displacement(origin, point), f = BOX_MATRIX_TIMES(box->inverse, d);
  const accum fractions[3] = {f.x, f.y, f.z}, most = ACCUM(1e9);
  int back[3];
#pragma unroll
  for (int k = 0; k < 3; ++k)
    back[k] = box->has_images[k] ? -(int)fmax(-most, fmin(floor(fractions[k] - least), most)) : 0;
  const Shift s = {back[0], back[1], back[2]};
  return shifted(point, s, box->periods.lattice);
}

// Takes the caller's positions, and ends the turn. Each atom gets the image that is nearest to where it was at the last
// rebuild. If that is too far for the lists, or `xhold` is null since they will be rebuilt anyway, it gets the image in
// the box.
KERNEL take_positions(const PositionIntake p, GLOBAL Given* staged, const int64 address, GLOBAL const int* host_index,
                      GLOBAL const coord3* xhold, GLOBAL coord3* positions, GLOBAL PosType* postypes,
                      GLOBAL const OwnGhosts* own_ghosts, GLOBAL Status* status) {
  const int i = thread_index();
  pass_turn(p.end, status, p.slot);
  if (i >= p.atoms) return;
  // The type is loaded early, since a store that meets a load still in flight is very slow.
  const coord3 held = xhold ? xhold[i] : make_coord3(0, 0, 0);
  const int type = xhold && p.types > 1 ? type_of(postypes[i]) : 0;
  GLOBAL const Given* row = array_at(staged, address) + 3 * (int64)host_index[i];
  const coord3 given = make_coord3(coord_of_given(row[0]), coord_of_given(row[1]), coord_of_given(row[2]));
  if (is_lost(given.x) || is_lost(given.y) || is_lost(given.z)) {
    raise_fault_ahead(fault_source(status, p.slot, i, -1), p.end.ends, FAULT_NOT_A_NUMBER, 0);
    return;
  }
  GLOBAL const BoxState* box = BOX_OF(status);
  if (xhold) {
    const coord3 position = image_near(given, held, ACCUM(-0.5), box);
    if (squared_length(displacement(held, position)) <= squared_limit(p.end.halting, status)) {
      positions[i] = position;
      const PosType postype = postypes[i] = make_postype(position, type);
      move_own_ghosts(own_ghosts_of(i, own_ghosts), postype, status, postypes);
      return;
    }
    atomic_or(status->halted + (1 - p.slot), 1);
  }
  positions[i] = image_near(given, COORD3_OF(box->bounds.low), 0, box);
}

// Gives the caller the forces. One that is not a number raises the fault whose message has this index.
KERNEL give_forces(const int atoms, const int slot, const int message, GLOBAL const int* device_index,
                   GLOBAL const accum3* forces, GLOBAL Given* staged, const int64 address, GLOBAL Status* status) {
  const int atom = thread_index();
  if (atom >= atoms || is_halted(status, slot)) return;
  const int i = device_index[atom];
  const accum3 force = forces[i];
  if (!isfinite(force.x + force.y + force.z)) raise_fault(fault_source(status, slot, i, -1), FAULT_IN_FORMULA, message);
  GLOBAL Given* row = array_at(staged, address) + 3 * (int64)atom;
  row[0] = given_of(force.x), row[1] = given_of(force.y), row[2] = given_of(force.z);
}

// Adds one term's per-atom tallies to `sums`, which the first term overwrites, and gives the caller what they come to.
// Either of the caller's arrays may be missing.
KERNEL give_tallies(const int atoms, const int is_first, GLOBAL const accum* tallies, GLOBAL accum* sums,
                    GLOBAL Given* staged_energies, const int64 energies_address, GLOBAL Given* staged_virials,
                    const int64 virials_address) {
  const int64 atom = thread_index();
  if (atom >= atoms) return;
  GLOBAL Given* energies = array_at(staged_energies, energies_address);
  GLOBAL Given* virials = array_at(staged_virials, virials_address);
  for (int k = 0; k < TALLY_COUNT; ++k) {
    const int64 place = atom * TALLY_COUNT + k;
    const accum sum = sums[place] = tallies[place] + (is_first ? 0 : sums[place]);
    if (k == 0 && energies) energies[atom] = given_of(sum);
    if (k > 0 && virials) virials[6 * atom + k - 1] = given_of(sum);
  }
}
