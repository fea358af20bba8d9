// This file gives the bodies of fix rigid and fix rigid/small in the library's terms.
#pragma once

#include <numeric>
#include <unordered_map>

#include "fix_rigid_nh.h"
#include "fix_rigid_small.h"
#include "lammps/core/fixes/virial_fix.h"
#include "lib/methods/rigid/rigid_bodies.h"
#include "math_extra.h"
#include "rigid_const.h"

namespace mdaccel::lammps {

/// Converts between a CPU style's bodies and the device's table, which has all of them on every rank. So has fix rigid.
/// In fix rigid/small, a body is on the rank of the atom that *owns* it, and the table is in the order of those atoms'
/// IDs.
template <typename CpuStyle>
class HostBodies : public VirialFix<CpuStyle> {
 public:
  using VirialFix<CpuStyle>::VirialFix;

 protected:
  static constexpr bool is_small = std::is_base_of_v<LAMMPS_NS::FixRigidSmall, CpuStyle>;

  /// Returns the table for the host's present bodies. All ranks must call it together.
  std::vector<HostBody> view_bodies() {
    std::vector<HostBody> table(bodies_here());
    for (int index = 0; index < bodies_here(); ++index) {
      const BodyArrays host = arrays_of(index);
      HostBody& row = table[index] = {};
      pair_up(host, row, [](const double* from, double* to, int count) { std::copy_n(from, count, to); });
      std::copy_n(host.inertia, 3, row.inertia);
      row.mass = host.mass;
      for (int axis = 0; axis < 3; ++axis)
        row.image[axis] = static_cast<int>((*host.image >> axis * IMGBITS & IMGMASK) - IMGMAX);
      row.free_axes = host.free_axes;
    }
    if constexpr (is_small) return ordered_by_owner(table);
    return table;
  }

  /// Gives the CPU style the bodies of such a table. Pooled ranks must call it together.
  void take_bodies(std::vector<HostBody> table) {
    if (!is_small) this->system().context().ranks().take_from_driver(table);
    for (int index = 0; index < bodies_here(); ++index) {
      const BodyArrays host = arrays_of(index);
      HostBody& row = table.at(row_of_body(index));
      pair_up(host, row, [](double* to, const double* from, int count) { std::copy_n(from, count, to); });
      MathExtra::q_to_exyz(row.orientation, host.axes[0], host.axes[1], host.axes[2]);
      *host.image = 0;
      for (int axis = 0; axis < 3; ++axis)
        *host.image |= (static_cast<LAMMPS_NS::imageint>(row.image[axis] + IMGMAX) & IMGMASK) << axis * IMGBITS;
      if constexpr (is_small) {
        auto& body = this->body[index];
        MathExtra::matvec(body.ex_space, body.ey_space, body.ez_space, body.xgc_body, body.xgc);
        MathExtra::add3(body.xcm, body.xgc, body.xgc);
      }
    }
  }

  /// Returns the row of the table to which an owned atom belongs, or -1.
  int row_of_atom(int atom) const {
    if constexpr (is_small) {
      if (this->bodytag[atom] == 0) return -1;
      const auto found = row_of_owner_.find(this->bodytag[atom]);
      if (found == row_of_owner_.end())
        throw Error(
            fmt::format("the rigid body of atom {} has lost atom {}", this->atom->tag[atom], this->bodytag[atom]));
      return found->second;
    } else {
      return this->body[atom];
    }
  }

  /// Returns the row of the table for one of the bodies that the CPU style has on this rank.
  int row_of_body(int index) const {
    if constexpr (is_small) return row_of_atom(this->body[index].ilocal);
    return index;
  }

  std::vector<HostMember> view_members() const {
    namespace flags = LAMMPS_NS::RigidConst;
    std::vector<HostMember> members(this->atom->nlocal);
    for (int i = 0; i < this->atom->nlocal; ++i) {
      HostMember& member = members[i] = {static_cast<double>(row_of_atom(i)), 0, {}, {}, {}};
      if (member.body < 0) continue;
      std::copy_n(this->displace[i], 3, member.offset);
      const auto has = [&](int flag) { return this->extended != 0 && (this->eflags[i] & flag) != 0; };
      member.traits = (has(flags::SPHERE) ? MEMBER_IS_SPHERE : 0) | (has(flags::ELLIPSOID) ? MEMBER_IS_ELLIPSOID : 0) |
                      (has(flags::DIPOLE) ? MEMBER_HAS_DIPOLE : 0) | (has(flags::TORQUE) ? MEMBER_HAS_TORQUE : 0);
      if (has(flags::ELLIPSOID)) std::copy_n(this->orient[i], 4, member.orientation);
      if (has(flags::DIPOLE)) std::copy_n(this->dorient[i], 3, member.dipole);
    }
    return members;
  }

  /// Returns the MEMBER_* bits that the atom style allows.
  unsigned possible_traits() const {
    const LAMMPS_NS::Atom& atoms = *this->atom;
    if (this->extended == 0) return 0;
    return (atoms.radius_flag != 0 && atoms.omega_flag != 0 ? MEMBER_IS_SPHERE : 0) |
           (atoms.ellipsoid_flag != 0 ? MEMBER_IS_ELLIPSOID : 0) | (atoms.mu_flag != 0 ? MEMBER_HAS_DIPOLE : 0) |
           (atoms.torque_flag != 0 ? MEMBER_HAS_TORQUE : 0);
  }

  int bodies_here() const {
    if constexpr (is_small) return this->nlocal_body;
    return this->nbody;
  }
  /// Returns the number of rows that the table of fix rigid/small has.
  std::size_t owner_count() const { return row_of_owner_.size(); }

 private:
  /// Points to where the CPU style keeps one body. Only the symplectic styles have a conjugate momentum.
  struct BodyArrays {
    double *center, *velocity, *angular_momentum, *omega, *force, *torque, *orientation, *conjugate_momentum, *inertia;
    std::array<double*, 3> axes;
    LAMMPS_NS::imageint* image;
    double mass;
    int free_axes;
  };

  BodyArrays arrays_of(int k) {
    constexpr int all_axes = 63;
    if constexpr (is_small) {
      auto& b = this->body[k];
      return {b.xcm,    b.vcm,  b.angmom, b.omega,   b.fcm,
              b.torque, b.quat, b.conjqm, b.inertia, {b.ex_space, b.ey_space, b.ez_space},
              &b.image, b.mass, all_axes};
    } else {
      double* conjugate_momentum = nullptr;
      if constexpr (std::is_base_of_v<LAMMPS_NS::FixRigidNH, CpuStyle>) conjugate_momentum = this->conjqm[k];
      int free_axes = 0;
      for (int axis = 0; axis < 3; ++axis)
        free_axes |= (this->fflag[k][axis] != 0 ? 1 << axis : 0) | (this->tflag[k][axis] != 0 ? 8 << axis : 0);
      return {this->xcm[k],
              this->vcm[k],
              this->angmom[k],
              this->omega[k],
              this->fcm[k],
              this->torque[k],
              this->quat[k],
              conjugate_momentum,
              this->inertia[k],
              {this->ex_space[k], this->ey_space[k], this->ez_space[k]},
              &this->imagebody[k],
              this->masstotal[k],
              free_axes};
    }
  }

  /// Calls `pair(host's, row's, count)` for each array that a step changes.
  template <typename Pair>
  static void pair_up(const BodyArrays& host, HostBody& row, const Pair& pair) {
    pair(host.center, row.center, 3);
    pair(host.velocity, row.velocity, 3);
    pair(host.angular_momentum, row.angular_momentum, 3);
    pair(host.omega, row.omega, 3);
    pair(host.force, row.force, 3);
    pair(host.torque, row.torque, 3);
    pair(host.orientation, row.orientation, 4);
    if (host.conjugate_momentum != nullptr) pair(host.conjugate_momentum, row.conjugate_momentum, 4);
  }

  std::vector<HostBody> ordered_by_owner(const std::vector<HostBody>& own) {
    struct Owned {
      std::int64_t owner;
      HostBody body;
    };
    std::vector<Owned> all(own.size());
    for (std::size_t k = 0; k < own.size(); ++k) all[k] = {this->atom->tag[this->body[k].ilocal], own[k]};
    if (Communicator& ranks = this->system().context().ranks(); ranks.drivers() > 1) all = ranks.joined(all);
    std::vector<int> order(all.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](int a, int b) { return all[a].owner < all[b].owner; });
    std::vector<HostBody> table;
    table.reserve(all.size());
    row_of_owner_.clear();
    for (const int k : order) {
      row_of_owner_[all[k].owner] = static_cast<int>(table.size());
      table.push_back(all[k].body);
    }
    return table;
  }

  std::unordered_map<std::int64_t, int> row_of_owner_;
};

}  // namespace mdaccel::lammps
