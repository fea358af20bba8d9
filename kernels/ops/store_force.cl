// The operation of fix store/force.
#pragma once

SHARED_STRUCT(StoreForce) { int group_bits; };

#ifdef DEVICE

// Stores the force on an atom of the group, and zeros for any other.
DEVICE void store_force(const StoreForce p, Atom* atom, GLOBAL accum* stored) {
  *own_vector(atom, stored) = (atom->groups & p.group_bits) != 0 ? atom->force : make_accum3(0, 0, 0);
}

#endif
