// In some CPU styles the force or the virial does not belong to the energy, and the device follows that. Any update of
// LAMMPS may mend one without a trace in the headers, so the style is tried on one term.
#pragma once

#include <array>

#include "lammps/core/bind/device_bonded.h"

namespace mdaccel::lammps {

/// Returns whether, with these coefficients, the force is the energy's slope and the virial is the forces' moment.
template <typename CpuStyle>
bool keeps_to_its_energy(LAMMPS* lmp, const std::string& coefficients) {
  LAMMPS_NS::Atom& atom = *lmp->atom;
  LAMMPS_NS::Neighbor& neighbor = *lmp->neighbor;
  if (atom.*KindOf<CpuStyle>::type_count == 0) return false;
  CpuStyle style(lmp);
  std::vector<std::string> words = LAMMPS_NS::utils::split_words("1 " + coefficients);
  std::vector<char*> arguments(words.size());
  std::transform(words.begin(), words.end(), arguments.begin(), [](std::string& word) { return word.data(); });
  style.coeff(static_cast<int>(arguments.size()), arguments.data());

  // The term is small beside the box, since some styles take nearest images.
  const double size = *std::min_element(lmp->domain->prd, lmp->domain->prd + 3) / 10;
  using Vectors = std::array<std::array<double, 3>, 4>;
  Vectors x{{{size / 2, size, size / 4}, {0, 0, 0}, {size, 0, 0}, {1.5 * size, size / 3, size}}};
  Vectors f{};
  std::array<double*, 4> positions{x[0].data(), x[1].data(), x[2].data(), x[3].data()};
  std::array<double*, 4> forces{f[0].data(), f[1].data(), f[2].data(), f[3].data()};
  std::array<int, 5> term{0, 1, 2, 3};
  term[KindOf<CpuStyle>::num_atoms] = 1;
  int* terms = term.data();
  const Temporarily shows_positions(atom.x, positions.data()), shows_forces(atom.f, forces.data());
  const Temporarily shows_count(atom.nlocal, 4), has_angle(neighbor.nanglelist, 1),
      has_dihedral(neighbor.ndihedrallist, 1), has_improper(neighbor.nimproperlist, 1);
  const Temporarily shows_angle(neighbor.anglelist, &terms), shows_dihedral(neighbor.dihedrallist, &terms),
      shows_improper(neighbor.improperlist, &terms);
  const auto energy_at = [&](double first_y) {
    x[0][1] = first_y;
    f = {};
    style.compute(LAMMPS_NS::ENERGY_GLOBAL, LAMMPS_NS::VIRIAL_PAIR);
    return style.energy;
  };
  const double step = 1e-5 * size;
  const double rise = energy_at(size + step) - energy_at(size - step);
  energy_at(size);
  double moment = 0;
  for (std::size_t k = 0; k < x.size(); ++k) moment += x[k][1] * f[k][1];
  return std::abs(rise / (2 * step) + f[0][1]) * size + std::abs(moment - style.virial[1]) < 1e-7;
}

/// Binds a style whose formula follows such a departure. `Style::trial` holds coefficients that show it.
template <typename Style, typename CpuStyle>
struct DepartingBonded : PlainBonded<Style, CpuStyle> {
  using PlainBonded<Style, CpuStyle>::PlainBonded;

  void init_style() override {
    PlainBonded<Style, CpuStyle>::init_style();
    this->keep_on_host_if(keeps_to_its_energy<CpuStyle>(this->lmp, Style::trial), "this release's formula");
  }
};

}  // namespace mdaccel::lammps
