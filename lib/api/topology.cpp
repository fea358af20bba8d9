#include "lib/api/topology.h"

#include <algorithm>

#include "lib/api/model_checks.h"

namespace mdaccel {
namespace {

// Returns each type's rest value if SHAKE holds it, and otherwise 0.
std::vector<double> held_values(const std::string& kind, const std::vector<int>& held, const BondedTypes& known) {
  std::vector<double> values(known.types.size());
  for (const int type : held) {
    const std::string name = kind + " type " + std::to_string(type);
    require_of_model(static_cast<std::size_t>(type) < values.size(), "SHAKE names the unknown " + name);
    values[type] = known.types[type].rest.value_or(0);
    require_of_model(values[type] > 0, "SHAKE cannot hold " + name + ", which has no positive r0 or theta0");
  }
  return values;
}

}  // namespace

SpecialPartners::SpecialPartners(const Bonded& bonds, std::size_t atoms, int depth) {
  if (bonds.types.empty() || depth == 0) return;
  std::vector<std::vector<int>> bonded_to(atoms);
  for (std::size_t k = 0; k < bonds.atoms.size(); ++k) bonded_to[bonds.atoms[k]].push_back(bonds.atoms[k ^ 1]);
  // Each row starts with its own atom, and grows by a search in breadth.
  std::vector<std::vector<int>> rows(atoms);
  for (std::size_t atom = 0; atom < atoms; ++atom) {
    std::vector<int>& row = rows[atom] = {static_cast<int>(atom)};
    std::size_t done = 0;
    for (int level = 0; level < 3; ++level) {
      for (const std::size_t end = row.size(); level < depth && done < end; ++done) {
        for (const int next : bonded_to[row[done]]) {
          if (std::find(row.begin(), row.end(), next) == row.end()) row.push_back(next);
        }
      }
      counts.push_back(static_cast<int>(row.size()) - 1);
    }
    stride = std::max(stride, counts.back());
  }
  ids.resize(atoms * stride);
  for (std::size_t atom = 0; atom < atoms; ++atom)
    std::transform(rows[atom].begin() + 1, rows[atom].end(), &ids[atom * stride], [](int index) { return index + 1; });
}

Constraints::Constraints(const Model& model, const BondedTypes& bond_types, const BondedTypes& angle_types)
    : holds_bond(model.bonds.types.size()), holds_angle(model.angles.types.size()) {
  const std::vector<double> lengths = held_values("bond", model.shake.bond_types, bond_types);
  const std::vector<double> openings = held_values("angle", model.shake.angle_types, angle_types);
  std::vector<int> degree(model.types.size());
  for (std::size_t k = 0; k < model.bonds.atoms.size(); ++k) {
    holds_bond[k / 2] = lengths[model.bonds.types[k / 2]] > 0;
    if (holds_bond[k / 2]) ++degree[model.bonds.atoms[k]];
  }

  std::vector<int> cluster_around(degree.size(), -1);
  for (std::size_t bond = 0; bond < holds_bond.size(); ++bond) {
    if (!holds_bond[bond]) continue;
    int center = model.bonds.atoms[2 * bond];
    int end = model.bonds.atoms[2 * bond + 1];
    if (degree[end] > degree[center]) std::swap(center, end);
    if (degree[end] > 1 || degree[center] > 3) {
      require_of_model(false, "a SHAKE cluster is one atom with up to three bonds, but those at atom " +
                                  std::to_string(center) + (degree[end] > 1 ? " form a chain" : " are more"));
    }
    if (cluster_around[center] < 0) {
      cluster_around[center] = static_cast<int>(clusters.size());
      clusters.push_back({{}, {center, -1, -1, -1}, 0});
    }
    HostShakeCluster& cluster = clusters[cluster_around[center]];
    const auto place = std::find(cluster.atom, cluster.atom + 4, -1) - cluster.atom;
    cluster.atom[place] = end;
    cluster.distance[place - 1] = lengths[model.bonds.types[bond]];
  }

  for (std::size_t angle = 0; angle < holds_angle.size(); ++angle) {
    const int* atoms = &model.angles.atoms[3 * angle];
    const double opening = openings[model.angles.types[angle]];
    if (opening == 0 || degree[atoms[1]] != 2) continue;
    HostShakeCluster& cluster = clusters[cluster_around[atoms[1]]];
    if (cluster.has_angle != 0 || std::minmax(atoms[0], atoms[2]) != std::minmax(cluster.atom[1], cluster.atom[2]))
      continue;
    const double a = cluster.distance[0];
    const double b = cluster.distance[1];
    cluster.distance[2] = std::sqrt(a * a + b * b - 2 * a * b * std::cos(opening));
    cluster.has_angle = 1;
    holds_angle[angle] = true;
  }
  for (const int type : model.shake.angle_types) {
    bool is_used = false;
    bool is_held = false;
    for (std::size_t angle = 0; angle < holds_angle.size(); ++angle) {
      is_used = is_used || model.angles.types[angle] == type;
      is_held = is_held || (model.angles.types[angle] == type && holds_angle[angle]);
    }
    require_of_model(is_held || !is_used, "SHAKE can hold no angle of type " + std::to_string(type) +
                                              "; its two bonds must be the only ones held at its middle atom");
  }
}

std::size_t Constraints::count() const {
  return std::count(holds_bond.begin(), holds_bond.end(), true) +
         std::count(holds_angle.begin(), holds_angle.end(), true);
}

}  // namespace mdaccel
