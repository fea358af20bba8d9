#pragma once

#include <algorithm>

#include "lammps/core/pairs/scattering_pair.h"
#include "lib/forces/pair/pair_matrix.h"

namespace mdaccel::lammps {

/// Binds a style whose file has an entry for each triplet of elements. The entry (i, j, j) also describes the pair.
template <typename CpuStyle>
class ManyBodyPair : public ScatteringPair<CpuStyle> {
 public:
  using ScatteringPair<CpuStyle>::ScatteringPair;

 protected:
  using Entry = typename CpuStyle::Param;

  const Entry& entry(int center, int j, int k) const { return this->params[this->elem3param[center][j][k]]; }

  /// Returns whether `holds(center, j, k)` is true for all triplets of elements, which it visits with k running
  /// fastest.
  template <typename Predicate>
  bool for_all_triplets(const Predicate& holds) const {
    const int count = this->nelements;
    for (int index = 0; index < count * count * count; ++index) {
      if (!holds(index / (count * count), index / count % count, index % count)) return false;
    }
    return true;
  }

  /// Returns whether two entries have these members equal to 12 digits. Where a file gives two entries for one term,
  /// and they differ, the CPU's choice depends on the atoms' order.
  static bool agree(const Entry& a, const Entry& b, std::initializer_list<double Entry::*> members) {
    return std::all_of(members.begin(), members.end(),
                       [&](auto member) { return std::abs(a.*member - b.*member) <= 1e-12 * std::abs(a.*member); });
  }

  /// Returns the matrix over types of `of_entry(entry)`. A pair with a type that is mapped to NULL gets zeros.
  template <typename Function>
  auto pairs(const PairSlot& slot, const Function& of_entry) const {
    return this->pair_matrix(slot, [&](int i, int j) {
      const int* element = this->map;
      return element[i] < 0 || element[j] < 0 ? decltype(of_entry(Entry{})){}
                                              : of_entry(entry(element[i], element[j], element[j]));
    });
  }

  /// Returns the three-body part, whose coefficients are `of_elements(center, j, k)`.
  template <typename Function>
  ManyBodyPotential triplets(const Function& of_elements) const {
    std::vector<decltype(of_elements(0, 0, 0))> all;
    for_all_triplets([&](int center, int j, int k) {
      all.push_back(of_elements(center, j, k));
      return true;
    });
    return many_body_potential({this->map + 1, this->map + 1 + this->atom->ntypes}, this->nelements, std::move(all));
  }
};

}  // namespace mdaccel::lammps
