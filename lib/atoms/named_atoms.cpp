#include "lib/atoms/named_atoms.h"

#include <algorithm>
#include <utility>

#include "lib/core/error.h"

namespace mdaccel {

NamedAtoms::NamedAtoms(Context& context, Atoms& atoms, PackedAtoms& packed)
    : context_(context), atoms_(atoms), packed_(packed) {
  adding_kernel();
}

geryon::Kernel& NamedAtoms::adding_kernel() {
  return context_.unitless_kernel("add_to_rows", "kernels/atoms/named_atoms.cl");
}

void NamedAtoms::choose(std::vector<int> rows) {
  atoms_.order.flush();
  if (std::exchange(sorts_at_choice_, packed_.sorts()) == packed_.sorts() && rows == rows_) return;
  rows_ = std::move(rows);
  version_of_image_flags_.reset();
  context_.device().assign(host_rows_, rows_);
  context_.gather_rows(static_cast<int>(rows_.size()), sizeof(int), host_rows_, packed_.device_index(), device_rows_);
}

void NamedAtoms::flush() {
  atoms_.order.flush();
  check_order(sorts_at_choice_ == packed_.sorts(), "named atoms are chosen again after each sort");
}

void NamedAtoms::fetch_positions() {
  flush();
  atoms_.positions.hand_to_host(device_rows_, rows_);
  // They seldom change between rebuilds, and each download is a wait.
  if (std::exchange(version_of_image_flags_, atoms_.image_flags.version()) != atoms_.image_flags.version())
    atoms_.image_flags.hand_to_host(host_rows_, rows_);
}

void NamedAtoms::fetch_forces() {
  flush();
  atoms_.forces.hand_to_host(device_rows_, rows_);
}

void NamedAtoms::add_forces(double* host_forces, const std::function<void()>& add) {
  flush();
  // Other host code has brought all forces over, and more may follow.
  if (atoms_.forces.is_current_on_host()) {
    atoms_.forces.on_host(Access::modify);
    return add();
  }
  const auto force_of = [&](int row) { return host_forces + 3 * static_cast<std::size_t>(row); };
  for (const int row : rows_) std::fill_n(force_of(row), 3, 0.0);
  add();
  std::vector<double> added;
  for (const int row : rows_) added.insert(added.end(), force_of(row), force_of(row) + 3);
  context_.device().assign(added_forces_, context_.format().accums(added));
  adding_kernel()({added.size()}, static_cast<int>(added.size()), device_rows_, added_forces_,
                  atoms_.forces.on_device(Access::modify));
}

}  // namespace mdaccel
