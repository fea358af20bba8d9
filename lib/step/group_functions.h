#pragma once

#include <map>
#include <optional>

#include "lib/step/kept_sums.h"

namespace mdaccel {

/// Finds LAMMPS's group functions, such as xcm, as values for tasks. It needs doubles for sums and positions.
class GroupFunctions {
 public:
  /// Says where sums are kept. For the host they are waited for.
  enum class Kept { on_host, on_device };

  /// Names the atoms that a function takes.
  struct Subset {
    /// This is 0 for all atoms.
    int group_bits;
    Kept kept;
    /// Only the atoms count for which this is not 0.
    Value condition = 1;
    /// Subsets with the same groups and name must have the same condition, from one call of `forget` to the next.
    std::string name = {};
  };

  GroupFunctions(Context& context, Atoms& atoms, StepProgram& program)
      : context_(context), atoms_(atoms), program_(program) {}

  /// Makes the next calls sum anew, if their sums were kept there. Those on the host also expire as the atoms change.
  void forget(Kept kept);

  /// Returns the sums or the maxima of up to eight terms, which must always be the same for the same `function`.
  std::vector<Value> reduce(const std::string& function, const Subset& atoms, const std::vector<Value>& terms,
                            bool finds_maxima = false);

  Value count(const Subset& atoms);
  Value mass(const Subset& atoms);
  Value charge(const Subset& atoms);
  Value3 xcm(const Subset& atoms);
  Value3 vcm(const Subset& atoms);
  Value3 fcm(const Subset& atoms);
  /// Returns the largest magnitude of any component of any force.
  Value fmax(const Subset& atoms);
  /// Returns the length of the vector of all forces.
  Value fnorm(const Subset& atoms);
  /// Returns the least and the greatest x, then those of y and z, at the positions in the box.
  std::vector<Value> bounds(const Subset& atoms);
  Value gyration(const Subset& atoms);
  /// Returns the kinetic energy, in mass times velocity squared.
  Value ke(const Subset& atoms);
  Value3 angmom(const Subset& atoms);
  Value3 torque(const Subset& atoms);
  /// Returns the inertia tensor about the center of mass, as xx, yy, zz, xy, xz, yz.
  std::vector<Value> inertia(const Subset& atoms);
  /// Returns `value` for the atom with this ID, or 0 if there is none. All atoms evaluate it. Lookups whose results are
  /// in use together need different names.
  Value of_atom(const std::string& name, Kept kept, const Value& value, double id);

 private:
  struct Sums {
    Kept kept = Kept::on_host;
    /// These are empty once they have been forgotten.
    std::vector<Value> results;
    std::uint64_t revision = 0;
    std::optional<KeptSums> room;
  };

  Value3 sum_of(const char* function, const Subset& atoms, const Value3& terms);
  Value3 mean_by_mass(const char* function, const Subset& atoms, const Value3& vector);
  Value3 arm(const Subset& atoms);
  std::uint64_t revision_of(const Task& task) const;

  Context& context_;
  Atoms& atoms_;
  StepProgram& program_;
  std::map<std::string, Sums> sums_;
};

}  // namespace mdaccel
