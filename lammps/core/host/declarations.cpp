#include "lammps/core/host/declarations.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "dump.h"

namespace mdaccel::lammps {
namespace {

using DeclaredNumbers = std::array<unsigned, 3>;

Fix* refuse_declaration_as_style(LAMMPS* lmp, int /*count*/, char** words) {
  lmp->error->all(FLERR, fmt::format("Unrecognized fix style '{}'", words[2]));
}

std::string start_of_entry(Topic topic, std::string_view style) { return heading_of(topic) + plain_name(style) + " "; }

std::string entry_of(Topic topic, std::string_view style, const DeclaredNumbers& numbers) {
  return start_of_entry(topic, style) + fmt::format("{} {} {} ", numbers[0], numbers[1], numbers[2]);
}

template <typename Enum>
std::string entry_of(Topic topic, std::string_view style, Enum value) {
  return entry_of(topic, style, DeclaredNumbers{static_cast<unsigned>(value), 0, 0});
}

void add_entry(LAMMPS* lmp, const std::string& entry) { fix_factories(lmp).set(entry, refuse_declaration_as_style); }

bool has_entry(LAMMPS* lmp, const std::string& entry) { return fix_factories(lmp).find(entry) != nullptr; }

Reach declared_reach(LAMMPS* lmp, Topic topic, std::string_view style) {
  return has_entry(lmp, entry_of(topic, style, Reach::owned_atoms)) ? Reach::owned_atoms : Reach::ghosts_and_lists;
}

}  // namespace

void declare_host_fix(LAMMPS* lmp, const std::string& name, const HostUses& uses) {
  const DeclaredNumbers numbers{uses.reads, uses.writes, static_cast<unsigned>(uses.invokes)};
  add_entry(lmp, entry_of(Topic::fix_uses, name, numbers));
}

void declare_fix_trait(LAMMPS* lmp, const std::string& name, FixTrait trait) {
  add_entry(lmp, entry_of(Topic::fix_trait, name, trait));
}

void declare_host_compute(LAMMPS* lmp, const std::string& name, Reach reach) {
  add_entry(lmp, entry_of(Topic::compute_reach, name, reach));
}

void declare_host_dump(LAMMPS* lmp, const std::string& name, Reach reach) {
  add_entry(lmp, entry_of(Topic::dump_reach, name, reach));
}

void declare_plain_host_force(LAMMPS* lmp, const std::string& kind, const std::string& name) {
  add_entry(lmp, entry_of(Topic::plain_force, kind + ":" + name, DeclaredNumbers{}));
}

bool is_plain_host_force(LAMMPS* lmp, std::string kind_and_name) {
  std::replace(kind_and_name.begin(), kind_and_name.end(), ' ', ':');
  return has_entry(lmp, entry_of(Topic::plain_force, kind_and_name, DeclaredNumbers{}));
}

std::optional<HostUses> declared_uses(LAMMPS* lmp, const Fix& fix) {
  const std::string start = start_of_entry(Topic::fix_uses, fix.style);
  const std::optional<std::string> found = fix_factories(lmp).name_that_starts(start);
  if (!found) return std::nullopt;
  const std::string& entry = *found;
  DeclaredNumbers numbers{};
  const char* next = entry.data() + start.size();
  for (unsigned& number : numbers) next = std::from_chars(next, entry.data() + entry.size(), number).ptr + 1;
  return HostUses{numbers[0], numbers[1], static_cast<Invokes>(numbers[2])};
}

bool has_trait(LAMMPS* lmp, const Fix& fix, FixTrait trait) {
  return has_entry(lmp, entry_of(Topic::fix_trait, fix.style, trait));
}

Reach reach_of(LAMMPS* lmp, const Compute& compute) { return declared_reach(lmp, Topic::compute_reach, compute.style); }

Reach reach_of(LAMMPS* lmp, const LAMMPS_NS::Dump& dump) { return declared_reach(lmp, Topic::dump_reach, dump.style); }

}  // namespace mdaccel::lammps
