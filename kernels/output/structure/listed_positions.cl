// Keeps the positions on which LAMMPS would build a compute's list.
#include "kernels/atoms/own_ghosts.h"
#include "kernels/domain/box.h"

// Copies the PosTypes of `count` packed atoms. Unless `xhold` is null, each goes back to where it was at the last
// rebuild, when the box had this lattice.
KERNEL hold_postypes(const int atoms, const int count, const Lattice lattice, GLOBAL const PosType* postypes,
                     GLOBAL const coord3* xhold, GLOBAL const int2* periodic_ghosts, GLOBAL PosType* held) {
  const int i = thread_index();
  if (i >= count) return;
  PosType postype = postypes[i];
  if (xhold) postype = make_postype(xhold[i < atoms ? i : periodic_ghosts[i - atoms].x], type_of(postype));
  if (xhold && i >= atoms) {
    const Shift s = decode_shift(periodic_ghosts[i - atoms].y);
    postype = shifted_postype(postype, s.a, s.b, s.c, lattice);
  }
  held[i] = postype;
}
