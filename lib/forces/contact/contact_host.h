#pragma once

#include <array>
#include <vector>

#include "kernels/forces/contact/records.h"
#include "mdaccel/box.h"

namespace mdaccel {

/// Holds one atom's contact with the atom whose ID is `partner`. The history is in the host's units and in the order of
/// put_history in kernels/forces/contact/touch.h, with the signs that history.cl describes.
struct HostContact {
  int partner = 0;
  std::array<double, HISTORY_SIZE> history{};
};

/// Says how the host's half list would order its pairs. `rule` is one of the FIRST_BY_* codes.
struct HostListOrder {
  int rule = FIRST_BY_INDEX;
  Vec3 inverse_bin_size{};
};

/// Supplies what the contacts need from the host, and keeps their histories while it has the atoms. Atoms are counted
/// in its order.
class ContactHost {
 public:
  // A host's destructors may throw.
  virtual ~ContactHost() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  /// Returns how many parts of a History the law uses, from 0 to 2.
  virtual int history_parts() const = 0;
  /// Returns the bits of the groups whose atoms count as infinitely heavy.
  virtual int frozen_groups() const = 0;
  virtual double timestep() const = 0;
  /// Returns false in a set-up, in which the histories do not advance.
  virtual bool is_stepping() const = 0;
  /// Describes the list that the host would build in its present box.
  virtual HostListOrder list_order() const = 0;

  /// Returns whether it has the contacts of the ghosts that it supplies too.
  virtual bool has_contacts_of_ghosts() const = 0;
  /// Appends an atom's contacts.
  virtual void get_contacts(int atom, std::vector<HostContact>& contacts) const = 0;
  /// Drops all atoms' contacts.
  virtual void clear_contacts() = 0;
  /// Gives an owned atom its contacts, once after each clear_contacts.
  virtual void set_contacts(int atom, const std::vector<HostContact>& contacts) = 0;
};

}  // namespace mdaccel
