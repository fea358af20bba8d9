// Constants and structs that the host and the kernels share.
#pragma once

enum {
  // A site's coordinates have this many bits below the length unit. The other four make them wrap every 16 units.
  SITE_FRACTION_BITS = 28,
  // Single precision's fixed-point positions.
  COORD_FRACTION_BITS = 34,
  COORD_RANGE_BITS = 61,
  // An image is three shifts of this many bits each, biased by half their range.
  IMAGE_BITS = 10,
  // A list entry is a site's index, with the pair's special-bond level above it.
  SPECIAL_SHIFT = 30,
  ENTRIES_PER_WORD = 4,
  // Threads whose list words lie side by side.
  LIST_TILE = 32,
  SCAN_SPAN = 8,
  // The energy, then the virial as xx, yy, zz, xy, xz, yz.
  TALLY_COUNT = 7,
  // A force, then a tally.
  GHOST_ROW = 3 + TALLY_COUNT,
};

enum { EXCLUDE_GROUP_PAIR, EXCLUDE_SAME_MOLECULE, EXCLUDE_OTHER_MOLECULE, EXCLUDE_OUTSIDE_GROUP };

// What a kernel can find wrong; see lib/faults.cpp.
enum { FAULT_NONE, FAULT_FORCE_TOO_LARGE, FAULT_INSIDE_WALL, FAULT_BELOW_TABLE };

// The per-atom arrays that an operation uses.
enum {
  ATOM_POSITION = 1,
  ATOM_VELOCITY = 2,
  ATOM_FORCE = 4,
  ATOM_ANCHOR = 8,
  ATOM_GROUPS = 16,
  ATOM_MASS = 32,
  ATOM_CHARGE = 64,
  ATOM_ID = 128,
  ATOM_IMAGE = 256,
};

SHARED_STRUCT(TaskLaunch) { int atoms, types, mass_is_per_atom, image_words; };

// What happens to an atom that is wrapped through a face.
SHARED_STRUCT(Wrapping) {
  // In a flow, the edges' rates of change: xx, yy, zz, xy, xz, yz.
  accum edge_rates[6];
  int flowing_groups;
  int image_words;
};

SHARED_STRUCT(Lattice) {
  coord length[3];
  coord xy, xz, yz;
};

SHARED_STRUCT(BoxGeometry) {
  coord low[3], high[3];
  // Images are kept this far beyond each face, measured along the box's edge.
  coord shell[3];
  accum xy_slope, xz_slope, yz_slope;
  int periodic[3];
  int has_images[3];
};

// Where `stored` is less than `count`, distant cells share storage: memory then follows the atoms, not the volume.
SHARED_STRUCT(CellGrid) {
  coord origin[3], size[3];
  float scaled_size[3];
  int count[3], stored[3];
  int stored_cells;
};

SHARED_STRUCT(ListSettings) {
  // In length units. The cutoff is the largest of all type pairs.
  real cutoff_squared;
  real half_box[3];
  int atoms, types, rows;
  int rule_count;
  int special_stride;
  // For 1-2, 1-3 and 1-4 partners: the level to store, or -1 to leave the pair out.
  int special_level[3];
};

SHARED_STRUCT(PairLaunch) {
  real special_weight[4];
  int atoms, types, rows;
  int adds_to_forces, stores_forces;
  int tallies_per_atom;
};

SHARED_STRUCT(ManyBodyLaunch) { int atoms, rows, elements, slot; };

// See kernels/scatter.h.
SHARED_STRUCT(ScatterFormat) {
  accum unit_per_step;
  real steps_per_unit;
  int atoms;
};

// Velocity Verlet after a force evaluation: the kick that closes this step, then the kick and drift that open the next.
SHARED_STRUCT(VerletStep) {
  accum timestep;
  // Times force over mass, this is half a step's change of velocity.
  accum half_kick;
  accum displacement_limit_squared;
  int group_bits;
  int mass_is_per_atom;
  int closes, opens;
  int checks_displacement;
  // This step's place among the halt flags.
  int slot;
};
