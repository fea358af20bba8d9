#include "lib/api/model_checks.h"

#include <algorithm>
#include <cmath>

#include "lib/core/error.h"
#include "lib/forces/pair/pair_potential.h"

namespace mdaccel {
namespace {

bool is_positive(double value) { return value > 0 && std::isfinite(value); }

template <typename Value, typename Predicate>
void check_each_atom(const std::vector<Value>& values, std::size_t atoms, const std::string& name,
                     const std::string& complaint, const Predicate& is_good) {
  require_of_model(values.size() == atoms, "the arrays of each atom's type and " + name + " differ in length: " +
                                               std::to_string(atoms) + " and " + std::to_string(values.size()));
  const auto bad = std::find_if_not(values.begin(), values.end(), is_good);
  require_of_model(bad == values.end(),
                   "the " + name + " of atom " + std::to_string(bad - values.begin()) + " " + complaint);
}

void check_types(const Model& model, int count, const std::string& complaint) {
  const auto is_unknown = [&](int type) { return type < 0 || type >= count; };
  const auto bad = std::find_if(model.types.begin(), model.types.end(), is_unknown);
  if (bad == model.types.end()) return;
  require_of_model(false, "atom " + std::to_string(bad - model.types.begin()) + " has the unknown type " +
                              std::to_string(*bad) + ", which " + complaint + "; types count from 0 to " +
                              std::to_string(count - 1));
}

void check_terms(const Bonded& terms, const std::string& kind, std::size_t width, std::size_t atoms) {
  require_of_model(terms.atoms.size() == width * terms.types.size(),
                   "each " + kind + " needs one type and " + std::to_string(width) + " atoms");
  for (std::size_t term = 0; term < terms.types.size(); ++term) {
    const auto refuse = [&](const char* before, int number, const char* after) {
      require_of_model(false, kind + " " + std::to_string(term) + before + std::to_string(number) + after);
    };
    if (static_cast<std::size_t>(terms.types[term]) >= terms.coefficients.size())
      refuse(" has the unknown type ", terms.types[term], ", which has no coefficients; types count from 0");
    const int* first = &terms.atoms[width * term];
    for (const int* atom = first; atom != first + width; ++atom) {
      if (static_cast<std::size_t>(*atom) >= atoms) refuse(" names atom ", *atom, ", which does not exist");
      if (std::find(first, atom, *atom) != atom) refuse(" names atom ", *atom, " twice");
    }
  }
}

void check_setpoint(const std::optional<Setpoint>& target, const std::string& name, double least) {
  if (!target) return;
  require_of_model(is_positive(target->damp), "the damp of " + name + " must be positive");
  require_of_model(std::isfinite(target->start + target->stop), "the start or stop of " + name + " is not a number");
  require_of_model(std::min(target->start, target->stop) >= least,
                   "the start and stop of " + name + (least > 0 ? " must be positive" : " must not be negative"));
}

}  // namespace

void require_of_model(bool condition, const std::string& complaint) {
  if (!condition) throw Error("bad model: " + complaint);
}

void check_box(const Box& box) {
  for (int axis = 0; axis < 3; ++axis) {
    require_of_model(std::isfinite(box.high[axis] + box.low[axis] + box.xy + box.xz + box.yz),
                     "a bound or tilt of the box is not a number");
    require_of_model(box.high[axis] > box.low[axis], "the box is empty");
  }
}

void check_vectors(const std::vector<Vec3>& vectors, std::size_t atoms, const std::string& name) {
  check_each_atom(vectors, atoms, name, "is not a number",
                  [](const Vec3& v) { return std::isfinite(v[0] + v[1] + v[2]); });
}

void check_force_field(const Model& model) {
  const std::size_t atoms = model.types.size();
  require_of_model(atoms > 0 && atoms < std::size_t{1} << SPECIAL_SHIFT, "it needs the types of 1 to 2^30 - 1 atoms");
  require_of_model(model.potential != nullptr, "it has no potential");
  check_types(model, model.potential->type_count(), "the potential lacks");
  check_box(model.box);
  const NeighborSettings& neighbors = model.neighbors;
  require_of_model(neighbors.skin >= 0 && neighbors.every > 0 && neighbors.delay >= 0,
                   "the skin and the delay must not be negative, and every must be positive");
  const Units& u = model.units;
  for (const double constant : {u.boltz, u.mvv2e, u.nktv2p, u.qqr2e, u.angstrom, u.qelectron})
    require_of_model(is_positive(constant), "the constants of its units must be positive");
  if (!model.charges.empty())
    check_each_atom(model.charges, atoms, "charge", "is not a number", [](double q) { return std::isfinite(q); });
  if (!model.radii.empty()) {
    check_each_atom(model.radii, atoms, "radius", "is negative or not a number",
                    [](double radius) { return radius == 0 || is_positive(radius); });
  }
  check_terms(model.bonds, "bond", 2, atoms);
  check_terms(model.angles, "angle", 3, atoms);
  check_terms(model.dihedrals, "dihedral", 4, atoms);
  check_terms(model.impropers, "improper", 4, atoms);
  for (const auto& weights : {model.special_bonds.lj, model.special_bonds.coul}) {
    for (const double weight : weights)
      require_of_model(weight >= 0 && weight <= 1, "the weights of special bonds must lie between 0 and 1");
  }
}

void complete_for_dynamics(Model& model) {
  const std::size_t atoms = model.types.size();
  if (model.velocities.empty()) model.velocities.resize(atoms);
  check_vectors(model.positions, atoms, "position");
  check_vectors(model.velocities, atoms, "velocity");
  require_of_model(!model.masses.empty(), "it has no masses");
  const auto types = static_cast<int>(model.masses.size());
  check_types(model, types, "has no mass");
  require_of_model(model.potential == nullptr || model.potential->type_count() == types,
                   "the potential and the masses differ in their number of types");
  require_of_model(std::all_of(model.masses.begin(), model.masses.end(), is_positive), "masses must be positive");
  require_of_model(std::isfinite(model.timestep), "the timestep is not a number");
  require_of_model(model.shake.tolerance > 0 && model.shake.iterations > 0,
                   "SHAKE's tolerance and iterations must be positive");
  check_ensemble(model.ensemble, model.box);
}

void check_ensemble(const Ensemble& ensemble, const Box& box) {
  check_setpoint(ensemble.temp, "temp", std::numeric_limits<double>::min());
  check_setpoint(ensemble.press, "press", std::numeric_limits<double>::lowest());
  check_setpoint(ensemble.langevin, "langevin", 0);
  require_of_model(!ensemble.temp || !ensemble.langevin, "an ensemble takes temp or langevin, but not both");
  require_of_model(!ensemble.press || box.periodic == Box().periodic, "a barostat needs a periodic box");
}

}  // namespace mdaccel
