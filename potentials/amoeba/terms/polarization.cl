// The energy and the forces of the induced dipoles; see Ren and Ponder, J. Phys. Chem. B 107, 5933 (2003). The
// permanent fields E_d and E_p differ in their factors for nearby atoms, and induce the dipoles u_d and u_p. With the
// dipoles' coupling T,
//
//   E = -(1/2) u_d . E_p,   F = (1/2) (u_d . grad E_p + u_p . grad E_d + u_d . (grad T) u_p).
#include "potentials/amoeba/mesh/gather.cl"
#include "potentials/amoeba/terms/damping.cl"

// Takes the energy, and the forces between induced dipoles and permanent multipoles.
KERNEL polarization_forces(const AmoebaLaunch launch, GLOBAL const AmoebaProgress* progress,
                           GLOBAL const Neighbor* near, GLOBAL const int* counts, GLOBAL const PairScales* scales,
                           GLOBAL const Site* sites, GLOBAL const Place* places, GLOBAL const Status* status,
                           const MeshLayout mesh, GLOBAL const MeshValue* permanent_potential,
                           GLOBAL const MeshValue* induced_potential, GLOBAL const Twin* fields,
                           GLOBAL const Twin* dipoles, GLOBAL Ledger* ledgers) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const Walk walk = start_walk(launch, progress->is_halted, launch.near_room, counts);
  const Site own = sites[walk.row];
  const Twin induced = dipoles[walk.row];
  Account account = open_account();
  Slopes slopes = no_slopes();
  FOR_EACH_ENTRY(k, walk) {
    const Neighbor neighbor = near[k];
    const real3 arm = neighbor.arm;
    const Span span = span_of(arm);
    if (span.r > launch.polarization.cutoff) continue;
    const Site other = sites[index_in(neighbor.entry)];
    const Twin others = dipoles[index_in(neighbor.entry)];
    const real scale_d = scales[relation_in(neighbor.entry)].field_d,
               scale_p = scales[relation_in(neighbor.entry)].field_p;
    const Ladder of_mesh = mesh_ladder(span, launch.polarization.alpha);
    const Ladder of_own = valence_with_point(span, own, other);
    const Ladder of_other = IS_HIPPO ? valence_with_point(span, other, own) : of_own;
    Push push = no_push();
    // For most pairs the two factors agree, and one pass takes both sets of dipoles.
    const int passes = scale_d == scale_p ? 1 : 2;
    _Pragma("unroll 1") for (int pass = 0; pass < passes; ++pass) {
      const real scale = pass == 0 ? scale_p : scale_d;
      const real of_d = pass == 0 ? REAL(0.5) : 0, of_p = pass == passes - 1 ? REAL(0.5) : 0;
      const Multipole here = lone_dipole(sum_of(of_d, induced.d, of_p, induced.p));
      const Multipole there = lone_dipole(sum_of(of_d, others.d, of_p, others.p));
      add_push(&push, here, UP_TO_DIPOLE, valence_of(other), UP_TO_QUADRUPOLE, arm,
               beside_mesh(scale, of_other, of_mesh));
      Ladder b = beside_mesh(scale, of_own, of_mesh);
      add_push(&push, valence_of(own), UP_TO_QUADRUPOLE, there, UP_TO_DIPOLE, arm, b);
      add_slopes(&slopes, there, UP_TO_DIPOLE, arm, b);
      if (!IS_HIPPO) continue;
      b = beside_mesh(scale, bare_ladder(span), of_mesh);
      add_push(&push, here, UP_TO_DIPOLE, core_of(other), UP_TO_DIPOLE, arm, b);
      add_push(&push, core_of(own), UP_TO_DIPOLE, there, UP_TO_DIPOLE, arm, b);
    }
    book_pair(&account, arm, push);
  }
  if (leads(walk))
    slopes.gradient = real3_plus(slopes.gradient, -self_field(launch.polarization.alpha), mean_of(induced));
  account.torque = torque_on(own.multipole, slopes);

  const Derivatives of_induced = gather(walk, places, status, mesh, induced_potential, REAL(0.5), REAL(0.5));
  book_mesh_force(&account, of_induced, own.multipole, UP_TO_QUADRUPOLE);
  account.torque = real3_plus(account.torque, 1, torque_on(own.multipole, slopes_of(of_induced)));
  const Derivatives of_permanent = gather(walk, places, status, mesh, permanent_potential, 0, launch.permanent_share);
  book_mesh_force(&account, of_permanent, lone_dipole(mean_of(induced)), UP_TO_DIPOLE);
  account.energy = leads(walk) ? -real3_dot(induced.d, fields[walk.atom].p) / 2 : 0;
  close_account(account, launch.electric, TERM_POLARIZATION, walk, ledgers, scratch);
}

// Takes the forces among induced dipoles: those of `sources`, whose mesh is `potential`, on `receivers`. For converged
// dipoles these are the same. With `swaps_shear`, the mesh's xz and yz virials trade places, as they do in LAMMPS's
// OPT.
KERNEL mutual_forces(const AmoebaLaunch launch, GLOBAL const AmoebaProgress* progress, GLOBAL const Neighbor* near,
                     GLOBAL const int* counts, GLOBAL const PairScales* scales, GLOBAL const Site* sites,
                     GLOBAL const Place* places, GLOBAL const Status* status, const MeshLayout mesh,
                     GLOBAL const MeshValue* potential, GLOBAL const Twin* sources, GLOBAL const Twin* receivers,
                     const int swaps_shear, GLOBAL Ledger* ledgers) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const Walk walk = start_walk(launch, progress->is_halted, launch.near_room, counts);
  const Multipole own_d = lone_dipole(receivers[walk.row].d), own_p = lone_dipole(receivers[walk.row].p);
  Account account = open_account();
  book_mesh_force(&account, gather(walk, places, status, mesh, potential, 0, 1), own_d, UP_TO_DIPOLE);
  book_mesh_force(&account, gather(walk, places, status, mesh, potential, 1, 0), own_p, UP_TO_DIPOLE);
  const real xz = account.virial.xz, yz = account.virial.yz;
  if (swaps_shear) account.virial.xz = yz, account.virial.yz = xz;

  const Site own = sites[walk.row];
  FOR_EACH_ENTRY(k, walk) {
    const Neighbor neighbor = near[k];
    const Span span = span_of(neighbor.arm);
    if (span.r > launch.polarization.cutoff) continue;
    const Twin others = sources[index_in(neighbor.entry)];
    const Ladder b = beside_mesh(scales[relation_in(neighbor.entry)].mutual,
                                 dipole_with_dipole(span, own, sites[index_in(neighbor.entry)]),
                                 mesh_ladder(span, launch.polarization.alpha));
    Push push = no_push();
    add_push(&push, own_d, UP_TO_DIPOLE, lone_dipole(others.p), UP_TO_DIPOLE, neighbor.arm, b);
    add_push(&push, own_p, UP_TO_DIPOLE, lone_dipole(others.d), UP_TO_DIPOLE, neighbor.arm, b);
    book_pair(&account, neighbor.arm, push);
  }
  account.energy = 0;
  close_account(account, launch.electric / 2, TERM_POLARIZATION, walk, ledgers, scratch);
}
