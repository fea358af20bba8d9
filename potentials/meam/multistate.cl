// The multistate modified embedded-atom method, for pair_style meam/ms. It is meam.cl with a second set of partial
// densities, and with the weights t_l inside both sets. Its environment_term() is that file's.
// Baskes, Srinivasan, Valone, Hoagland, Phys Rev B, 75, 094113 (2007).
#define STATES 2

#include "potentials/meam/meam.cl"
