#include "lammps/core/host/host_view.h"

#include <algorithm>
#include <cmath>

#include "atom_vec_ellipsoid.h"
#include "group.h"
#include "lammps/core/host/host_box.h"
#include "neigh_list.h"

namespace mdaccel::lammps {
namespace {

// Returns null for 64-bit IDs. Molecular systems then stay on the host, and nothing reads the IDs.
template <typename Id>
int* as_ints(Id* ids) {
  if constexpr (std::is_same_v<Id, int>) {
    return ids;
  } else {
    return nullptr;
  }
}

Bounds bounds_of_atoms(LAMMPS* lmp) {
  const LAMMPS_NS::Atom& atom = *lmp->atom;
  const int count = atom.nlocal + atom.nghost;
  if (count == 0) return {};
  Bounds bounds{{atom.x[0][0], atom.x[0][1], atom.x[0][2]}, {atom.x[0][0], atom.x[0][1], atom.x[0][2]}};
  for (int i = 0; i < count; ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      const double x = atom.x[i][axis];
      if (!std::isfinite(x)) lmp->error->one(FLERR, "Non-numeric positions - simulation unstable");
      bounds.low[axis] = std::min(bounds.low[axis], x);
      bounds.high[axis] = std::max(bounds.high[axis], x);
    }
  }
  return bounds;
}

HostEllipsoids view_ellipsoids(LAMMPS_NS::Atom& atom) {
  if (atom.ellipsoid_flag == 0) return {};
  auto* bonus = dynamic_cast<LAMMPS_NS::AtomVecEllipsoid&>(*atom.style_match("ellipsoid")).bonus;
  static_assert(sizeof(*bonus) % sizeof(double) == 0);
  if (bonus == nullptr) return {atom.ellipsoid};
  return {atom.ellipsoid, bonus->shape, bonus->quat, sizeof(*bonus) / sizeof(double)};
}

// Gathers every rank's subdomain, in fractions of the box.
std::vector<Bounds> view_subdomains(LAMMPS* lmp) {
  const LAMMPS_NS::Comm& comm = *lmp->comm;
  const std::array<const double*, 3> cuts{comm.xsplit, comm.ysplit, comm.zsplit};
  const bool is_tiled = comm.layout == LAMMPS_NS::Comm::LAYOUT_TILED;
  Bounds own{};
  for (int axis = 0; axis < 3; ++axis) {
    own.low[axis] = is_tiled ? comm.mysplit[axis][0] : cuts[axis][comm.myloc[axis]];
    own.high[axis] = is_tiled ? comm.mysplit[axis][1] : cuts[axis][comm.myloc[axis] + 1];
  }
  std::vector<Bounds> all(comm.nprocs);
  MPI_Allgather(&own, sizeof(own), MPI_BYTE, all.data(), sizeof(own), MPI_BYTE, lmp->world);
  // A rank outside a ReducedGrid and the ranks within it do not see each other.
  const int cells = comm.procgrid[0] * comm.procgrid[1] * comm.procgrid[2];
  all.resize(cells);
  return comm.me < cells ? all : std::vector{own};
}

// Returns the depth of ghosts that bonded terms may rely on, whatever the lists' cutoff. Without a pair style, LAMMPS
// estimates one from the bonds' lengths.
double reach_of_topology(LAMMPS* lmp) {
  if (lmp->atom->molecular == LAMMPS_NS::Atom::ATOMIC) return 0;
  LAMMPS_NS::Comm& comm = *lmp->comm;
  return lmp->force->pair == nullptr && comm.cutghostuser == 0 ? comm.get_comm_cutoff() : comm.cutghostuser;
}

// Returns a cutoff that makes few bins, and few periodic ghosts even in a thin box.
double small_part_of_box(const Domain& domain) {
  double longest = 0;
  double shortest = domain.length(0);
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    longest = std::max(longest, domain.length(axis));
    shortest = std::min(shortest, domain.length(axis));
  }
  return std::min(longest / 16, shortest);
}

std::vector<ExclusionRule> exclusion_rules(LAMMPS* lmp) {
  const LAMMPS_NS::Neighbor& neighbor = *lmp->neighbor;
  std::vector<ExclusionRule> rules;
  rules.reserve(neighbor.nex_group + neighbor.nex_mol + 1);
  for (int k = 0; k < neighbor.nex_group; ++k) {
    rules.push_back({EXCLUDE_GROUP_PAIR, neighbor.ex1_bit[k], neighbor.ex2_bit[k]});
  }
  for (int k = 0; k < neighbor.nex_mol; ++k) {
    const int kind = neighbor.ex_mol_intra[k] != 0 ? EXCLUDE_SAME_MOLECULE : EXCLUDE_OTHER_MOLECULE;
    rules.push_back({kind, neighbor.ex_mol_bit[k], neighbor.ex_mol_bit[k]});
  }
  if (neighbor.includegroup != 0) {
    const int bit = lmp->group->bitmask[neighbor.includegroup];
    rules.push_back({EXCLUDE_OUTSIDE_GROUP, bit, bit});
  }
  return rules;
}

}  // namespace

HostAtoms view_atoms(LAMMPS* lmp, GhostSource ghosts) {
  const LAMMPS_NS::Atom& atom = *lmp->atom;
  HostAtoms view;
  view.owned = atom.nlocal;
  view.remote = ghosts == GhostSource::from_host ? atom.nghost : 0;
  view.type_count = atom.ntypes;
  view.positions = flat(atom.x);
  view.velocities = ghosts == GhostSource::from_host ? nullptr : flat(atom.v);
  view.forces = flat(atom.f);
  view.types = atom.type;
  view.groups = atom.mask;
  view.mass_is_per_atom = atom.rmass != nullptr;
  view.masses = view.mass_is_per_atom || atom.mass == nullptr ? atom.rmass : atom.mass + 1;
  view.charges = atom.q;
  view.coulomb_constant = lmp->force->qqrd2e;
  view.image_flags = atom.image;
  view.image_words = sizeof(LAMMPS_NS::imageint) > sizeof(int) ? 2 : 1;
  view.molecules = as_ints(atom.molecule);
  view.ids = as_ints(atom.tag);
  view.torques = flat(atom.torque);
  view.omega = flat(atom.omega);
  view.angular_momenta = flat(atom.angmom);
  view.radii = atom.radius;
  view.dipoles = flat(atom.mu);
  view.ellipsoids = view_ellipsoids(*lmp->atom);
  if (atom.molecular == LAMMPS_NS::Atom::MOLECULAR) {
    view.special_counts = flat(atom.nspecial);
    view.special_ids = as_ints(flat(atom.special));
    view.special_stride = atom.maxspecial;
  }
  return view;
}

Domain view_domain(LAMMPS* lmp, std::vector<Bounds> subdomains) {
  const LAMMPS_NS::Domain& host = *lmp->domain;
  Domain domain;
  domain.box = view_box(lmp);
  if (host.deform_vremap != 0) {
    domain.flowing_groups = host.deform_groupbit;
    domain.edge_rates = view_edge_rates(lmp);
  }
  domain.dimensions = host.dimension;
  const double bond_reach = reach_of_topology(lmp);
  domain.is_triclinic = host.triclinic != 0;
  // With every cutoff 0 there are no pairs, and any length of the system's scale serves.
  domain.cutoff = lmp->neighbor->cutneighmax;
  if (domain.cutoff == 0) domain.cutoff = bond_reach > 0 ? bond_reach : small_part_of_box(domain);
  domain.subdomains = std::move(subdomains);
  if (domain.subdomains.size() > 1) domain.rank = lmp->comm->me;
  domain.halo_cutoff = std::max(domain.cutoff, bond_reach);
  return domain;
}

Domain view_domain(LAMMPS* lmp, GhostSource ghosts, const Communicator& ranks) {
  const bool is_split = ghosts == GhostSource::on_device && ranks.drivers() > 1;
  Domain domain = view_domain(lmp, is_split ? view_subdomains(lmp) : std::vector<Bounds>());
  if (ghosts == GhostSource::from_host) domain.host_bounds = bounds_of_atoms(lmp);
  return domain;
}

ListRules view_list_rules(LAMMPS* lmp, const PairSlot& slot, const std::function<double(int, int)>& cutoff_of,
                          bool weighs_special_bonds, bool has_charges) {
  const LAMMPS_NS::Neighbor& neighbor = *lmp->neighbor;
  const int types = lmp->atom->ntypes;
  const auto fixes = fixes_of(*lmp->modify);
  const bool is_counted = std::any_of(fixes.begin(), fixes.end(), [](const Fix* fix) {
    const auto* counter = dynamic_cast<const NeighborCounter*>(fix);
    return counter != nullptr && counter->counts_neighbors();
  });
  ListRules rules;
  for (int i = 0; i < types; ++i) {
    for (int j = 0; j < types; ++j) {
      const bool excluded = neighbor.nex_type > 0 && neighbor.ex_type[i + 1][j + 1] != 0;
      const double cutoff = slot.assigned[i * types + j] ? cutoff_of(i, j) : 0;
      const auto with_skin = [&](double reach) {
        return excluded || cutoff == 0 ? 0
                                       : std::min(reach + neighbor.skin, std::sqrt(neighbor.cutneighsq[i + 1][j + 1]));
      };
      rules.cutoffs.push_back(with_skin(cutoff));
      if (is_counted)
        rules.counted_cutoffs.push_back(with_skin(std::max(cutoff, std::sqrt(slot.pair->cutsq[i + 1][j + 1]))));
    }
  }
  rules.exclusions = exclusion_rules(lmp);
  for (int k = 0; k < 3; ++k) {
    // LAMMPS's flag is 0 for partners that lists leave out, 1 for those they hold as plain pairs, and 2 otherwise.
    const int flag = neighbor.special_flag[k + 1];
    const bool is_weighted = flag != 1 && weighs_special_bonds;
    const double weight = is_weighted ? slot.special_lj[k + 1] : 1;
    // Even at weight 0, a Coulomb term may have to take out what the long-range sum puts in.
    rules.special[k] = {flag != 0 && (weight != 0 || has_charges), weight,
                        is_weighted && has_charges ? slot.special_coul[k + 1] : 1};
  }
  return rules;
}

HostList view_list(LAMMPS* lmp, const Pair& pair) {
  static_assert(SBBITS == SPECIAL_SHIFT, "LAMMPS's list entries go to the device as they are");
  const LAMMPS_NS::NeighList& list = *pair.list;
  std::vector<bool> listed(lmp->atom->nlocal);
  for (int k = 0; k < list.inum; ++k) listed[list.ilist[k]] = true;
  HostList packed{{0}, {}};
  for (int i = 0; i < lmp->atom->nlocal; ++i) {
    if (listed[i])
      packed.entries.insert(packed.entries.end(), list.firstneigh[i], list.firstneigh[i] + list.numneigh[i]);
    packed.starts.push_back(static_cast<std::int64_t>(packed.entries.size()));
  }
  return packed;
}

}  // namespace mdaccel::lammps
