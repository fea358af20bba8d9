// Turns the parameters of LAMMPS's manual into those of the terms under potentials/coulomb/, which have the equations.
#include "lib/api/styles/pair_halves.h"
#include "lib/forces/pair/formula.h"
#include "potentials/coulomb/charmm_shifted.cl"
#include "potentials/coulomb/core_shell.cl"
#include "potentials/coulomb/ewald.cl"
#include "potentials/coulomb/implicit_solvent.cl"
#include "potentials/coulomb/screened.cl"
#include "potentials/coulomb/shifted_force.cl"
#include "potentials/coulomb/slater.cl"
#include "potentials/coulomb/soft_core.cl"
#include "potentials/coulomb/switched.h"
#include "potentials/coulomb/tapered.cl"
#include "potentials/coulomb/wolf.cl"

namespace mdaccel {
namespace {

double coulomb_inner(const HalfInput& in) {
  const std::optional<double> own = in.p.find("coul_inner");
  return checked_inner(in, own ? *own : in.p("inner"));
}

formulas::ScreenedCoulomb coul_cut(const HalfInput& in) { return {in.cutoff, 1, 0}; }
formulas::ScreenedCoulomb coul_debye(const HalfInput& in) { return {in.cutoff, 1, in.p("kappa")}; }
formulas::EwaldCoulomb coul_long(const HalfInput& in) { return {in.cutoff, 1, in.circumstances.g_ewald}; }
SwitchedCoulomb coul_charmm(const HalfInput& in) { return {in.cutoff, coulomb_inner(in)}; }
formulas::CharmmShiftedCoulomb coul_charmmfsh(const HalfInput& in) { return {in.cutoff, 1 / in.cutoff}; }
formulas::WolfCoulomb coul_wolf(const HalfInput& in) { return formulas::WolfCoulomb::of(in.cutoff, in.p("alpha"), 0); }

formulas::WolfCoulomb coul_wolf_cs(const HalfInput& in) {
  return formulas::WolfCoulomb::of(in.cutoff, in.p("alpha"), shell_padding);
}

formulas::CoreShellCoulomb coul_long_cs(const HalfInput& in) {
  return {in.cutoff, 1, in.circumstances.g_ewald, shell_padding, partner_padding};
}

formulas::SlaterCoulomb coul_slater_long(const HalfInput& in) {
  return {in.cutoff, 1, in.circumstances.g_ewald, 1 / in.p.positive("lambda")};
}

// It has Wolf's shifts, and the energy's slope that goes with that of the force.
formulas::ShiftedForceCoulomb coul_dsf(const HalfInput& in) {
  const formulas::WolfCoulomb wolf = coul_wolf(in);
  const double force = wolf.force_shift.value;
  return {in.cutoff, wolf.alpha, wolf.energy_shift.value + force * in.cutoff, -force};
}

formulas::ImplicitSolvent coul_charmm_implicit(const HalfInput& in) {
  const double inner = coulomb_inner(in);
  return {in.cutoff, inner * inner, 1 / (in.cutoff * in.cutoff - inner * inner)};
}

formulas::TaperedCoulomb coul_gromacs(const HalfInput& in) {
  const double r = in.cutoff;
  const double inner = coulomb_inner(in);
  const ForceSwitch s({1 / r, -1 / (r * r), 2 / (r * r * r)}, r - inner);
  return {r, inner, -s.offset, s.cubic, s.quartic};
}

formulas::SoftCoreCoulomb coul_cut_soft(const HalfInput& in) {
  const double lambda = in.p("lambda");
  return {in.cutoff, std::pow(lambda, in.p("n")), in.p("alpha_C") * (1 - lambda) * (1 - lambda), 0};
}

formulas::SoftCoreCoulomb coul_long_soft(const HalfInput& in) {
  formulas::SoftCoreCoulomb numbers = coul_cut_soft(in);
  numbers.g_ewald = in.circumstances.g_ewald;
  return numbers;
}

}  // namespace

const HalfStyles& coulomb_halves() {
  using H = HalfStyle;
  static const HalfStyles halves{
      {"coul/charmm", {0, coul_charmm}},
      {"coul/charmm/implicit", {0, coul_charmm_implicit}},
      {"coul/charmmfsh", {0, coul_charmmfsh}},
      {"coul/cut", {0, coul_cut}},
      {"coul/cut/soft", {0, coul_cut_soft}},
      {"coul/debye", {0, coul_debye}},
      {"coul/dsf", {H::corrects_partners, coul_dsf}},
      {"coul/gromacs", {0, coul_gromacs}},
      {"coul/long", {H::needs_kspace, coul_long}},
      {"coul/long/cs", {H::needs_kspace, coul_long_cs}},
      {"coul/long/soft", {H::needs_kspace, coul_long_soft}},
      {"coul/slater/long", {H::needs_kspace, coul_slater_long}},
      {"coul/wolf", {H::corrects_partners, coul_wolf}},
      {"coul/wolf/cs", {H::corrects_partners, coul_wolf_cs}},
  };
  return halves;
}

}  // namespace mdaccel
