#include "lammps/reaxff/force_field.h"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace mdaccel::lammps {
namespace {

// The file's flags and optional terms count from this size on.
constexpr double least_setting = 0.001;
// This is the force field's Coulomb constant, in kcal/mol Angstroms.
constexpr double coulomb_constant = 332.06371;
// No element of the first row is heavier.
constexpr double heaviest_light_element = 21;
// Splines with so many intervals are closer to the formulas than floats can tell.
constexpr int intervals_beyond_floats = 2000;

Reax::InDoubles<ReaxGeneral> view_general(const double* line, const ReaxFF::control_params& control) {
  Reax::InDoubles<ReaxGeneral> general{};
  general.p_boc1 = line[0];
  general.p_boc2 = line[1];
  general.p_coa2 = line[2];
  general.p_trip4 = line[3];
  general.p_trip3 = line[4];
  general.k_c2 = line[5] > least_setting ? line[5] : 0;
  general.p_ovun6 = line[6];
  general.p_trip2 = line[7];
  general.p_ovun7 = line[8];
  general.p_ovun8 = line[9];
  general.p_trip1 = line[10];
  general.p_val6 = line[14];
  general.p_lp1 = line[15];
  general.p_val9 = line[16];
  general.p_val10 = line[17];
  general.p_pen2 = line[19];
  general.p_pen3 = line[20];
  general.p_pen4 = line[21];
  general.p_tor2 = line[23];
  general.p_tor3 = line[24];
  general.p_tor4 = line[25];
  general.p_cot2 = line[27];
  general.p_coa4 = line[30];
  general.p_ovun4 = line[31];
  general.p_ovun3 = line[32];
  general.p_val8 = line[33];
  general.softness = line[34];
  general.p_coa3 = line[38];
  general.least_order = control.bo_cut;
  general.strong_order = control.thb_cut;
  general.least_product = control.thb_cutsq;
  general.hydrogen_bond_cutoff = std::min(control.hbond_cut, control.nonb_cut);
  general.cutoff = control.nonb_cut;
  general.counts_lone_atoms = control.enobondsflag != 0 ? 1 : 0;
  return general;
}

Reax::InDoubles<ReaxElement> view_element(const ReaxFF::single_body_parameters& given) {
  Reax::InDoubles<ReaxElement> element{};
  element.valence = given.valency;
  element.valence_e = given.valency_e;
  // LAMMPS has these two names the other way round.
  element.valence_angle = given.valency_boc;
  element.valence_boc = given.valency_val;
  element.p_lp2 = given.p_lp2;
  element.p_ovun2 = given.p_ovun2;
  element.p_ovun5 = given.p_ovun5;
  element.p_val3 = given.p_val3;
  element.p_val5 = given.p_val5;
  element.chi = given.chi;
  element.eta = given.eta;
  element.softness_range = given.bcut_acks2;
  element.is_light = given.mass <= heaviest_light_element ? 1 : 0;
  element.is_carbon = std::string_view(given.name) == "C" ? 1 : 0;
  element.hydrogen_bond_part = given.p_hbond;
  return element;
}

// The CPU style knows carbon monoxide by the masses in the file.
bool is_stabilized(const ReaxFF::reax_interaction& file, int a, int b) {
  const auto [lighter, heavier] = std::minmax(file.sbp[a].mass, file.sbp[b].mass);
  return static_cast<int>(file.gp.l[37]) == 2 || (lighter == 12.0 && heavier == 15.999);
}

void add_pair_of(const ReaxFF::reax_interaction& file, int a, int b, Reax& reax) {
  const ReaxFF::two_body_parameters& given = file.tbp[a][b];
  const auto radius = [&](double ReaxFF::single_body_parameters::*own, double of_pair) {
    return file.sbp[a].*own > 0 && file.sbp[b].*own > 0 ? of_pair : 0;
  };
  using Single = ReaxFF::single_body_parameters;
  reax.raw_orders.push_back({{{given.p_bo1, given.p_bo2, radius(&Single::r_s, given.r_s)},
                              {given.p_bo3, given.p_bo4, radius(&Single::r_pi, given.r_p)},
                              {given.p_bo5, given.p_bo6, radius(&Single::r_pi_pi, given.r_pp)}}});
  auto& bond = reax.bonds.emplace_back();
  bond.De_sigma = given.De_s;
  bond.De_pi = given.De_p;
  bond.De_double_pi = given.De_pp;
  bond.p_be1 = given.p_be1;
  bond.p_be2 = given.p_be2;
  bond.p_ovun1 = given.p_ovun1;
  bond.p_boc3 = given.p_boc3;
  bond.p_boc4 = given.p_boc4;
  bond.p_boc5 = given.p_boc5;
  bond.corrects_overcoordination = given.ovc >= least_setting ? 1 : 0;
  bond.corrects_1_3 = given.v13cor >= least_setting ? 1 : 0;
  bond.is_stabilized = is_stabilized(file, a, b) ? 1 : 0;
  reax.nonbonded.push_back({given.D, given.alpha, given.r_vdW, given.gamma_w, given.ecore, given.acore, given.rcore,
                            given.lgcij, given.lgre, given.gamma});
}

void add_triple_of(const ReaxFF::API& read, int a, int b, int c, Reax& reax) {
  const ReaxFF::reax_interaction& file = read.system->reax_param;
  auto& angles = reax.angles.emplace_back();
  const ReaxFF::three_body_header& sets = file.thbp[a][b][c];
  for (int k = 0; k < sets.cnt; ++k) {
    const ReaxFF::three_body_parameters& p = sets.prm[k];
    if (std::abs(p.p_val1) > least_setting)
      angles.push_back({p.theta_00, p.p_val1, p.p_val2, p.p_val4, p.p_val7, p.p_pen1, p.p_coa1});
  }
  const ReaxFF::hbond_parameters& bridge = file.hbp[a][b][c];
  const bool can_bond = read.control->hbond_cut > 0 && file.sbp[a].p_hbond == AS_ACCEPTOR &&
                        file.sbp[b].p_hbond == AS_HYDROGEN && file.sbp[c].p_hbond == AS_ACCEPTOR;
  reax.hydrogen_bonds.push_back({can_bond ? bridge.r0_hb : 0, bridge.p_hb1, bridge.p_hb2, bridge.p_hb3});
}

// Has the CPU style's code fit its splines, for a system of one atom of each element. No other rank is needed.
std::vector<double> fit_splines(const ReaxFF::API& read, const std::vector<int>& used) {
  std::vector<ReaxFF::reax_atom> atoms(used.size());
  for (std::size_t k = 0; k < used.size(); ++k) atoms[k].type = used[k];
  ReaxFF::reax_system system = *read.system;
  system.n = system.N = system.total_cap = static_cast<int>(atoms.size());
  system.my_atoms = atoms.data();
  ReaxFF::storage workspace{};
  ReaxFF::Init_Workspace(&system, read.control, &workspace);
  ReaxFF::Init_Lookup_Tables(&system, read.control, &workspace, MPI_COMM_SELF);
  std::vector<double> splines;
  for (std::size_t larger = 0; larger < used.size(); ++larger) {
    for (std::size_t smaller = 0; smaller <= larger; ++smaller) {
      const ReaxFF::LR_lookup_table& table = system.LR[used[smaller]][used[larger]];
      for (int interval = 1; interval <= read.control->tabulate; ++interval) {
        for (const auto* pieces : {table.vdW, table.CEvd, table.ele, table.CEclmb}) {
          const auto& piece = pieces[interval];
          const double unit = pieces == table.ele || pieces == table.CEclmb ? coulomb_constant : 1;
          splines.insert(splines.end(), {piece.a / unit, piece.b / unit, piece.c / unit, piece.d / unit});
        }
      }
    }
  }
  ReaxFF::Deallocate_Lookup_Tables(&system);
  ReaxFF::DeAllocate_Workspace(&workspace);
  return splines;
}

}  // namespace

Reax view_force_field(LAMMPS* lmp, const ReaxFF::API& read, const std::vector<int>& file_elements,
                      Precision precision) {
  const ReaxFF::reax_interaction& file = read.system->reax_param;
  const ReaxFF::control_params& control = *read.control;
  std::vector<int> used;
  for (int element = 0; element < file.num_atom_types; ++element) {
    if (std::count(file_elements.begin(), file_elements.end(), element) > 0) used.push_back(element);
  }
  Reax reax{};
  for (const int element : file_elements) {
    const auto place = static_cast<int>(std::find(used.begin(), used.end(), element) - used.begin());
    reax.element_of_type.push_back(element >= 0 ? place : NO_REAX_ELEMENT);
  }
  reax.general = view_general(file.gp.l, control);
  for (const int a : used) {
    reax.elements.push_back(view_element(file.sbp[a]));
    for (const int b : used) {
      add_pair_of(file, a, b, reax);
      for (const int c : used) {
        add_triple_of(read, a, b, c, reax);
        for (const int d : used) {
          const ReaxFF::four_body_header& sets = file.fbp[a][b][c][d];
          const ReaxFF::four_body_parameters p = sets.cnt != 0 ? sets.prm[0] : ReaxFF::four_body_parameters{};
          reax.torsions.push_back({p.V1, p.V2, p.V3, p.p_tor1, p.p_cot1});
        }
      }
    }
  }
  // The file's kind of van der Waals energy has a bit for the shielding and one for the inner core.
  reax.shielding_power = (file.gp.vdw_type & 1) != 0 ? file.gp.l[28] : 0;
  reax.has_core = (file.gp.vdw_type & 2) != 0;
  reax.has_lg = reax.has_core && control.lgflag != 0;
  reax.taper_start = control.nonb_low;
  reax.coulomb_scale = coulomb_constant / lmp->force->qqrd2e;
  reax.intervals = precision != Precision::full && control.tabulate >= intervals_beyond_floats ? 0 : control.tabulate;
  if (reax.intervals > 0) reax.splines = fit_splines(read, used);
  reax.bond_cutoff = std::min(control.bond_cut, control.nonb_cut);
  reax.has_acks2 = read.system->acks2_flag != 0;
  return reax;
}

}  // namespace mdaccel::lammps
