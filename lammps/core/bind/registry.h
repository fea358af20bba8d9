// These functions add styles to LAMMPS's factories.
#pragma once

#include <type_traits>

#include "lammps/core/bind/data_mask_survey.h"
#include "lammps/core/host/declarations.h"
#include "lammps/core/host/style_names.h"

namespace mdaccel::lammps {

/// Creates a pair, bonded or k-space style.
template <typename Style, typename Base>
Base* create_force_style(LAMMPS* lmp) {
  use_plain_names_in_commands(lmp);
  return new Style(lmp);
}

/// Registers a pair style as `name`/gpu.
template <typename Style>
void add_pair(LAMMPS* lmp, const std::string& name) {
  pair_factories(lmp).set(name + "/gpu", create_force_style<Style, Pair>);
}

/// Creates a style whose constructor takes the command's words as they are.
template <typename Style, typename Base>
Base* create_style(LAMMPS* lmp, int count, char** arguments) {
  return new Style(lmp, count, arguments);
}

/// Creates a fix or compute. Its constructor sees the plain name, since some choose by it how to read their words.
template <typename Style, typename Base>
Base* create_under_plain_name(LAMMPS* lmp, int count, char** words) {
  use_plain_names_in_commands(lmp);
  drop_suffixes_of_restarted_fixes(lmp);
  CommandWords command(count, words);
  command.words()[2] = plain_name(words[2]);
  auto* style = new Style(lmp, count, command.pointers());
  style->gets_suffix_back = command.words()[2] != words[2];
  return style;
}

/// Registers a fix as `name`/gpu. `on_host` declares what the CPU style needs, for when the fix runs on the host.
template <typename Style>
void add_fix(LAMMPS* lmp, const std::string& name, const std::optional<HostUses>& on_host = std::nullopt) {
  fix_factories(lmp).set(name + "/gpu", create_under_plain_name<Style, Fix>);
  if (on_host) declare_host_fix(lmp, name, *on_host);
  if constexpr (std::is_base_of_v<Observer, Style>) declare_fix_trait(lmp, name, FixTrait::observes);
}

/// Registers a compute as `name`/gpu. `on_host` declares what the CPU style reads, for when it runs on the host.
template <typename Style>
void add_compute(LAMMPS* lmp, const std::string& name, Reach on_host = Reach::ghosts_and_lists) {
  compute_factories(lmp).set(name + "/gpu", create_under_plain_name<Style, Compute>);
  if (on_host != Reach::ghosts_and_lists) declare_host_compute(lmp, name, on_host);
}

}  // namespace mdaccel::lammps
