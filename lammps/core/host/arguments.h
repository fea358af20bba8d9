// Many of LAMMPS's styles keep their settings private, so their subclasses here keep the command's words.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "lammps/core/host/style_names.h"

namespace mdaccel::lammps {

/// Keeps the words of the command that made a fix or compute.
class Arguments : public SuffixedStyle {
 public:
  Arguments(int count, char** words) : words_(words + 3, words + count) {}
  // LAMMPS's destructors may throw.
  virtual ~Arguments() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  /// Returns the words after the style's name.
  const std::vector<std::string>& words() const { return words_; }
  bool has_word(const std::string& word) const { return std::find(words_.begin(), words_.end(), word) != words_.end(); }
  /// Returns the word after the keyword's last use, if there is one.
  std::optional<std::string> value_of(const std::string& keyword) const {
    std::optional<std::string> value;
    for (std::size_t k = 0; k + 1 < words_.size(); ++k) {
      if (words_[k] == keyword) value = words_[++k];
    }
    return value;
  }

 private:
  std::vector<std::string> words_;
};

/// Returns the group of a fix or compute in the form that tasks take: its groupbit, or 0 for all atoms.
template <typename Style>
int group_bits_of(const Style& style) {
  return style.igroup == 0 ? 0 : style.groupbit;
}

/// Extends a CPU fix so that it keeps its command's words and goes by its plain name during a run. It computes as
/// before.
template <typename CpuStyle>
class FixWithArguments : public CpuStyle, public Arguments {
 public:
  FixWithArguments(LAMMPS* lmp, int count, char** words) : CpuStyle(lmp, count, words), Arguments(count, words) {}

  // Only a fix that was named in full has a suffix between commands, so that the same words can replace it. Some fixes
  // hide Fix::style behind a member of their own.
  void post_constructor() override {
    drop_suffix(this->Fix::style);
    CpuStyle::post_constructor();
  }

  // By now LAMMPS has matched the fix with its state in a restart file.
  int setmask() override {
    restore_suffix(*this, this->Fix::style);
    return CpuStyle::setmask();
  }

  void init() override {
    use_plain_names_in_run(this->lmp);
    CpuStyle::init();
  }

  void post_run() override {
    CpuStyle::post_run();
    restore_suffixes(this->lmp);
  }
};

/// Extends a CPU compute so that it keeps its command's words and goes by its plain name. It computes as before.
template <typename CpuStyle>
class ComputeWithArguments : public CpuStyle, public Arguments {
 public:
  ComputeWithArguments(LAMMPS* lmp, int count, char** words) : CpuStyle(lmp, count, words), Arguments(count, words) {}

  void init() override {
    use_plain_names_in_run(this->lmp);
    CpuStyle::init();
  }
};

}  // namespace mdaccel::lammps
