#include "lammps/core/bind/force_placement.h"

#include <algorithm>

#include "lammps/core/bind/guests/guest_styles.h"
#include "lammps/core/bind/session.h"
#include "lammps/core/host/declarations.h"
#include "lammps/core/host/scale_factors.h"

namespace mdaccel::lammps {
namespace {

using Side = ForcePlacement::Side;

constexpr DataMask plain_force{positions | neighbors, forces};
// A force style fills the per-atom tallies, and so does not read them.
constexpr DataMask unknown_force{everything.reads & ~atom_tallies, everything.writes};

bool starts_with(const std::string& name, const char* start) { return name.rfind(start, 0) == 0; }

Side side_of(LAMMPS* lmp, const PairSlot& slot) {
  if (is_switched_off(lmp, slot)) return Side::switched_off;
  if (device_style(slot) != nullptr) return Side::device;
  return slot.name == "zero" ? Side::idle : Side::host;
}

Side side_of(const TermSlot& slot) {
  if (slot.is_switched_off) return Side::switched_off;
  if (slot.is_on_device()) return Side::device;
  return slot.is_idle ? Side::idle : Side::host;
}

// A bonded style with a device version needs no more on the host than it does there.
DataMask data_mask_of(LAMMPS* lmp, const TermSlot& slot) {
  const bool has_bonded_kernel = slot.style != nullptr && !starts_with(slot.name, "kspace ");
  return has_bonded_kernel || is_plain_host_force(lmp, slot.name) ? plain_force : unknown_force;
}

}  // namespace

ForcePlacement::ForcePlacement(LAMMPS* lmp) {
  for (const PairSlot& slot : LAMMPS_NS::FixGPU::pair_slots(lmp))
    styles_.push_back({"pair " + slot.name, side_of(lmp, slot), unknown_force});
  for (const TermSlot& slot : term_slots(lmp)) styles_.push_back({slot.name, side_of(slot), data_mask_of(lmp, slot)});
  offload_reason_ = find_offload_reason(lmp);
}

std::string ForcePlacement::find_offload_reason(LAMMPS* lmp) const {
  const Pair* pair = lmp->force->pair;
  const bool pairs_are_off = pair != nullptr && pair->compute_flag == 0;
  if (std::string reason = pairs_are_off ? "" : reason_to_scale_on_host(lmp); !reason.empty()) return reason;
  if (const Style* on_host = first_on(Side::host)) {
    if (const std::string guest = has(Side::device) ? "" : guest_style(lmp); !guest.empty())
      return "pair " + guest + " is another maker's potential, and the device would gain nothing beside it";
    // Integrating on the device would save less time than copying the atoms there and back would take.
    if (!has(Side::device)) return on_host->name + " runs there, and no force is left for the device";
  }
  if (has_other_topology(lmp)) return "the device cannot hold this form of topology";
  const std::string pair_style = pair != nullptr && !pairs_are_off ? plain_name(lmp->force->pair_style) : "";
  const bool scales_on_device = pair_style == "hybrid/scaled" && has_pair_on(Side::device);
  if (starts_with(pair_style, "hybrid/") && pair_style != "hybrid/overlay" && pair_style != "hybrid/molecular" &&
      !scales_on_device)
    return "pair " + pair_style + " combines forces there";
  for (const Style& style : styles_) {
    // It solves for velocities, from the forces of the sub-styles before it.
    if (style.side == Side::host && starts_with(style.name, "pair lubricateU"))
      return style.name + " reads the other forces there";
    // Nothing then clears the pair style's sums, so they depend on how often the dihedrals are asked for theirs.
    if (pairs_are_off && starts_with(style.name, "dihedral charmm"))
      return style.name + " adds to the energy of a pair style that is switched off";
  }
  return "";
}

const ForcePlacement::Style* ForcePlacement::first_on(Side side) const {
  const auto found = std::find_if(styles_.begin(), styles_.end(), [&](const Style& one) { return one.side == side; });
  return found != styles_.end() ? &*found : nullptr;
}

bool ForcePlacement::has_pair_on(Side side) const {
  const Style* first = first_on(side);
  return first != nullptr && first->is_pair();
}

bool ForcePlacement::has_only_device_pairs() const {
  const auto is_other_term = [](const Style& style) { return style.side == Side::device && !style.is_pair(); };
  return has(Side::device) && !has(Side::host) && std::none_of(styles_.begin(), styles_.end(), is_other_term);
}

DataMask ForcePlacement::data_mask() const {
  DataMask needed;
  for (const Style& style : styles_) {
    if (style.side == Side::host) needed |= style.data_mask;
  }
  return needed;
}

}  // namespace mdaccel::lammps
