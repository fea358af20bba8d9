// Many of LAMMPS's styles keep their settings private, so their subclasses here keep the command's words.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "lammps/core/host.h"

namespace mdaccel::lammps {

class Arguments {
 public:
  Arguments(int count, char** words) : words_(words + 3, words + count) {}
  // LAMMPS's destructors may throw.
  virtual ~Arguments() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  /// Those after the style's name.
  const std::vector<std::string>& words() const { return words_; }
  bool has_word(const std::string& word) const { return std::find(words_.begin(), words_.end(), word) != words_.end(); }
  /// The word after the keyword's last use.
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

/// Other styles and restart files know a style by its exact name, so the suffix comes off again.
inline void drop_suffix(char* style) { style[plain_name(style).size()] = '\0'; }

/// Of a fix or compute, as tasks take them: 0 for all atoms.
template <typename Style>
int group_bits_of(const Style& style) {
  return style.igroup == 0 ? 0 : style.groupbit;
}

template <typename CpuStyle>
class FixWithArguments : public CpuStyle, public Arguments {
 public:
  FixWithArguments(LAMMPS* lmp, int count, char** words)
      : CpuStyle(lmp, count, words),
        Arguments(count, words),
        was_named_with_suffix_(plain_name(words[2]) != words[2]) {}

  void post_constructor() override {
    // A fix can be replaced only under the name that it has.
    if (!was_named_with_suffix_ || this->restart_peratom != 0) drop_suffix(this->style);
    CpuStyle::post_constructor();
  }

 private:
  bool was_named_with_suffix_;
};

template <typename CpuStyle>
class ComputeWithArguments : public CpuStyle, public Arguments {
 public:
  ComputeWithArguments(LAMMPS* lmp, int count, char** words) : CpuStyle(lmp, count, words), Arguments(count, words) {}

  void init() override {
    drop_suffix(this->style);
    CpuStyle::init();
  }
};

}  // namespace mdaccel::lammps
