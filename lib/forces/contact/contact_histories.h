#pragma once

#include <optional>

#include "lib/forces/contact/contact_host.h"
#include "lib/neighbor/neighbor_list.h"

namespace mdaccel {

/// Keeps a history for each entry of a list whose spheres touch, and takes it through rebuilds and migration, and to
/// and from the host; see kernels/forces/contact/history.cl. Each load of the atoms starts from the host's histories.
class ContactHistories {
 public:
  ContactHistories(Context& context, Atoms& atoms, PackedAtoms& packed, NeighborList& list)
      : context_(context), atoms_(atoms), packed_(packed), list_(list) {}

  /// Puts the histories into the table, before a sort. All ranks must call it together.
  void save(Haste haste);
  /// Gives a new list its histories, from the table or, after a load, from the host. All ranks must call it together.
  void restore(ContactHost& host, Haste haste);
  /// Declares that a launch advances the histories, so that the host's are stale.
  void advance(ContactHost& host);
  /// Makes the host's histories current.
  void return_to(ContactHost& host);

  /// Returns how many parts of a History each entry has.
  int parts() const { return parts_; }
  /// These two are laid out as kernels/forces/contact/history_layout.h says.
  const Buffer& marks() const { return marks_; }
  const Buffer& values() const { return values_; }

 private:
  bool is_loaded() const { return parts_ > 0 && generation_ == atoms_.generation(); }
  geryon::Kernel& kernel(const char* name);
  std::size_t row_bytes() const;
  /// Returns how many words the list has room for.
  std::size_t words() const;
  ContactTableState fetch_state();
  void take_from(const ContactHost& host, int atoms);
  void follow_migration();

  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  NeighborList& list_;
  int parts_ = 0;
  std::optional<std::uint64_t> generation_;
  std::uint64_t migrations_ = 0;
  bool table_is_current_ = false;
  bool host_is_current_ = true;
  /// A rebuild that has not waited may have run out of room. The table is then still the one to go by.
  bool lists_may_be_cut_ = false;

  Buffer marks_;
  Buffer values_;
  Buffer table_;
  Buffer spans_;
  Buffer state_;
};

}  // namespace mdaccel
