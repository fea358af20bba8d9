#include "mdaccel/units.h"

#include "lib/api/styles/value_reader.h"

namespace mdaccel {

// The constants have LAMMPS's digits, with which its potentials are fitted.
Units units(const std::string& style) {
  const std::map<std::string, Units> styles{
      {"lj", {}},
      {"metal", {8.617343e-5, 1.0364269e-4, 1.6021765e6, 14.399645, 1, 1}},
      {"real", {0.0019872067, 48.88821291 * 48.88821291, 68568.415, 332.06371, 1, 1}},
      {"si", {1.3806504e-23, 1, 1, 8.9876e9, 1e-10, 1.6021765e-19}},
  };
  return entry_named(styles, style, "units");
}

}  // namespace mdaccel
