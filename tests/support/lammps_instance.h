// A LAMMPS in this process, driven through its C library as users do.
#pragma once

#include <string>
#include <vector>

#include "tests/support/targets.h"

namespace mdaccel::test {

/// The host's source tree, as the build folder or the bundle has it.
std::filesystem::path lammps_source();
std::filesystem::path conformance_parts();
/// The commands that include one of them.
inline std::string part(const std::string& name) {
  return "variable parts index " + conformance_parts().string() + "\ninclude ${parts}/" + name + ".lmp\n";
}
std::string text_of(const std::filesystem::path& file);

class Lammps {
 public:
  /// Plain CPU LAMMPS, unless the flags say otherwise.
  explicit Lammps(const std::vector<std::string>& flags = {});
  /// With -sf gpu. `package` holds more keywords for `package gpu`.
  explicit Lammps(const Target& target, const std::string& package = "");
  Lammps(const Lammps&) = delete;
  Lammps& operator=(const Lammps&) = delete;
  ~Lammps();

  /// Throws std::runtime_error with LAMMPS's message.
  void run(const std::string& commands);
  double thermo(const char* keyword);
  /// As an equal-style variable.
  double evaluate(const std::string& formula);
  /// A per-atom property such as "x", a compute as "c_ID" or a fix as "f_ID", in the order of IDs.
  std::vector<double> per_atom(const std::string& name, int width = 3);
  /// The host's own array.
  double** array(const char* name);
  std::string log();
  /// The numbers in the last log line that matches `pattern`.
  std::vector<long> last_numbers(const std::string& pattern);
  /// From the report of the last run.
  long steps_with_copies() { return last_numbers("steps, (\\d+) with atom data copied").at(0); }
  void* handle() const { return handle_; }

 private:
  TemporaryFolder folder_;
  void* handle_ = nullptr;
};

/// RMS difference over the RMS of `expected`.
double relative_error(const std::vector<double>& found, const std::vector<double>& expected);

/// A hot fluid of 500 atoms and two types with lj/cut, but no fix.
extern const char* const fluid;
inline const std::string melt = std::string(fluid) + "fix 1 all nve\n";

}  // namespace mdaccel::test
