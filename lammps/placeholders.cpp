#include "lammps/placeholders.h"

#include <dlfcn.h>

#include <array>
#include <set>
#include <string>
#include <vector>

#include "library.h"

namespace mdaccel::lammps {
namespace {

// LAMMPS may keep the pointer in a list of the whole process, and read it until the very end.
const char* lasting(const std::string& name) {
  static auto& names = *new std::set<std::string>;
  return names.insert(name).first->c_str();
}

std::vector<std::string> unaccelerated_styles(void* lammps, const char* kind) {
  const std::set<std::string> accelerators{"gpu", "omp", "opt", "intel", "kk", "host", "device"};
  std::vector<std::string> names;
  std::array<char, 256> text{};
  for (int index = 0; lammps_style_name(lammps, kind, index, text.data(), text.size() - 1) != 0; ++index) {
    const std::string name = text.data();
    if (accelerators.count(name.substr(name.rfind('/') + 1)) == 0) names.push_back(name);
  }
  return names;
}

}  // namespace

void add_placeholders(void* lammps, void* handle, lammpsplugin_regfunc register_plugin) {
  // This is plugin_erase, which takes a style off the process's list of plugins and leaves it in the instance's
  // factory. Newer releases print a line for each entry of that list at every `clear`, and older ones give a second
  // instance nothing that is on it.
  const auto unlist =
      reinterpret_cast<void (*)(const char*, const char*)>(dlsym(RTLD_DEFAULT, "_ZN9LAMMPS_NS12plugin_eraseEPKcS1_"));
  const auto add = [&](const char* kind, const std::string& name) {
    lammpsplugin_t plugin{nullptr, kind, lasting(name), "a placeholder that refuses the GPU", "mdaccel", {}, handle};
    if (std::string(kind) == "fix" || std::string(kind) == "compute") {
      plugin.creator.v2 = [](void* owner, int, char**) -> void* { refuse_the_gpu(owner); };
    } else {
      plugin.creator.v1 = [](void* owner) -> void* { refuse_the_gpu(owner); };
    }
    register_plugin(&plugin, lammps);
    if (unlist != nullptr) unlist(kind, plugin.name);
  };
  // `package gpu` creates this fix, and -sf gpu issues that command.
  add("fix", "GPU");
  std::vector<const char*> kinds{"pair", "bond", "angle", "dihedral", "improper", "fix", "compute"};
  // An older LAMMPS may not take this kind from a plugin, and would say so for each style.
  if (lammps_version(lammps) >= 20250204) kinds.push_back("kspace");
  for (const char* kind : kinds) {
    for (const std::string& name : unaccelerated_styles(lammps, kind)) add(kind, name + "/gpu");
  }
}

}  // namespace mdaccel::lammps
