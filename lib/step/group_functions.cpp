#include "lib/step/group_functions.h"

#include "lib/ops/values/attributes.h"
#include "lib/ops/values/groups.h"

namespace mdaccel {
namespace {

// These are the bounds of an empty group in LAMMPS.
constexpr double far_bound = 1e20;

Value per_mass(const Value& sum, const Value& mass) {
  return calculate("ternary", calculate(">", mass, 0), sum / mass, 0);
}

}  // namespace

void GroupFunctions::forget(Kept kept) {
  for (auto& [name, sums] : sums_) {
    if (sums.kept == kept) sums.results.clear();
  }
}

std::uint64_t GroupFunctions::revision_of(const Task& task) const {
  unsigned reads = 0;
  for (const Operation& operation : task.operations()) reads |= operation.reads;
  std::uint64_t revision = atoms_.types.revision();
  for (const Field* field : atoms_.fields) revision += (field->traits().bit & reads) != 0 ? field->revision() : 0;
  return revision;
}

std::vector<Value> GroupFunctions::reduce(const std::string& function, const Subset& atoms,
                                          const std::vector<Value>& terms, bool finds_maxima) {
  const bool waits = atoms.kept == Kept::on_host;
  Sums& sums = sums_[function + (waits ? " host " : " ") + std::to_string(atoms.group_bits) + ' ' + atoms.name];
  if (!waits && !sums.results.empty()) return sums.results;
  Task task(context_, atoms.group_bits);
  if (!atoms.condition.is_known() || atoms.condition.number() == 0) ops::select_where(task, atoms.condition);
  for (const Value& term : terms) task.reduce(term, finds_maxima);
  const auto revision = revision_of(task);
  if (!sums.results.empty() && sums.revision == revision) return sums.results;

  const ReductionResult result = program_.add(std::move(task));
  const auto count = static_cast<int>(terms.size());
  std::vector<Value> results;
  if (waits) {
    for (int k = 0; k < count; ++k) results.emplace_back(result[k]);
  } else {
    if (!sums.room) sums.room.emplace(program_);
    const ScalarPlace place = sums.room->keep(result);
    for (int k = 0; k < count; ++k) results.push_back(values::scalar_at(place, k));
  }
  sums.kept = atoms.kept;
  sums.revision = revision;
  return sums.results = results;
}

Value3 GroupFunctions::sum_of(const char* function, const Subset& atoms, const Value3& terms) {
  const std::vector<Value> sums = reduce(function, atoms, {terms.begin(), terms.end()});
  return {sums[0], sums[1], sums[2]};
}

Value3 GroupFunctions::mean_by_mass(const char* function, const Subset& atoms, const Value3& vector) {
  const Value mass = values::mass();
  const std::vector<Value> sums = reduce(function, atoms, {mass * vector[0], mass * vector[1], mass * vector[2], mass});
  return {per_mass(sums[0], sums[3]), per_mass(sums[1], sums[3]), per_mass(sums[2], sums[3])};
}

Value3 GroupFunctions::arm(const Subset& atoms) { return values::unwrapped_position() - xcm(atoms); }

Value GroupFunctions::count(const Subset& atoms) { return reduce("count", atoms, {1})[0]; }
Value GroupFunctions::mass(const Subset& atoms) { return reduce("mass", atoms, {values::mass()})[0]; }
Value GroupFunctions::charge(const Subset& atoms) { return reduce("charge", atoms, {values::charge()})[0]; }
Value3 GroupFunctions::xcm(const Subset& atoms) { return mean_by_mass("xcm", atoms, values::unwrapped_position()); }
Value3 GroupFunctions::vcm(const Subset& atoms) { return mean_by_mass("vcm", atoms, values::velocity()); }
Value3 GroupFunctions::fcm(const Subset& atoms) { return sum_of("fcm", atoms, values::force()); }

Value GroupFunctions::fmax(const Subset& atoms) {
  const Value largest = reduce("fmax", atoms, {values::largest_force_component()}, /*finds_maxima=*/true)[0];
  return calculate("ternary", calculate(">", largest, 0), largest, 0);
}

Value GroupFunctions::fnorm(const Subset& atoms) {
  return calculate("sqrt", reduce("fnorm", atoms, {values::squared_force()})[0]);
}

std::vector<Value> GroupFunctions::bounds(const Subset& atoms) {
  const Value3 x = values::position();
  std::vector<Value> reach = reduce("bounds", atoms, {-x[0], x[0], -x[1], x[1], -x[2], x[2]}, /*finds_maxima=*/true);
  for (std::size_t k = 0; k < reach.size(); ++k) {
    const Value bound = calculate("ternary", calculate(">", reach[k], -far_bound), reach[k], -far_bound);
    reach[k] = k % 2 == 0 ? -bound : bound;
  }
  return reach;
}

Value GroupFunctions::gyration(const Subset& atoms) {
  const Value3 r = arm(atoms);
  const std::vector<Value> sums = reduce("gyration", atoms, {values::mass() * dot(r, r), values::mass()});
  return calculate("sqrt", per_mass(sums[0], sums[1]));
}

Value GroupFunctions::ke(const Subset& atoms) {
  const Value3 v = values::velocity();
  return reduce("ke", atoms, {values::mass() * dot(v, v)})[0] * 0.5;
}

Value3 GroupFunctions::angmom(const Subset& atoms) {
  return sum_of("angmom", atoms, values::mass() * cross(arm(atoms), values::velocity()));
}

Value3 GroupFunctions::torque(const Subset& atoms) {
  return sum_of("torque", atoms, cross(arm(atoms), values::force()));
}

std::vector<Value> GroupFunctions::inertia(const Subset& atoms) {
  const Value3 r = arm(atoms);
  const Value3 p = values::mass() * r;
  const Value3 squares{p[0] * r[0], p[1] * r[1], p[2] * r[2]};
  return reduce("inertia", atoms,
                {squares[1] + squares[2], squares[0] + squares[2], squares[0] + squares[1], -(p[0] * r[1]),
                 -(p[0] * r[2]), -(p[1] * r[2])});
}

Value GroupFunctions::of_atom(const std::string& name, Kept kept, const Value& value, double id) {
  // The value's own numbers may have changed.
  for (auto& [key, sums] : sums_) {
    if (key.rfind("atom ", 0) == 0) sums.results.clear();
  }
  return reduce("atom", {0, kept, 1, name}, {calculate("ternary", calculate("==", values::id(), id), value, 0)})[0];
}

}  // namespace mdaccel
