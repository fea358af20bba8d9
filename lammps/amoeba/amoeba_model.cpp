// The part of PairAmoebaGpu that puts the CPU style's settings and atoms into the library's terms.
#include <cmath>
#include <numeric>

#include "fix_store_atom.h"
#include "lammps/amoeba/pair_amoeba_gpu.h"
#include "lammps/core/host/ranks/mpi_ranks.h"

namespace mdaccel::lammps {
namespace {

// The CPU style keeps these numbers in its source files.
enum CpuMethod { cpu_mutual, cpu_opt, cpu_tcg, cpu_direct };
enum CpuPredictor { cpu_gear, cpu_aspc, cpu_lsqr };
// It skips the mesh for a smaller alpha, and takes this exponent of charge transfer for one of 0.
constexpr double least_alpha = 1e-6;
constexpr double exponent_for_none = 100;

int id_in(double bits) { return static_cast<int>(LAMMPS_NS::ubuf(std::abs(bits)).i); }

std::optional<EwaldTerm> ewald_term(int has_pairs, int has_mesh, double cutoff, double alpha, int order) {
  if (has_pairs == 0 && has_mesh == 0) return std::nullopt;
  return EwaldTerm{has_pairs != 0 ? std::optional(cutoff) : std::nullopt, alpha,
                   has_mesh != 0 && alpha >= least_alpha ? order : 0};
}

}  // namespace

void PairAmoebaGpu::read_sites(Amoeba& model) const {
  std::vector<AmoebaSite> sites;
  std::vector<std::array<int, 2>> partners;
  for (int i = 0; i < atom->nlocal; ++i) {
    const int id = static_cast<int>(atom->tag[i]);
    const double* axes = atom->darray[index_xyzaxis][i];
    const int parent = amoeba ? id_in(atom->dvector[index_redID][i]) : 0;
    // The CPU style marks a multipole that it has mirrored with the sign of its y axis.
    const double y = std::signbit(axes[1]) ? -1 : 1;
    const double* m = fixpole->astore[i];
    sites.push_back({id,
                     atom->ivector[index_amtype][i],
                     atom->ivector[index_amgroup][i],
                     atom->ivector[index_polaxe][i],
                     {id_in(axes[2]), id_in(axes[0]), id_in(axes[1]), parent},
                     {m[0], m[1], y * m[2], m[3], m[4], m[8], m[12], y * m[5], m[6], y * m[9]}});
    for (int k = 0; k < atom->nspecial15[i]; ++k) partners.push_back({id, static_cast<int>(atom->special15[i][k])});
  }
  MpiRanks ranks(lmp);
  model.sites = comm->nprocs > 1 ? ranks.joined(sites) : sites;
  model.fifth_partners = comm->nprocs > 1 ? ranks.joined(partners) : partners;
}

// The CPU style leaves the parameters of types that no line defines uninitialised.
void PairAmoebaGpu::read_kinds(Amoeba& model) const {
  const std::vector<int> is_used = types_in_use();
  std::vector<int> classes;
  model.kinds.assign(is_used.size(), {});
  for (int type = 1; type <= n_amtype; ++type) {
    if (is_used[type] == 0) continue;
    Amoeba::Kind& kind = model.kinds[type];
    const int own = amtype2class[type];
    kind.polarizability = polarity[type];
    kind.damping[0] = amoeba ? pdamp[type] : pcore[own];
    kind.damping[1] = amoeba ? thole[type] : palpha[own];
    if (amoeba) {
      kind.reduction = kred[own];
      kind.vdw_class = static_cast<int>(std::find(classes.begin(), classes.end(), own) - classes.begin());
      if (kind.vdw_class == static_cast<int>(classes.size())) classes.push_back(own);
      continue;
    }
    kind.repulsion_size = sizpr[type];
    kind.repulsion_exponent = sizpr[type] != 0 ? dmppr[type] : 1;
    kind.repelling_electrons = elepr[type];
    kind.dispersion_size = csix[own];
    kind.dispersion_exponent = csix[own] != 0 ? adisp[own] : 1;
    kind.transfer_size = chgct[own];
    kind.transfer_exponent = dmpct[own] != 0 ? dmpct[own] : exponent_for_none;
  }
  model.classes = static_cast<int>(classes.size());
  for (const int i : classes) {
    for (const int j : classes) model.wells.push_back({radmin[i][j], epsilon[i][j]});
  }
}

void PairAmoebaGpu::read_scales(Amoeba& model) const {
  for (int level = 0; level <= FIFTH_PARTNER; ++level) {
    for (const bool shares_group : {false, true}) {
      Amoeba::Scales& scales = model.scales.at(level + (shares_group ? SAME_GROUP : 0));
      scales.buffered = special_hal[level];
      scales.repulsion = special_repel[level];
      scales.dispersion = special_disp[level];
      scales.multipole = special_mpole[level];
      scales.field_p = shares_group ? special_polar_piscale[level] : special_polar_pscale[level];
      scales.field_d = !amoeba ? scales.field_p : shares_group ? polar_dscale : 1;
      scales.mutual = !amoeba ? special_polar_wscale[level] : shares_group ? polar_uscale : 1;
    }
  }
}

void PairAmoebaGpu::read_terms(Amoeba& model) const {
  model.electric = electric / am_dielectric;
  model.multipole = ewald_term(mpole_rspace_flag, mpole_kspace_flag, mpolecut, aeewald, bseorder);
  model.polarization = ewald_term(polar_rspace_flag, polar_kspace_flag, ewaldcut, apewald, bsporder);
  if (model.polarization) model.induction = read_induction();
  if (order_of(model.multipole) + order_of(model.polarization) > 0) model.electric_mesh = {nefft1, nefft2, nefft3};
  if (amoeba) {
    if (hal_flag != 0) model.buffered = {vdwtaper, vdwcut};
    model.delta = dhal;
    model.gamma = ghal;
    return;
  }
  if (repulse_flag != 0) model.repulsion = {reptaper, repcut};
  if (qxfer_flag != 0) model.transfer = {ctrntaper, ctrncut};
  model.dispersion = ewald_term(disp_rspace_flag, disp_kspace_flag, dispcut, adewald, bsdorder);
  if (order_of(model.dispersion) > 0) model.dispersion_mesh = {ndfft1, ndfft2, ndfft3};
  model.squared_dispersion_sum = csixpr;
}

InductionSettings PairAmoebaGpu::read_induction() const {
  using Method = InductionSettings::Method;
  using Predictor = InductionSettings::Predictor;
  InductionSettings settings;
  settings.method = poltyp == cpu_mutual ? Method::mutual : poltyp == cpu_opt ? Method::extrapolated : Method::direct;
  settings.starts_from_direct = pcgguess != 0;
  settings.is_watched = !modify->get_fix_by_style("^pair$").empty();
  if (poltyp == cpu_opt) settings.series_weights.assign(copm, copm + optorder + 1);
  if (poltyp != cpu_mutual) return settings;
  settings.tolerance = poleps;
  settings.most_iterations = politer;
  settings.peek = pcgpeek;
  settings.preconditioner_diagonal = udiag;
  if (pcgprec != 0) settings.preconditioner_cutoff = usolvcut;
  if (use_pred != 0)
    settings.predictor = polpred == cpu_gear   ? Predictor::gear
                         : polpred == cpu_aspc ? Predictor::always_stable
                                               : Predictor::least_squares;
  return settings;
}

std::vector<int> PairAmoebaGpu::types_in_use() const {
  std::vector<int> is_used(n_amtype + 1);
  int is_double = 0;
  int columns = 0;
  const int index = atom->find_custom("amtype", is_double, columns);
  for (int i = 0; i < atom->nlocal && index >= 0 && is_double + columns == 0; ++i) {
    const int type = atom->ivector[index][i];
    is_used[type > 0 && type <= n_amtype ? type : 0] = 1;
  }
  MPI_Allreduce(MPI_IN_PLACE, is_used.data(), n_amtype + 1, MPI_INT, MPI_MAX, world);
  return is_used;
}

// With these, the CPU style reads memory that it has not set, divides by 0, or solves other equations than it means to.
std::string PairAmoebaGpu::obstacle_in_parameters() const {
  constexpr int highest_order = 12;
  const auto is_outside = [](int order, int lowest) { return order < lowest || order > highest_order; };
  if (use_ewald != 0 && (is_outside(bseorder, 5) || is_outside(bsporder, 5)))
    return "a pme-order or ppme-order outside 5 to 12";
  if (!amoeba && use_dewald != 0 && is_outside(bsdorder, 4)) return "a dpme-order outside 4 to 12";
  const bool polarizes = polar_rspace_flag + polar_kspace_flag > 0;
  if (polarizes && poltyp == cpu_tcg) return "polarization tcg";
  if (polarizes && pcgguess == 0 && (poltyp != cpu_mutual || use_pred != 0))
    return "pcg-noguess without a plain mutual solver";
  const std::vector<int> is_used = types_in_use();
  if (is_used[0] != 0) return "an atom without a Tinker type";
  for (int type = 1; type <= n_amtype; ++type) {
    if (is_used[type] == 0) continue;
    const int own = amtype2class[type];
    if (polarizes && polarity[type] <= 0) return "a polarizability of 0";
    if (!amoeba && (palpha[own] <= 0 || (sizpr[type] != 0 && dmppr[type] <= 0) || (csix[own] != 0 && adisp[own] <= 0)))
      return "a damping exponent of 0";
  }
  return "";
}

}  // namespace mdaccel::lammps
