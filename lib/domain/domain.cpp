#include "lib/domain/domain.h"

#include <algorithm>
#include <string>

#include "kernels/domain/records.h"
#include "lib/core/error.h"

namespace mdaccel {
namespace {

constexpr double most_atoms_and_ghosts = 1 << SPECIAL_SHIFT;
constexpr double most_cutoffs_across = 1e8;
constexpr int most_ghosts_each_way = (1 << (SHIFT_BITS - 1)) - 2;

double product(const std::array<int, 3>& counts) { return static_cast<double>(counts[0]) * counts[1] * counts[2]; }

template <typename Lattice>
void store_lattice(const Domain& domain, const NumberFormat& format, Lattice& lattice) {
  if (domain.host_bounds) return;
  const CoordScale scale(format.length_unit);
  for (int axis = 0; axis < 3; ++axis) scale.store(domain.length(axis), lattice.length[axis]);
  scale.store(domain.box.xy, lattice.xy);
  scale.store(domain.box.xz, lattice.xz);
  scale.store(domain.box.yz, lattice.yz);
}

}  // namespace

double Domain::shell(int axis, double distance) const {
  // A tilt slants the faces, so the same distance from them is a longer way along the edge.
  const double xy = box.xy / length(1);
  const double yz = box.yz / length(2);
  const Vec3 stretch{std::hypot(1.0, xy, xy * yz - box.xz / length(2)), std::hypot(1.0, yz), 1};
  // Single precision undoes tilts in floats.
  const double rounding = 1e-6 * (cutoff + std::abs(box.xy) + std::abs(box.xz) + std::abs(box.yz));
  return distance * stretch[axis] + rounding;
}

Bounds Domain::surroundings(int of_rank, double distance) const {
  const Bounds subdomain = is_split() ? subdomains[of_rank] : Bounds{{0, 0, 0}, {1, 1, 1}};
  Bounds bounds{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto place = [&](double fraction) {
      return fraction < 1 ? box.low[axis] + length(axis) * fraction : box.high[axis];
    };
    const double margin = distance > 0 ? shell(axis, distance) : 0;
    bounds.low[axis] = place(subdomain.low[axis]) - (has_ghosts(axis) || subdomain.low[axis] > 0 ? margin : 0);
    bounds.high[axis] = place(subdomain.high[axis]) + (has_ghosts(axis) || subdomain.high[axis] < 1 ? margin : 0);
  }
  return bounds;
}

Bounds Domain::bounds() const {
  if (host_bounds) return *host_bounds;
  const Bounds upright = surroundings(rank, cutoff);
  Bounds bounds = upright;
  const auto lean = [&](int axis, double tilt, int along) {
    const double at_low = tilt * (upright.low[along] - box.low[along]) / length(along);
    const double at_high = tilt * (upright.high[along] - box.low[along]) / length(along);
    bounds.low[axis] += std::min(at_low, at_high);
    bounds.high[axis] += std::max(at_low, at_high);
  };
  lean(0, box.xy, 1);
  lean(0, box.xz, 2);
  lean(1, box.yz, 2);
  return bounds;
}

void Domain::check_limits(int atoms, const NumberFormat& format) const {
  const Bounds extent = bounds();
  double with_ghosts = atoms;
  for (int axis = 0; axis < 3; ++axis) {
    if (!(extent.high[axis] - extent.low[axis] < most_cutoffs_across * cutoff)) {
      throw Error("the system is more than 1e8 neighbor cutoffs across, which is the limit; use a smaller box");
    }
    const double farthest = std::max(std::abs(extent.low[axis]), std::abs(extent.high[axis]));
    if (format.precision == Precision::single && farthest > CoordScale(format.length_unit).largest_length() / 4) {
      throw Error("single precision reaches only 1.6e7 neighbor cutoffs from the origin; use mixed precision");
    }
    if (!has_ghosts(axis)) continue;
    if (shell(axis, cutoff) > most_ghosts_each_way * length(axis)) {
      throw Error("the neighbor cutoff spans more than " + std::to_string(most_ghosts_each_way) +
                  " box lengths, which is the limit; replicate the box");
    }
    with_ghosts *= 1 + 2 * shell(axis, cutoff) / length(axis);
  }
  if (with_ghosts >= most_atoms_and_ghosts)
    throw Error("one device takes fewer than 2^30 atoms and ghosts; use more MPI ranks");
}

KernelParams Domain::lattice(const NumberFormat& format) const {
  return format.params<Lattice>([&](auto& lattice) { store_lattice(*this, format, lattice); });
}

KernelParams Domain::state(const NumberFormat& format, const Box& at_rebuild) const {
  static_assert(sizeof(BoxState<double, double, double>) <= BOX_BYTES);
  return format.params<BoxState>([&](auto& params) {
    store_bounds(box, format, params.bounds);
    store_bounds(at_rebuild, format, params.at_rebuild);
    for (int axis = 0; axis < 3; ++axis) params.has_images[axis] = has_ghosts(axis);
    params.has_lattice = !host_bounds;
    params.is_triclinic = is_triclinic;
  });
}

KernelParams Domain::periods(const NumberFormat& format) const {
  return format.params<Periods>([&](auto& periods) {
    store_lattice(*this, format, periods.lattice);
    for (int axis = 0; axis < 3; ++axis) periods.inverse_length[axis] = has_ghosts(axis) ? 1 / length(axis) : 0;
  });
}

KernelParams Domain::geometry(const NumberFormat& format) const {
  const CoordScale scale(format.length_unit);
  return format.params<BoxGeometry>([&](auto& geometry) {
    if (host_bounds) return;
    const Bounds reach = surroundings(rank, cutoff);
    for (int axis = 0; axis < 3; ++axis) {
      scale.store(box.low[axis], geometry.low[axis]);
      scale.store(box.high[axis], geometry.high[axis]);
      scale.store(reach.low[axis], geometry.reach_low[axis]);
      scale.store(reach.high[axis], geometry.reach_high[axis]);
      scale.store(std::max(reach.low[axis], reach.high[axis] - length(axis)), geometry.inner_low[axis]);
      scale.store(std::min(reach.high[axis], reach.low[axis] + length(axis)), geometry.inner_high[axis]);
      geometry.periodic[axis] = box.periodic[axis];
      geometry.has_ghosts[axis] = has_ghosts(axis);
    }
    geometry.xy_slope = box.xy / length(1);
    geometry.xz_slope = box.xz / length(2);
    geometry.yz_slope = box.yz / length(2);
  });
}

KernelParams Domain::wrapping(const NumberFormat& format, int image_words) const {
  return format.params<Wrapping>([&](auto& params) {
    std::copy(edge_rates.begin(), edge_rates.end(), params.edge_rates);
    params.flowing_groups = flowing_groups;
    params.image_words = image_words;
  });
}

BinGrid::BinGrid(const Bounds& bounds, double cutoff, int atoms, double requested_size) : origin_(bounds.low) {
  const auto lay_out = [&](double width, double x_share) {
    // A hair more than the cutoff's share, or the search would at times reach one row further.
    size_ = {1.001 * width * x_share, 1.001 * width, 1.001 * width};
    for (int axis = 0; axis < 3; ++axis) {
      count_[axis] = static_cast<int>((bounds.high[axis] - bounds.low[axis]) / size_[axis]) + 1;
    }
    return product(count_);
  };
  // Rows of bins are searched as one stretch, so short bins along x cost nothing but their table. Narrow rows pay only
  // while they still hold atoms.
  const double most_bins = std::min(4.0 * atoms + 4096, double{1 << 28});
  if (requested_size > 0) {
    lay_out(std::clamp(requested_size, cutoff / 4, 2 * cutoff), 0.5);
  } else if (lay_out(cutoff / 2, 0.5) > most_bins && lay_out(cutoff, 0.5) > most_bins) {
    lay_out(cutoff, 1);
  }
  stored_ = count_;
  while (product(stored_) > most_bins) {
    int& longest = *std::max_element(stored_.begin(), stored_.end());
    longest = (longest + 1) / 2;
  }
}

KernelParams BinGrid::params(const NumberFormat& format) const {
  const CoordScale scale(format.length_unit);
  return format.params<BinLayout>([&](auto& grid) {
    for (int axis = 0; axis < 3; ++axis) {
      scale.store(origin_[axis], grid.origin[axis]);
      scale.store(size_[axis], grid.size[axis]);
      grid.inverse_size[axis] = 1 / size_[axis];
      grid.scaled_size[axis] = static_cast<float>(size_[axis] / format.length_unit);
      grid.count[axis] = count_[axis];
      grid.stored[axis] = stored_[axis];
    }
    grid.stored_bins = stored_bins();
  });
}

}  // namespace mdaccel
