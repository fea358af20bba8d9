#include "lammps/amoeba/pair_amoeba_gpu.h"

#include <algorithm>
#include <deque>
#include <string_view>

#include "lammps/core/bind/registry.h"
#include "lammps/core/pairs/scattering_pair.h"
#include "neigh_list.h"
#include "potentials/amoeba/amoeba_force.h"

namespace mdaccel::lammps {
namespace {

// The device's tables have a row for every number up to the highest ID.
constexpr bigint most_ids_per_atom = 16;
constexpr bigint ids_that_always_fit = 1 << 20;

/// Binds pair_style hippo.
struct PairHippoGpu : PairAmoebaGpu {
  explicit PairHippoGpu(LAMMPS* handle) : PairAmoebaGpu(handle) {
    amoeba = false;
    mystyle = "hippo";
  }
};

}  // namespace

std::string PairAmoebaGpu::obstacle_in_run() const {
  if (force->kspace != nullptr) return "a k-space style";
  if (atom->tag_enable == 0 || atom->nspecial15_flag == 0) return "an atom style without 1-5 partners";
  bigint highest = atom->nlocal > 0 ? *std::max_element(atom->tag, atom->tag + atom->nlocal) : 0;
  MPI_Allreduce(MPI_IN_PLACE, &highest, 1, MPI_LMP_BIGINT, MPI_MAX, world);
  if (highest > std::min<bigint>(most_ids_per_atom * atom->natoms + ids_that_always_fit, MAXSMALLINT / SITE_LINKS))
    return "atom IDs that lie far apart";
  if (use_ewald + use_dewald == 0) return "";
  const std::string missing = LAMMPS_NS::FixGPU::require_session(lmp)->context().device().fft_unsupported_reason();
  return missing.empty() ? "" : "a Fourier transform without its library (" + missing + ")";
}

void PairAmoebaGpu::init_style() {
  reason_ = obstacle_in_run();
  if (reason_.empty()) reason_ = obstacle_in_parameters();
  model_.reset();
  has_dipoles_ = false;
  OnDevice::init_style();
}

// With every term off and an empty list, a compute does nothing else.
void PairAmoebaGpu::assign_sites() {
  LAMMPS_NS::NeighList no_pairs(lmp);
  no_pairs.copy = 1;
  const Temporarily shown_list(list, &no_pairs);
  const Temporarily is_fresh(neighbor->ago, 0);
  std::deque<Temporarily<int>> terms_are_off;
  for (int* flag : {&hal_flag, &repulse_flag, &qxfer_flag, &disp_rspace_flag, &disp_kspace_flag, &mpole_rspace_flag,
                    &mpole_kspace_flag, &polar_rspace_flag, &polar_kspace_flag})
    terms_are_off.emplace_back(*flag, 0);
  PairAmoeba::compute(0, 0);  // NOLINT(bugprone-parent-virtual-call): the device must not compute
}

void PairAmoebaGpu::renew_model() {
  if (model_) return;
  if (first_flag_compute != 0) assign_sites();
  auto model = std::make_shared<Amoeba>(*static_cast<const AmoebaPotential&>(*potential({})).model());
  read_sites(*model);
  read_kinds(*model);
  read_scales(*model);
  read_terms(*model);
  model_ = std::move(model);
  parameters_changed = true;
  session().styles_changed();
  if (model_->shares_alpha() && !std::exchange(has_noted_alpha_, true)) {
    session().report().print(
        "note: with equal ewald-alpha and pewald-alpha, LAMMPS's polarization forces are not the slope of its energy, "
        "and the device follows it; give pewald-alpha a slightly different value in the key file");
  }
}

void PairAmoebaGpu::setup() {
  if (is_on_device()) renew_model();
}

void PairAmoebaGpu::compute(int eflag, int vflag) {
  if (!is_on_device()) return OnDevice::compute(eflag, vflag);
  ev_setup(eflag, vflag, /*alloc=*/0);
  if (eflag_atom != 0 || vflag_atom != 0)
    error->all(FLERR, "Cannot (yet) compute per-atom energy/virial with pair_style {}", mystyle);
  renew_model();
  if (comm->nprocs > 1)
    guarded(lmp, [&] { session().compute(shared_precision_, tallies_for(eflag + vflag != 0, false)); });
  OnDevice::compute(eflag, vflag);
  has_dipoles_ = model_->induction.is_watched;
}

// The CPU style would print a table of its timers, which have not run.
void PairAmoebaGpu::finish() {
  if (!is_on_device()) return OnDevice::finish();
  finish_run();
  restore_suffixes(lmp);
}

// The CPU style renews this pointer in each compute.
void* PairAmoebaGpu::extract(const char* name, int& dimensions) {
  if (first_flag == 0) amtype = atom->ivector[index_amtype];
  return PairAmoeba::extract(name, dimensions);
}

void* PairAmoebaGpu::extract_peratom(const char* name, int& columns) {
  if (has_dipoles_ && atom->nlocal > 0) {
    if (atom->nmax > nmax) grow_local();
    guarded(lmp, [&] {
      session().system().program().flush();
      const std::vector<double> dipoles =
          dynamic_cast<AmoebaForce&>(session().system().term(term_index_)).dipoles_by_id();
      for (int i = 0; i < atom->nlocal; ++i) {
        const double* own = &dipoles.at(std::size_t{8} * atom->tag[i]);
        std::copy_n(own, 3, uind[i]);
        std::copy_n(own + 4, 3, uinp[i]);
      }
    });
  }
  return PairAmoeba::extract_peratom(name, columns);
}

// Another style may have the atoms loaded before the sites are known. Until then the model has no terms.
Potential PairAmoebaGpu::potential(const PairSlot& /*slot*/) {
  if (model_) return std::make_shared<AmoebaPotential>(model_);
  auto bare = std::make_shared<Amoeba>();
  bare->is_hippo = !amoeba;
  bare->type_count = atom->ntypes;
  bare->list_cutoff = PairAmoeba::init_one(1, 1);  // NOLINT(bugprone-parent-virtual-call): only asks for the cutoff
  bare->skin = neighbor->skin;
  bare->may_outrun_skin = may_put_off_rebuilds(*neighbor);
  return std::make_shared<AmoebaPotential>(std::move(bare));
}

PairForce& PairAmoebaGpu::place_term(System& system, std::size_t index, int /*part*/,
                                     const PairPotential& /*formula*/) {
  term_index_ = index;
  auto& term = system.place_term<AmoebaForce>(index);
  term.on_failure = [this] {
    if (comm->me == 0) error->warning(FLERR, "AMOEBA induced dipoles did not converge");
  };
  return term;
}

// The force field has its own factors, and needs only to know which partners LAMMPS's list would have marked.
void PairAmoebaGpu::revise_list_rules(ListRules& rules, const PairSlot& /*slot*/) {
  for (int k = 0; k < 3; ++k)
    rules.special.at(k) = {neighbor->special_flag[k + 1] != 0, neighbor->special_flag[k + 1] == 1 ? 1.0 : 0.5};
}

void PairAmoebaGpu::after_compute(PairForce& term) {
  if (eflag_global == 0) return;
  const auto energies = dynamic_cast<AmoebaForce&>(term).energies();
  std::copy(energies.begin(), energies.end(), pvector);
}

void add_polarizable_pairs(LAMMPS* lmp) {
  add_pair<PairAmoebaGpu>(lmp, "amoeba");
  add_pair<PairHippoGpu>(lmp, "hippo");
}

}  // namespace mdaccel::lammps
