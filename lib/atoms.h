#pragma once

#include <functional>
#include <vector>

#include "lib/atom_array.h"

namespace mdaccel {

/// Where a host engine keeps its atoms. Arrays that it lacks are null.
struct HostAtoms {
  int owned = 0;
  /// Ghosts that the host supplies. They follow the owned atoms in `positions`, `types`, `groups`, `charges`,
  /// `molecules` and `ids`.
  int foreign = 0;
  int type_count = 0;
  double* positions = nullptr;
  double* velocities = nullptr;
  double* forces = nullptr;
  int* types = nullptr;   ///< from 1
  int* groups = nullptr;  ///< one bit for each
  double* masses = nullptr;
  bool mass_is_per_atom = false;  ///< or per type
  double* charges = nullptr;
  /// Times two charges over their distance, this is an energy.
  double coulomb_constant = 1;
  /// Crossings of the box's faces; see load_image_flags in kernels/box.h.
  void* image_flags = nullptr;
  int image_words = 0;
  int* molecules = nullptr;
  int* ids = nullptr;
  int* special_counts = nullptr;  ///< three running totals for each atom
  int* special_ids = nullptr;
  int special_stride = 0;
};

using HostAtomsSource = std::function<HostAtoms()>;

/// Every per-atom array. Each reaches the device when a kernel first needs it.
class Atoms {
 public:
  Atoms(Context& context, HostAtomsSource source);
  Atoms(const Atoms&) = delete;
  Atoms& operator=(const Atoms&) = delete;

  /// Forgets the device's copies, and takes counts and order from the host.
  void reload();
  /// After a failure: whatever the host holds counts as current.
  void forget();
  /// The host may have changed types, groups, masses or charges.
  void attributes_changed();

  int owned() const { return layout_.owned; }
  int total() const { return layout_.owned + layout_.foreign; }
  int type_count() const { return layout_.type_count; }
  bool mass_is_per_atom() const { return layout_.mass_is_per_atom; }
  bool has_velocities() const { return layout_.velocities != nullptr; }
  bool has_molecules() const { return layout_.molecules != nullptr; }
  int image_words() const { return layout_.image_words; }
  /// Grows whenever the host's atoms, or their order, may have changed.
  std::uint64_t generation() const { return generation_; }
  double coulomb_constant() const { return layout_.coulomb_constant; }
  /// Of the owned atoms, regardless of sign.
  double sum_of_charge_sizes();
  int special_stride() const { return layout_.special_stride; }

  /// The positions at the last sort, in the host's order.
  std::vector<double>& anchors_on_host();

  AtomOrder order;
  AtomArray positions;
  AtomArray anchors;
  AtomArray velocities;
  AtomArray forces;
  // These stay in the host's order.
  AtomArray image_flags;
  AtomArray types;
  AtomArray groups;
  AtomArray masses;
  AtomArray charges;
  AtomArray molecules;
  AtomArray ids;
  AtomArray special_counts;
  AtomArray special_ids;

 private:
  template <typename Value>
  AtomArray::Locator locate(Value* HostAtoms::*member) {
    return [this, member] { return source_().*member; };
  }

  Context& context_;
  HostAtomsSource source_;
  HostAtoms layout_;
  std::vector<double> host_anchors_;
  std::uint64_t generation_ = 0;
  std::uint64_t version_of_charge_sizes_ = 0;
  double sum_of_charge_sizes_ = 0;
};

}  // namespace mdaccel
