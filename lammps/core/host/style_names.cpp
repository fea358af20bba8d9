#include "lammps/core/host/style_names.h"
#include "lammps/core/host/factories.h"

#include <array>
#include <memory>
#include <mutex>

#include "command.h"
#include "input.h"
#include "kspace.h"
#include "lammps/core/host/host_topology.h"
#include "pair_hybrid.h"

namespace mdaccel::lammps {
namespace {

using LAMMPS_NS::Command;

template <typename Hybrid>
struct SubStyles : Hybrid {
  static constexpr auto count = &SubStyles::nstyles;
  static constexpr auto objects = &SubStyles::styles;
  static constexpr auto names = &SubStyles::keywords;
};

struct RestartedFixes : LAMMPS_NS::Modify {
  static constexpr auto global_styles = &RestartedFixes::style_restart_global;
  static constexpr auto per_atom_styles = &RestartedFixes::style_restart_peratom;
};

struct NamedStyle {
  SuffixedStyle* style;
  char** name;
};

template <typename Style>
void add_if_ours(Style* style, char*& name, std::vector<NamedStyle>& found) {
  if (auto* ours = dynamic_cast<SuffixedStyle*>(style); ours != nullptr && name != nullptr)
    found.push_back({ours, &name});
}

template <typename Hybrid, typename Style>
void add_with_sub_styles(Style* style, char*& name, std::vector<NamedStyle>& found) {
  auto* hybrid = dynamic_cast<Hybrid*>(style);
  if (hybrid == nullptr) return add_if_ours(style, name, found);
  const int count = hybrid->*SubStyles<Hybrid>::count;
  char** names = hybrid->*SubStyles<Hybrid>::names;
  for (int m = 0; m < count; ++m) {
    // A hybrid that has a style under both names tells the two apart by the suffix.
    const bool has_twin = std::any_of(
        names, names + count, [&](const char* other) { return other != names[m] && other == plain_name(names[m]); });
    if (!has_twin || plain_name(names[m]) == names[m])
      add_if_ours((hybrid->*SubStyles<Hybrid>::objects)[m], names[m], found);
  }
}

std::vector<NamedStyle> named_styles(LAMMPS* lmp) {
  std::vector<NamedStyle> found;
  LAMMPS_NS::Force& force = *lmp->force;
  add_with_sub_styles<LAMMPS_NS::PairHybrid>(force.pair, force.pair_style, found);
  for_each_bonded_kind(lmp, [&](auto kind, auto* style, char*& name) {
    add_with_sub_styles<typename decltype(kind)::Hybrid>(style, name, found);
  });
  add_if_ours(force.kspace, force.kspace_style, found);
  // A fix that is being replaced has left a gap.
  for (int k = 0; k < lmp->modify->nfix; ++k) {
    if (Fix* fix = lmp->modify->fix[k]) add_if_ours(fix, fix->style, found);
  }
  return found;
}

// A compute cannot be replaced, and so has no use for its suffix.
void drop_suffixes_of_computes(LAMMPS* lmp) {
  for (int k = 0; k < lmp->modify->ncompute; ++k) {
    Compute* compute = lmp->modify->compute[k];
    if (dynamic_cast<SuffixedStyle*>(compute) != nullptr) drop_suffix(compute->style);
  }
}

// Gives every style of mdaccel's its plain name. Returns false if no name is to be restored.
bool take_suffixes_off(LAMMPS* lmp) {
  drop_suffixes_of_computes(lmp);
  bool any = false;
  for (const auto& [style, name] : named_styles(lmp)) {
    if (plain_name(*name) == *name) continue;
    drop_suffix(*name);
    any = style->gets_suffix_back = true;
  }
  return any;
}

// Keeps the suffixes off until the end of the scope.
class PlainNames {
 public:
  explicit PlainNames(LAMMPS* lmp) : lmp_(lmp), restores_(take_suffixes_off(lmp)) {}
  PlainNames(const PlainNames&) = delete;
  PlainNames& operator=(const PlainNames&) = delete;
  ~PlainNames() {
    if (restores_) restore_suffixes(lmp_);
  }

 private:
  LAMMPS* lmp_;
  bool restores_;
};

// A factory that has been replaced stays in its map under this name. LAMMPS lists none that starts with a capital.
std::string hidden(const std::string& name) { return "ORIGINAL " + name; }

// Runs one of LAMMPS's commands with the suffixes off.
class CommandWithPlainNames : public Command {
 public:
  CommandWithPlainNames(LAMMPS* lmp, Command* original) : Command(lmp), original_(original) {}

  void command(int count, char** words) override {
    const PlainNames names(lmp);
    original_->command(count, words);
  }

 private:
  std::unique_ptr<Command> original_;
};

Command* create_command(LAMMPS* lmp, std::size_t number) {
  return new CommandWithPlainNames(lmp, command_factories(lmp).find(hidden(std::to_string(number)))(lmp));
}

// A command's factory is a bare function that is not told the command's name, so each needs a function of its own.
template <std::size_t... numbers>
constexpr auto command_wrappers(std::index_sequence<numbers...> /*all*/) {
  return std::array<Command* (*)(LAMMPS*), sizeof...(numbers)>{
      [](LAMMPS* lmp) { return create_command(lmp, numbers); }...};
}

void wrap_commands(LAMMPS* lmp) {
  // With all of its packages, LAMMPS has about 50.
  static constexpr auto wrappers = command_wrappers(std::make_index_sequence<256>());
  const auto commands = command_factories(lmp);
  std::size_t number = 0;
  for (const std::string& name : commands.names()) {
    const auto factory = commands.find(name);
    if (name.rfind(hidden(""), 0) == 0 || std::count(wrappers.begin(), wrappers.end(), factory) > 0) continue;
    while (commands.find(hidden(std::to_string(number))) != nullptr) ++number;
    if (number >= wrappers.size()) return;
    commands.set(hidden(std::to_string(number)), factory);
    commands.set(name, wrappers[number]);
  }
}

// Takes the suffix off a word such as lj/cut/gpu, or lj/cut/gpu:2 for one of several in a hybrid, unless the style has
// kept it.
void drop_suffix_of_force_style(LAMMPS* lmp, std::string& word) {
  const std::string name = word.substr(0, word.find(':'));
  LAMMPS_NS::Force& force = *lmp->force;
  if (plain_name(name) == name) return;
  const bool has_kept_suffix = force.pair_match(name, 1, 1) != nullptr || force.bond_match(name) != nullptr ||
                               force.angle_match(name) != nullptr;
  if (!has_kept_suffix) word.replace(0, name.size(), plain_name(name));
}

enum class Variant { cpu, device };

template <auto factories, Variant variant>
auto* create_with_plain_names(LAMMPS* lmp, int count, char** words) {
  const PlainNames names(lmp);
  CommandWords command(count, words);
  drop_suffixes_of_force_styles(lmp, command);
  const std::string name = plain_name(words[2]) + (variant == Variant::device ? "/gpu" : "");
  return factories(lmp).find(hidden(name))(lmp, count, command.pointers());
}

// Wraps the factories of the styles whose commands name a force style or a compute, which they know by its name.
template <auto factories, Variant variant = Variant::cpu>
void wrap_styles(LAMMPS* lmp, std::initializer_list<const char*> names) {
  const auto styles = factories(lmp);
  for (const char* name : names) {
    const auto original = styles.find(name);
    if (original == nullptr || styles.find(hidden(name)) != nullptr) continue;
    styles.set(hidden(name), original);
    styles.set(name, create_with_plain_names<factories, variant>);
  }
}

}  // namespace

void restore_suffix(SuffixedStyle& style, char*& name) {
  if (!std::exchange(style.gets_suffix_back, false)) return;
  delete[] std::exchange(name, LAMMPS_NS::utils::strdup(plain_name(name) + "/gpu"));
}

void use_plain_names_in_commands(LAMMPS* lmp) {
  // Instances in several threads may share the factories.
  static std::mutex wrapping;
  const std::scoped_lock lock(wrapping);
  wrap_commands(lmp);
  wrap_styles<&fix_factories<>>(lmp, {"adapt", "adapt/fep", "pair"});
  wrap_styles<&compute_factories<>>(lmp,
                                    {"chunk/spread/atom", "fep", "gyration/shape/chunk", "pair", "pressure", "ti"});
  wrap_styles<&compute_factories<>, Variant::device>(lmp, {"pair/gpu"});
  // The style that is being made may check the names of the computes that it reads.
  drop_suffixes_of_computes(lmp);
}

void use_plain_names_in_run(LAMMPS* lmp) {
  if (lmp->update->whichflag != 0) take_suffixes_off(lmp);
}

void restore_suffixes(LAMMPS* lmp) {
  for (const auto& [style, name] : named_styles(lmp)) restore_suffix(*style, *name);
}

void drop_suffixes_of_restarted_fixes(LAMMPS* lmp) {
  const LAMMPS_NS::Modify& modify = *lmp->modify;
  std::for_each_n(modify.*RestartedFixes::global_styles, modify.nfix_restart_global, drop_suffix);
  std::for_each_n(modify.*RestartedFixes::per_atom_styles, modify.nfix_restart_peratom, drop_suffix);
}

void drop_suffixes_of_force_styles(LAMMPS* lmp, CommandWords& command) {
  const PlainNames names(lmp);
  for (std::size_t k = 3; k < command.words().size(); ++k) drop_suffix_of_force_style(lmp, command.words()[k]);
}

char** CommandWords::pointers() {
  pointers_.clear();
  for (std::size_t k = 0; k < words_.size(); ++k)
    pointers_.push_back(k < originals_.size() && words_[k] == originals_[k] ? originals_[k] : words_[k].data());
  return pointers_.data();
}

}  // namespace mdaccel::lammps
