// Leaves the smallest charges out of a k-space sum.
#include "kernels/core/records.h"

// Copies the charges of the owned atoms that take part, and gives the others 0. `charges` and `kept` are in the host's
// order. If `chooses` is set, the atoms whose charge is larger in magnitude than `least` take part from now on.
KERNEL keep_large_charges(const int atoms, const int chooses, const Scale least, GLOBAL const int* host_index,
                          GLOBAL const accum* charges, GLOBAL const real* packed, GLOBAL int* takes_part,
                          GLOBAL accum* kept, GLOBAL real* kept_packed) {
  const int i = thread_index();
  if (i >= atoms) return;
  const accum charge = charges[host_index[i]];
  if (chooses) takes_part[i] = fabs(charge) > least.factor;
  kept[host_index[i]] = takes_part[i] ? charge : 0;
  kept_packed[i] = takes_part[i] ? packed[i] : 0;
}
