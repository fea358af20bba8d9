#include "lammps/core/run/host_forces.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "lammps/core/bind/session.h"

namespace mdaccel::lammps {
namespace {

// Clears an array of three numbers for each atom, ghosts included, and returns what the owned atoms had.
std::vector<double> take_rows(const LAMMPS_NS::Atom& atom, double** rows) {
  if (rows == nullptr) return {};
  std::vector<double> owned(rows[0], rows[0] + 3 * static_cast<std::size_t>(atom.nlocal));
  std::fill_n(rows[0], owned.size() + 3 * static_cast<std::size_t>(atom.nghost), 0.0);
  return owned;
}

void add_rows(const std::vector<double>& owned, double** rows) {
  std::transform(owned.begin(), owned.end(), flat(rows), flat(rows), std::plus<>());
}

}  // namespace

void add_host_forces(LAMMPS* lmp, Session& session, int eflag, int vflag) {
  const LAMMPS_NS::Atom& atom = *lmp->atom;
  // A pair style may take its virial from positions times forces, so the device's forces are set aside meanwhile.
  const std::vector<double> device_forces = take_rows(atom, atom.f);
  const std::vector<double> device_torques = take_rows(atom, atom.torque);
  session.stamp(LAMMPS_NS::Timer::COMM);
  session.collect_results(eflag, vflag, HostGhosts::current);
  if (lmp->force->newton != 0) lmp->comm->reverse_comm();
  add_rows(device_forces, atom.f);
  add_rows(device_torques, atom.torque);
  session.stamp(LAMMPS_NS::Timer::COMM);
}

}  // namespace mdaccel::lammps
