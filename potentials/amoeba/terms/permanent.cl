// The energy of the permanent multipoles among themselves, as an Ewald sum; see Sagui, Pedersen and Darden, J. Chem.
// Phys. 120, 73 (2004). Without a mesh, ORDER and alpha are 0.
#include "potentials/amoeba/mesh/gather.cl"
#include "potentials/amoeba/terms/damping.cl"

// Returns the energy that the mesh gives a multipole with itself.
DEVICE accum self_energy(const Multipole m, const accum alpha) {
  const accum t = 2 * alpha * alpha, charge = m.charge;
  const accum moments = real3_dot(m.dipole, m.dipole) / 3 + 2 * t * double_dot(m.quadrupole, m.quadrupole) / 5;
  return ACCUM(0.56418958354775628695) * alpha * (charge * charge + t * moments);
}

// Adds what HIPPO's overlapping sites lose of their Coulomb energy. Cores and valences are far larger charges than
// their sums, so taking their whole interactions apart would cancel.
DEVICE void add_penetration(Push* push, Slopes* slopes, const Site own, const Site other, const real3 arm,
                            const Span span, const real scale) {
  const Ladder none = no_ladder();
  Ladder b = beside_mesh(scale, penetrated_by_density(none, span, own.damping[1], other.damping[1]), none);
  add_push(push, valence_of(own), UP_TO_QUADRUPOLE, valence_of(other), UP_TO_QUADRUPOLE, arm, b);
  add_slopes(slopes, valence_of(other), UP_TO_QUADRUPOLE, arm, b);
  b = beside_mesh(scale, penetrated_by_point(none, span, own.damping[1]), none);
  add_push(push, valence_of(own), UP_TO_QUADRUPOLE, core_of(other), UP_TO_DIPOLE, arm, b);
  add_slopes(slopes, core_of(other), UP_TO_DIPOLE, arm, b);
  b = beside_mesh(scale, penetrated_by_point(none, span, other.damping[1]), none);
  add_push(push, core_of(own), UP_TO_DIPOLE, valence_of(other), UP_TO_QUADRUPOLE, arm, b);
}

KERNEL multipole_forces(const AmoebaLaunch launch, GLOBAL const AmoebaProgress* progress, GLOBAL const Neighbor* near,
                        GLOBAL const int* counts, GLOBAL const PairScales* scales, GLOBAL const Site* sites,
                        GLOBAL const Place* places, GLOBAL const Status* status, const MeshLayout mesh,
                        GLOBAL const MeshValue* potential, GLOBAL Ledger* ledgers) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const Walk walk = start_walk(launch, progress->is_halted, launch.near_room, counts);
  const Site own = sites[walk.row];
  Account account = open_account();
  Slopes slopes = no_slopes();
  FOR_EACH_ENTRY(k, walk) {
    const Neighbor neighbor = near[k];
    const real3 arm = neighbor.arm;
    const Span span = span_of(arm);
    if (span.r > launch.multipole.cutoff) continue;
    const Site other = sites[index_in(neighbor.entry)];
    const real scale = scales[relation_in(neighbor.entry)].multipole;
    const Ladder b = beside_mesh(scale, bare_ladder(span), mesh_ladder(span, launch.multipole.alpha));
    Push push = no_push();
    add_push(&push, own.multipole, UP_TO_QUADRUPOLE, other.multipole, UP_TO_QUADRUPOLE, arm, b);
    add_slopes(&slopes, other.multipole, UP_TO_QUADRUPOLE, arm, b);
    if (IS_HIPPO && scale != 0) add_penetration(&push, &slopes, own, other, arm, span, scale);
    book_pair(&account, arm, push);
  }
  account.torque = torque_on(own.multipole, slopes);

  const Derivatives phi = gather(walk, places, status, mesh, potential, 1, 0);
  account.energy += energy_in(phi, own.multipole) / 2;
  book_mesh_force(&account, phi, own.multipole, UP_TO_QUADRUPOLE);
  account.torque = real3_plus(account.torque, 1, torque_on(own.multipole, slopes_of(phi)));
  if (leads(walk)) account.energy -= self_energy(own.multipole, launch.multipole.alpha);
  close_account(account, launch.electric, TERM_MULTIPOLE, walk, ledgers, scratch);
}
