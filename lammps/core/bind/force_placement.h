#pragma once

#include <string>
#include <vector>

#include "lammps/core/host/data_mask.h"
#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// Says on which side each force style of a run computes, as the styles and their switches are at one moment.
class ForcePlacement {
 public:
  /// The style `zero` is idle. A style is switched off by `compute no`.
  enum class Side { device, host, idle, switched_off };
  /// Describes a force style, or a sub-style of a hybrid.
  struct Style {
    /// This reads like "bond harmonic".
    std::string name;
    Side side;
    /// This is what the style needs if it is on the host.
    DataMask data_mask;

    bool is_pair() const { return name.rfind("pair ", 0) == 0; }
    bool operator==(const Style& other) const { return name == other.name && side == other.side; }
  };

  /// Makes the placement of an input without force styles.
  ForcePlacement() = default;
  /// Looks at the present styles. One that has not been initialised counts as on the host.
  explicit ForcePlacement(LAMMPS* lmp);

  /// Lists the styles in the order of a step.
  const std::vector<Style>& styles() const { return styles_; }
  /// Returns the first style on that side, or null if there is none.
  const Style* first_on(Side side) const;
  bool has(Side side) const { return first_on(side) != nullptr; }
  bool has_pair_on(Side side) const;
  /// Returns whether some pair style computes on the device, and no other force is computed anywhere.
  bool has_only_device_pairs() const;
  /// Returns one mask that covers all styles on the host.
  DataMask data_mask() const;
  /// Says why the force field keeps the atoms on the host, or returns an empty string if it does not.
  const std::string& offload_reason() const { return offload_reason_; }

  bool operator==(const ForcePlacement& other) const { return styles_ == other.styles_; }
  bool operator!=(const ForcePlacement& other) const { return !(*this == other); }

 private:
  std::string find_offload_reason(LAMMPS* lmp) const;

  std::vector<Style> styles_;
  std::string offload_reason_;
};

}  // namespace mdaccel::lammps
