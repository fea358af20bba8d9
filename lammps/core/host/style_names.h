// LAMMPS's code tells styles apart by their exact names, and writes those to files. So while one of its commands runs,
// a style goes by its plain name. Between commands it has the suffix again, since only under the name that it has can
// a pair style keep its coefficients, or a fix be replaced.
#pragma once

#include <string>
#include <vector>

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// A base of every style of mdaccel's whose name LAMMPS keeps.
struct SuffixedStyle {
  bool gets_suffix_back = false;
};

/// For good.
inline void drop_suffix(char* name) { name[plain_name(name).size()] = '\0'; }
void restore_suffix(SuffixedStyle& style, char*& name);

/// Makes this instance's commands use plain names from now on. Each style's factory calls it.
void use_plain_names_in_commands(LAMMPS* lmp);
/// These two are for `run every`, which has other commands between its runs.
void use_plain_names_in_run(LAMMPS* lmp);
void restore_suffixes(LAMMPS* lmp);

/// A restart file may have a fix's state under either name.
void drop_suffixes_of_restarted_fixes(LAMMPS* lmp);

/// A fix's or compute's command, for its constructor.
class CommandWords {
 public:
  CommandWords(int count, char** words) : words_(words, words + count) {}

  std::vector<std::string>& words() { return words_; }
  char** pointers();

 private:
  std::vector<std::string> words_;
  std::vector<char*> pointers_;
};

}  // namespace mdaccel::lammps
