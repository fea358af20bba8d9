// The least that a host engine must do for a System: hold atoms, and carry them between ranks.
#pragma once

#include <cmath>
#include <random>

#include "lib/domain/box_geometry.h"
#include "lib/system/system.h"
#include "tests/support/targets.h"

namespace mdaccel::test {

/// Image flags in one word, with no face crossed.
constexpr int no_crossings = 512 | 512 << 10 | 512 << 20;

struct ToyAtom {
  int id;
  int type;
  int groups;
  int image_flags;
  double charge;
  Vec3 position;
  Vec3 velocity;
  Vec3 force;
};

/// So many of each edge.
inline Vec3 along_edges(const Box& box, const Vec3& share) {
  const BoxMatrix edges = edges_of(box);
  return {edges[0] * share[0] + box.xy * share[1] + box.xz * share[2], edges[1] * share[1] + box.yz * share[2],
          edges[2] * share[2]};
}

inline Vec3 fractions_in(const Box& box, const Vec3& point) {
  const BoxMatrix edges = edges_of(box);
  const double c = (point[2] - box.low[2]) / edges[2];
  const double b = (point[1] - box.low[1] - box.yz * c) / edges[1];
  return {(point[0] - box.low[0] - box.xy * b - box.xz * c) / edges[0], b, c};
}

/// The k-vector with so many periods along each edge, over 2 pi.
inline Vec3 kvector_of(const Box& box, const Vec3& periods) {
  const BoxMatrix edges = edges_of(box);
  const double x = periods[0] / edges[0];
  const double y = (periods[1] - box.xy * x) / edges[1];
  return {x, y, (periods[2] - box.xz * x - box.yz * y) / edges[2]};
}

inline Vec3 plus_times(const Vec3& a, double factor, const Vec3& b) {
  return {a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]};
}
inline double dot_of(const Vec3& a, const Vec3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline double distance_between(const Vec3& a, const Vec3& b) {
  const Vec3 d = plus_times(a, -1, b);
  return std::sqrt(dot_of(d, d));
}

/// Atom k has the ID k + 1. The two types have the masses 1 and 2, and every third atom is in the group with bit 2.
inline std::vector<ToyAtom> random_atoms(int count, const Box& box, const Bounds& share = {{0, 0, 0}, {1, 1, 1}}) {
  std::mt19937 random(count);
  const auto within = [&](const Bounds& bounds) {
    Vec3 point{};
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = bounds.low[axis] + (bounds.high[axis] - bounds.low[axis]) * std::ldexp(random(), -32);
    return point;
  };
  const Bounds unit{{-1, -1, -1}, {1, 1, 1}};
  std::vector<ToyAtom> atoms(count);
  for (int k = 0; k < count; ++k) {
    atoms[k] = {k + 1,
                k % 2 + 1,
                k % 3 == 0 ? 3 : 1,
                no_crossings,
                k % 2 == 0 ? 0.75 : -0.75,
                plus_times(box.low, 1, along_edges(box, within(share))),
                within(unit),
                within(unit)};
  }
  return atoms;
}

/// The box cut at these fractions along x and y, as one rank sees it.
inline Domain split_domain(const Box& box, double cutoff, const std::vector<double>& x_cuts,
                           const std::vector<double>& y_cuts = {0, 1}) {
  Domain domain{box, 3, std::nullopt, cutoff};
  domain.halo_cutoff = cutoff;
  for (std::size_t i = 1; i < x_cuts.size(); ++i) {
    for (std::size_t j = 1; j < y_cuts.size(); ++j)
      domain.subdomains.push_back({{x_cuts[i - 1], y_cuts[j - 1], 0}, {x_cuts[i], y_cuts[j], 1}});
  }
  return domain;
}

inline int owner_of(const Domain& domain, const Vec3& point) {
  const Vec3 s = fractions_in(domain.box, point);
  const auto holds = [&](const Bounds& b) {
    return s[0] >= b.low[0] && s[0] < b.high[0] && s[1] >= b.low[1] && s[1] < b.high[1];
  };
  return static_cast<int>(std::find_if(domain.subdomains.begin(), domain.subdomains.end(), holds) -
                          domain.subdomains.begin());
}

class ToyHost {
 public:
  /// Keeps this rank's share of `all`, and sorts it on the device.
  ToyHost(const Target& target, Domain domain, const std::vector<ToyAtom>& all,
          std::unique_ptr<Communicator> ranks = std::make_unique<Communicator>(), const Tuning& tuning = {})
      : context(choose_device(target.request()), tuning),
        ids_(all.size()),
        types_(all.size()),
        groups_(all.size()),
        image_flags_(all.size()),
        charges_(all.size()),
        positions_(all.size()),
        velocities_(all.size()),
        forces_(all.size()) {
    domain.rank = ranks->rank();
    context.join(std::move(ranks));
    for (const ToyAtom& atom : all) {
      if (owner_of(domain, atom.position) == domain.rank) put(owned_++, atom);
    }
    system.packed().migration().carry = [this](const ExchangePlan& plan) { carry(plan); };
    system.load(domain);
    EXPECT_TRUE(system.rebuild(Wrap::none));
  }

  /// In the host's order, with what the device has done to them.
  std::vector<ToyAtom> atoms() {
    Atoms& arrays = system.atoms();
    for (AtomArray* array : {&arrays.positions, &arrays.velocities, &arrays.forces, &arrays.image_flags})
      array->on_host(Access::read);
    std::vector<ToyAtom> all(owned_);
    for (int i = 0; i < owned_; ++i) all[i] = get(i);
    return all;
  }

  /// The ID of each owned and remote atom, in the host's order. All ranks must call it together.
  std::vector<int> ids() {
    return context.device().read<int>(system.atoms().ids.with_remote(), system.atoms().total());
  }
  /// The same in the device's order, followed by the periodic ghosts.
  std::vector<int> packed_ids() {
    const std::vector<int> in_host_order = ids();
    std::vector<int> result = context.device().read<int>(system.atoms().order.host_index, system.packed().count());
    for (int& index : result) index = in_host_order.at(index);
    return result;
  }

  Context context;
  System system{context, [this] { return layout(); }};

 private:
  HostAtoms layout() {
    HostAtoms host;
    host.owned = owned_;
    host.type_count = static_cast<int>(masses_.size());
    host.masses = masses_.data();
    host.ids = ids_.data();
    host.types = types_.data();
    host.groups = groups_.data();
    host.image_flags = image_flags_.data();
    host.image_words = 1;
    host.charges = charges_.data();
    host.positions = positions_.front().data();
    host.velocities = velocities_.front().data();
    host.forces = forces_.front().data();
    return host;
  }

  ToyAtom get(int i) const {
    return {ids_[i], types_[i], groups_[i], image_flags_[i], charges_[i], positions_[i], velocities_[i], forces_[i]};
  }

  void put(int i, const ToyAtom& atom) {
    ids_.at(i) = atom.id;
    types_[i] = atom.type;
    groups_[i] = atom.groups;
    image_flags_[i] = atom.image_flags;
    charges_[i] = atom.charge;
    positions_[i] = atom.position;
    velocities_[i] = atom.velocity;
    forces_[i] = atom.force;
  }

  void carry(const ExchangePlan& plan) {
    const std::size_t neighbor_ranks = plan.neighbor_ranks.size();
    std::vector<std::vector<ToyAtom>> leaving(neighbor_ranks);
    std::vector<std::vector<ToyAtom>> arriving(neighbor_ranks);
    std::vector<int> counts(neighbor_ranks);
    for (std::size_t k = 0; k < neighbor_ranks; ++k) {
      for (const int i : plan.leavers[k]) leaving[k].push_back(get(i));
      counts[k] = static_cast<int>(leaving[k].size());
    }
    counts = context.ranks().swap_counts(plan.neighbor_ranks, counts);
    std::vector<Communicator::Swap> swaps(neighbor_ranks);
    for (std::size_t k = 0; k < neighbor_ranks; ++k) {
      arriving[k].resize(counts[k]);
      swaps[k] = {plan.neighbor_ranks[k], leaving[k].data(), leaving[k].size() * sizeof(ToyAtom), arriving[k].data(),
                  arriving[k].size() * sizeof(ToyAtom)};
    }
    context.ranks().exchange(swaps);
    for (const auto& [from, to] : plan.moves) put(to, get(from));
    owned_ = plan.kept;
    for (const std::vector<ToyAtom>& from_neighbor : arriving) {
      for (const ToyAtom& atom : from_neighbor) put(owned_++, atom);
    }
  }

  int owned_ = 0;
  std::array<double, 2> masses_{1, 2};
  // Each has room for the atoms of all ranks.
  std::vector<int> ids_;
  std::vector<int> types_;
  std::vector<int> groups_;
  std::vector<int> image_flags_;
  std::vector<double> charges_;
  std::vector<Vec3> positions_;
  std::vector<Vec3> velocities_;
  std::vector<Vec3> forces_;
};

}  // namespace mdaccel::test
