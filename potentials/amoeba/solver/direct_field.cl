// Finds the fields of the permanent multipoles, and stores the couplings of the induced dipoles.
#include "potentials/amoeba/mesh/gather.cl"
#include "potentials/amoeba/solver/coupling.cl"
#include "potentials/amoeba/terms/damping.cl"

DEVICE Coupling coupling_of(const real scale, const Ladder b) {
  const Coupling coupling = {scale * b.at[1], scale * b.at[2]};
  return coupling;
}

// This also starts the solver from dipoles of 0, with the guess as its first direction.
KERNEL direct_field(const AmoebaLaunch launch, GLOBAL const AmoebaProgress* progress, GLOBAL const Neighbor* near,
                    GLOBAL const int* counts, GLOBAL const PairScales* scales, GLOBAL const Site* sites,
                    GLOBAL const Place* places, GLOBAL const SiteKind* kinds, GLOBAL const Status* status,
                    const MeshLayout mesh, GLOBAL const MeshValue* potential, GLOBAL const Neighbor* close,
                    GLOBAL const int* close_counts, GLOBAL Coupling* couplings, GLOBAL Coupling* close_couplings,
                    GLOBAL Twin* fields, GLOBAL Twin* solution, GLOBAL Twin* residual, GLOBAL Twin* direction) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const Walk walk = start_walk(launch, progress->is_halted, launch.near_room, counts);
  const Site own = sites[walk.row];
  Twin field = no_twin();
  real3 in_both = real3_times(-1, slopes_of(gather(walk, places, status, mesh, potential, 0, 1)).gradient);
  FOR_EACH_ENTRY(k, walk) {
    const Neighbor neighbor = near[k];
    const real3 arm = neighbor.arm;
    const Span span = span_of(arm);
    Coupling coupling = {0, 0};
    if (span.r <= launch.polarization.cutoff) {
      const Site other = sites[index_in(neighbor.entry)];
      GLOBAL const PairScales* scale = scales + relation_in(neighbor.entry);
      const Ladder of_mesh = mesh_ladder(span, launch.polarization.alpha);
      real3 whole = field_of(valence_of(other), UP_TO_QUADRUPOLE, arm, valence_with_point(span, other, own));
      if (IS_HIPPO) whole = real3_plus(whole, 1, field_of(core_of(other), UP_TO_DIPOLE, arm, bare_ladder(span)));
      const real3 counted = field_of(other.multipole, UP_TO_QUADRUPOLE, arm, of_mesh);
      field =
          twin_plus(field, 1, 1,
                    make_twin(sum_of(scale->field_d, whole, -1, counted), sum_of(scale->field_p, whole, -1, counted)));
      coupling = coupling_of(1, beside_mesh(scale->mutual, dipole_with_dipole(span, own, other), of_mesh));
    }
    couplings[k] = coupling;
  }
  const Walk close_walk = start_walk(launch, progress->is_halted, launch.near_room, close_counts);
  FOR_EACH_ENTRY(k, close_walk) {
    const Neighbor neighbor = close[k];
    const Ladder b = dipole_with_dipole(span_of(neighbor.arm), own, sites[index_in(neighbor.entry)]);
    close_couplings[k] = coupling_of(scales[relation_in(neighbor.entry)].mutual, b);
  }
  if (leads(walk)) in_both = real3_plus(in_both, self_field(launch.polarization.alpha), own.multipole.dipole);
  field = sum_over_lanes(twin_plus(field, 1, 1, make_twin(in_both, in_both)), scratch);
  if (!leads(walk)) return;
  fields[walk.atom] = field, residual[walk.atom] = field, solution[walk.atom] = no_twin();
  direction[walk.row] = twin_times(launch.guesses ? kinds[places[walk.row].kind].polarizability : 0, field);
}
