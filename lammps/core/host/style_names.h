// LAMMPS's code tells styles apart by their exact names, and writes those to files. So while one of its commands runs,
// a style goes by its plain name. Between commands it has the suffix again, since only under the name that it has can
// a pair style keep its coefficients, or a fix be replaced.
#pragma once

#include <string>
#include <vector>

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// Every style of mdaccel's whose name LAMMPS keeps derives from this.
struct SuffixedStyle {
  bool gets_suffix_back = false;
};

/// Cuts /gpu off a name in place, and keeps no note to restore it.
inline void drop_suffix(char* name) { name[plain_name(name).size()] = '\0'; }
/// Puts /gpu back on the name if the style is marked to get it back.
void restore_suffix(SuffixedStyle& style, char*& name);

/// Makes this instance's commands use plain names from now on. Each style's factory calls it.
void use_plain_names_in_commands(LAMMPS* lmp);
/// Takes the suffixes off if a run is under way. This serves `run every`, which has other commands between its runs.
void use_plain_names_in_run(LAMMPS* lmp);
/// Puts /gpu back on every style that is marked to get it back.
void restore_suffixes(LAMMPS* lmp);

/// Takes the suffixes off the fixes that a restart file names, since it may have a fix's state under either name.
void drop_suffixes_of_restarted_fixes(LAMMPS* lmp);

/// Holds an editable copy of a fix's or compute's command, for its constructor.
class CommandWords {
 public:
  CommandWords(int count, char** words) : words_(words, words + count), originals_(words, words + count) {}

  std::vector<std::string>& words() { return words_; }
  /// Returns the words as LAMMPS takes them. An unchanged word keeps its address, since some styles read it
  /// after their constructor. Any other pointer holds until a word is changed.
  char** pointers();

 private:
  std::vector<std::string> words_;
  std::vector<char*> originals_;
  std::vector<char*> pointers_;
};

/// Takes the suffix off the force styles that the arguments of a fix or compute name.
void drop_suffixes_of_force_styles(LAMMPS* lmp, CommandWords& command);

}  // namespace mdaccel::lammps
