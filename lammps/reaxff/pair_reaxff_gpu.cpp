#include "lammps/reaxff/pair_reaxff_gpu.h"

#include <algorithm>

#include "lammps/core/host/charge_source.h"
#include "lammps/reaxff/force_field.h"
#include "lammps/reaxff/host_bonds.h"
#include "lammps/reaxff/styles.h"
#include "memory.h"
#include "neigh_list.h"
#include "neigh_request.h"

namespace mdaccel::lammps {
namespace {

// Fix reaxff/species gets the bonds from this order on.
constexpr double least_order_for_species = 0.1;

bool has_obstacle(Fix* fix) {
  auto* source = dynamic_cast<ChargeSource*>(fix);
  return source == nullptr || !source->obstacle().empty();
}

// Returns, for each fix and compute that reads the bonds, whether it knows how to ask for them.
std::vector<bool> find_readers(LAMMPS* lmp) {
  std::vector<bool> asks;
  const auto add = [&](const auto& styles) {
    for (auto* style : styles) asks.push_back(dynamic_cast<BondReader*>(style) != nullptr);
  };
  add(lmp->modify->get_fix_by_style("^reax.*/bonds"));
  add(lmp->modify->get_fix_by_style("^reax.*/species"));
  add(lmp->modify->get_compute_by_style("^reaxff/atom"));
  return asks;
}

}  // namespace

std::string ReaxPair::find_obstacle() {
  if (sizeof(LAMMPS_NS::tagint) > sizeof(int)) return "64-bit atom IDs";
  const std::vector<bool> readers = find_readers(lmp);
  has_readers_ = !readers.empty();
  if (std::count(readers.begin(), readers.end(), false) > 0) return "a reader of its bonds without /gpu";
  const std::vector<Fix*> acks2 = modify->get_fix_by_style("^acks2/reax");
  if (std::any_of(acks2.begin(), acks2.end(), has_obstacle)) return "fix acks2/reaxff on the host";
  return drops_bonded_partners(lmp, map) ? "special_bonds of 0 for its own atoms" : "";
}

void ReaxPair::init_style() {
  reason_ = find_obstacle();
  // On the host, these fixes take the pair style's list.
  std::vector<Fix*> borrowers = modify->get_fix_by_style("^qeq/re");
  for (Fix* fix : modify->get_fix_by_style("^qtpie/")) borrowers.push_back(fix);
  // LAMMPS cannot build a list with ghosts on demand.
  lends_list_ = std::any_of(borrowers.begin(), borrowers.end(), has_obstacle) ||
                LAMMPS_NS::FixGPU::require_session(lmp)->python_pair_lists.are_wanted();
  step_of_setup_.reset();
  ScatteringPair::init_style();
  // This list is never built. It has the host bin its atoms, which gives the order of the bonds.
  if (is_on_device() && has_readers_ && !lends_list_ && session().options().builds_lists)
    neighbor->add_request(this, LAMMPS_NS::NeighConst::REQ_OCCASIONAL);
}

void ReaxPair::setup() {
  if (!is_on_device()) PairReaxFF::setup();
}

Potential ReaxPair::potential(const PairSlot& /*slot*/) {
  Reax reax = view_force_field(lmp, *api, {map + 1, map + 1 + atom->ntypes}, session().precision());
  reax.list_cutoff = cutmax;
  reax.skin = neighbor->skin;
  reax.may_outrun_skin = may_put_off_rebuilds(*neighbor);
  return std::make_shared<ReaxPotential>(std::move(reax));
}

PairForce& ReaxPair::place_term(System& system, std::size_t index, int /*part*/, const PairPotential& /*formula*/) {
  term_index_ = index;
  return system.place_term<ReaxForce>(index);
}

void ReaxPair::after_compute(PairForce& term) {
  ScatteringPair::after_compute(term);
  auto* reax = dynamic_cast<ReaxForce*>(&term);
  if (reax == nullptr) return;
  if (fixspecies_flag != 0 && has_readers_ && update->setupflag != 0) {
    bonds_of_setup_ = reax->bonds_from(least_read_order());
    step_of_setup_ = update->ntimestep;
  }
  if (eflag_global == 0) return;
  const ReaxEnergies e = reax->energies();
  const std::array terms{e.bond,      e.coordination,  e.lone_pair, 0.0,           e.angle,         e.penalty,
                         e.coalition, e.hydrogen_bond, e.torsion,   e.conjugation, e.van_der_waals, e.coulomb,
                         0.0,         e.polarization};
  std::copy(terms.begin(), terms.end(), pvector);
}

double ReaxPair::least_read_order() const { return std::min(api->control->bg_cut, least_order_for_species); }

std::vector<ReaxAtomBonds> ReaxPair::latest_bonds() {
  System& system = session().system();
  auto* term = term_index_ < system.term_count() ? dynamic_cast<ReaxForce*>(&system.term(term_index_)) : nullptr;
  // A pooled rank may have neither a term nor atoms.
  if (term == nullptr) return std::vector<ReaxAtomBonds>(atom->nlocal);
  system.program().flush();
  const bool follows_setup = step_of_setup_ && update->ntimestep <= *step_of_setup_ + 1 &&
                             bonds_of_setup_.size() == static_cast<std::size_t>(atom->nlocal);
  if (!term->has_network() && follows_setup && !session().context().ranks().is_pooled()) return bonds_of_setup_;
  return term->bonds_from(least_read_order());
}

// The CPU style does this after each compute, and the fix keeps no copy.
void ReaxPair::show_bonds_to_species() {
  const int rows = std::max(atom->nlocal, 1);
  if (rows > nmax) {
    nmax = rows;
    memory->grow(tmpid, nmax, MAXSPECBOND, "pair:tmpid");
    memory->grow(tmpbo, nmax, MAXSPECBOND, "pair:tmpbo");
  }
  std::fill_n(tmpid[0], static_cast<std::size_t>(nmax) * MAXSPECBOND, 0);
  std::fill_n(tmpbo[0], static_cast<std::size_t>(nmax) * MAXSPECBOND, 0);
  api->system->n = atom->nlocal;
  FindBond();
}

void ReaxPair::with_bonds_on_host(const std::function<void()>& read) {
  if (!is_on_device()) return read();
  std::optional<HostBonds> bonds;
  guarded(lmp, [&] { bonds.emplace(lmp, latest_bonds()); });
  std::vector<int> own_atoms;
  for (int i = 0; i < atom->nlocal; ++i) {
    if (map[atom->type[i]] >= 0) own_atoms.push_back(i);
  }
  LAMMPS_NS::NeighList centers(lmp);
  centers.copy = 1;
  centers.inum = static_cast<int>(own_atoms.size());
  centers.ilist = own_atoms.data();
  const Temporarily shown_centers(list, &centers);
  const Temporarily shown_bonds(api->lists, &bonds->list());
  const Temporarily shown_totals(api->workspace, &bonds->workspace());
  if (fixspecies_flag != 0) show_bonds_to_species();
  read();
}

void add_reaxff_pair(LAMMPS* lmp) { add_pair<ReaxPair>(lmp, "reaxff"); }

}  // namespace mdaccel::lammps
