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
  // Of kernels that need NVIDIA's votes and shuffles.
  WARP_SIZE = 32,
  SCAN_SPAN = 8,
  // Of a subset's bits.
  MARKS_PER_WORD = 32,
  // Consecutive atoms that wait for the halo together, or not at all.
  BORDER_TILE = 32,
  // The energy, then the virial as xx, yy, zz, xy, xz, yz.
  TALLY_COUNT = 7,
  // The pair and bonded loops' totals keep the energy of charged pairs apart, after the rest of the tally.
  TOTAL_COUNT = TALLY_COUNT + 1,
  // A force, then a tally.
  GHOST_ROW = 3 + TALLY_COUNT,
};

// The atoms that one launch of a force loop takes. Those of the interior have no neighbor on another rank.
enum { INTERIOR_ATOMS, BORDER_ATOMS, ALL_ATOMS };

enum { EXCLUDE_GROUP_PAIR, EXCLUDE_SAME_MOLECULE, EXCLUDE_OTHER_MOLECULE, EXCLUDE_OUTSIDE_GROUP };

// What a kernel can find wrong; see lib/faults.cpp. Of one step's faults the highest is reported, so causes come after
// their effects.
enum {
  FAULT_NONE,
  FAULT_LIST_OUTRUN,
  FAULT_FLOAT_OVERFLOW,
  FAULT_OFF_MESH,
  FAULT_HYDROGEN_MISSING,
  FAULT_FORCE_TOO_LARGE,
  FAULT_INSIDE_WALL,
  FAULT_BELOW_TABLE,
  FAULT_INSIDE_COLLOID,
  FAULT_COLLOIDS_OVERLAP,
  FAULT_SINGULAR_CLUSTER,
  FAULT_BROKEN_BOND,
  FAULT_NOT_A_NUMBER,
  FAULT_KINDS,
  // Of each kind.
  FAULTS_KEPT = 16,
};

enum { WARNING_LONG_BOND, WARNING_UNREACHABLE_LENGTH, WARNINGS_KEPT = 100 };

typedef struct {
  unsigned step;
  int atoms[2];
  float distance;
} KernelFault;

typedef struct {
  unsigned step;
  int kind;
  int ids[2];
  float length;
} KernelWarning;

// What kernels have reported since the host last looked, in the order in which they did.
typedef struct {
  int has_faults, warning_count;
  int fault_counts[FAULT_KINDS];
  KernelFault faults[FAULT_KINDS][FAULTS_KEPT];
  KernelWarning warnings[WARNINGS_KEPT];
} FaultLog;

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
  ATOM_TORQUE = 512,
  ATOM_SPIN = 1024,
  ATOM_ANGULAR_MOMENTUM = 2048,
  ATOM_ORIENTATION = 4096,
  ATOM_DIPOLE = 8192,
  ATOM_RADIUS = 16384,
  ATOM_SEMIAXES = 32768,
};

SHARED_STRUCT(Scale) { accum factor; };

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

// For finding an atom's nearest image. The inverse is 0 along an axis that has none.
SHARED_STRUCT(Periods) {
  MEMBER(Lattice) lattice;
  accum inverse_length[3];
};

// In coordinates without the tilts. It holds its low faces, and not its high ones.
SHARED_STRUCT(Block) { coord low[3], high[3]; };

// Where a table of sums has its numbers.
SHARED_STRUCT(SumLayout) { int columns, row_stride, column_stride, is_fixed_point; };

// Rows of ints, some of which are atoms' IDs. A negative one stands for no atom.
SHARED_STRUCT(RowLayout) { int width, holder, first_id, id_count; };

SHARED_STRUCT(BoxGeometry) {
  coord low[3], high[3];
  // Where images are kept: this rank's part of the box, and a shell around it.
  coord reach_low[3], reach_high[3];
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

// Times a formula's amplitude, the scale is a standard deviation.
SHARED_STRUCT(PairNoise) {
  real scale;
  unsigned seed, step_low, step_high;
};

SHARED_STRUCT(PairLaunch) {
  MEMBER(PairNoise) noise;
  // For 1-2, 1-3 and 1-4 partners.
  real special_weight[3], coulomb_weight[3];
  int atoms, types, rows;
  int adds_to_forces, stores_forces, adds_to_by_products;
  int tallies_per_atom;
  int reports_overflow;
  unsigned step;
};

SHARED_STRUCT(ManyBodyLaunch) {
  int atoms, rows, elements, slot;
  unsigned step;
};

SHARED_STRUCT(BondedLaunch) {
  int terms, atom_types;
  unsigned step;
};

SHARED_STRUCT(ImageChoice) {
  // An image within this distance is sure to be the closest, and to be among the ghosts.
  accum short_length_squared;
  int terms, corners, owned;
};

SHARED_STRUCT(ShakeLaunch) {
  accum timestep;
  // Times force over mass, this is how far the force moves an atom in the next step.
  accum drift_per_acceleration;
  accum tolerance;
  int clusters, owned, most_iterations, mass_is_per_atom;
  unsigned step;
};

// Atoms that are held at fixed distances from the first. Those that are missing are -1. In a triangle, the third
// distance is that between the second and the third atom.
SHARED_STRUCT(Cluster) {
  accum distance[3];
  int atom[4];
  int is_triangle;
};

// The cell of a long-range sum. Lengths are in length units, but for the origin's.
SHARED_STRUCT(Reciprocal) {
  coord origin[3];
  // The inverse of the matrix of edges: xx, yy, zz, xy, xz, yz.
  accum inverse[6];
  // 4 pi over the volume, times the solver's scale.
  accum strength;
  // 1 / (4 g^2), for Gaussians of splitting parameter g.
  accum gaussian_width;
  int atoms, adds_to_forces, pulls_along_z;
};

SHARED_STRUCT(Mesh) {
  // Of analytic differentiation: the factor on the potential's slope, the phase of the self force at the origin and its
  // growth for each mesh step, and the amplitudes of its two harmonics.
  accum steps_per_length[3], phase[3], phase_per_step[3];
  real self_force[6];
  // The fixed-point steps of the mesh's charges.
  real steps_per_charge, charge_per_step;
  int size[3], aliases[3];
  // The points that an atom's stencil may touch.
  int lowest[3], highest[3];
  // The mesh in memory: all of it, or just those points, with the index of the first.
  int stored[3], first_stored[3];
  unsigned step;
};

// What each charge q at height z gets beside the sum over waves. The energy is q (a q + b + c z + d z^2), and the force
// along z is q (e + f z).
SHARED_STRUCT(ChargeCorrection) {
  accum energy[4], force[2];
  int atoms;
};

// See kernels/scatter.h.
SHARED_STRUCT(ScatterFormat) {
  accum unit_per_step;
  real steps_per_unit;
  int atoms;
};

// See kernels/position_watch.h.
SHARED_STRUCT(PositionWatch) {
  accum farthest_squared;
  // The step whose forces will use the positions.
  unsigned step;
};

// Velocity Verlet after a force evaluation: the kick that closes this step, then the kick and drift that open the next.
SHARED_STRUCT(VerletStep) {
  accum timestep;
  // Times force over mass, this is half a step's change of velocity.
  accum half_kick;
  accum displacement_limit_squared;
  // Slower atoms cannot trip the watch, which spares reading their anchors.
  accum watched_speed_squared;
  MEMBER(PositionWatch) watch;
  int group_bits;
  int mass_is_per_atom;
  int closes, opens;
  int checks_displacement, watches;
  // This step's place among the halt flags.
  int slot;
};
