#include "lib/atoms.h"

#include <utility>

namespace mdaccel {

using Element = AtomArray::Element;

Atoms::Atoms(Context& context, HostAtomsSource source)
    : positions(context, Element::coord, locate(&HostAtoms::positions), &order),
      anchors(
          context, Element::coord,
          [this] {
            host_anchors_.resize(3 * static_cast<std::size_t>(total()));
            return host_anchors_.data();
          },
          &order),
      velocities(context, Element::accum, locate(&HostAtoms::velocities), &order),
      forces(context, Element::accum, locate(&HostAtoms::forces), &order),
      types(context, Element::integer, locate(&HostAtoms::types)),
      groups(context, Element::integer, locate(&HostAtoms::groups)),
      masses(context, Element::accum, locate(&HostAtoms::masses)),
      molecules(context, Element::integer, locate(&HostAtoms::molecules)),
      ids(context, Element::integer, locate(&HostAtoms::ids)),
      special_counts(context, Element::integer, locate(&HostAtoms::special_counts)),
      special_ids(context, Element::integer, locate(&HostAtoms::special_ids)),
      context_(context),
      source_(std::move(source)) {}

void Atoms::forget() {
  positions.reset(total(), 3);
  anchors.reset(total(), 3);
  velocities.reset(owned(), 3);
  forces.reset(owned(), 3);
  attributes_changed();
  molecules.reset(total(), 1);
  ids.reset(total(), 1);
  special_counts.reset(owned(), 3);
  special_ids.reset(owned(), special_stride());
  counts_crossings_ = false;
}

void Atoms::reload() {
  layout_ = source_();
  forget();
  const auto count = static_cast<std::size_t>(total());
  context_.device().reserve(order.host_index, count * sizeof(int));
  context_.integer_kernel("number_in_order", "kernels/reorder.cl")({count}, total(), order.host_index);
}

void Atoms::attributes_changed() {
  types.reset(total(), 1);
  groups.reset(total(), 1);
  masses.reset(mass_is_per_atom() ? owned() : type_count(), 1);
}

std::vector<double>& Atoms::anchors_on_host() {
  anchors.on_host(Access::read);
  return host_anchors_;
}

Buffer& Atoms::crossings() {
  if (!std::exchange(counts_crossings_, true)) {
    context_.device().reserve(crossings_, owned() * sizeof(std::int64_t));
    context_.device().fill(crossings_, 0, owned() * sizeof(std::int64_t));
  }
  return crossings_;
}

void Atoms::take_crossings(const std::function<void(int, int, int, int)>& report) {
  if (!std::exchange(counts_crossings_, false)) return;
  const auto take_signed_digit = [](std::int64_t& packed) {
    constexpr std::int64_t base = std::int64_t{1} << CROSSING_BITS;
    const std::int64_t digit = ((packed + base / 2) & (base - 1)) - base / 2;
    packed = (packed - digit) / base;
    return static_cast<int>(digit);
  };
  const auto unpack = [&](const std::byte* piece, std::size_t offset, std::size_t bytes) {
    const auto* counts = reinterpret_cast<const std::int64_t*>(piece);
    for (std::size_t k = 0; k < bytes / sizeof(std::int64_t); ++k) {
      std::int64_t packed = counts[k];
      if (packed == 0) continue;
      const int a = take_signed_digit(packed);
      const int b = take_signed_digit(packed);
      report(static_cast<int>(offset / sizeof(std::int64_t) + k), a, b, static_cast<int>(packed));
    }
  };
  context_.device().download(crossings_, owned() * sizeof(std::int64_t), unpack);
}

}  // namespace mdaccel
