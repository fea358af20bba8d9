// The style whose base class is in LAMMPS's REACTION package.
#include <charconv>

#include "dump.h"
#include "fix_bond_react.h"
#include "lammps/core/bind/registry.h"
#include "lammps/core/bind/scheduled_fix.h"
#include "lammps/core/host/arguments.h"
#include "lammps/core/host/formulas/host_formulas.h"

namespace mdaccel::lammps {
namespace {

using namespace LAMMPS_NS::FixConst;

// Binds fix bond/react, which stays on the host. It looks for reactions every Nevery steps. On the other steps it only
// keeps its books and releases stabilized atoms, which takes nothing that the device changes.
class BondReact : public FixWithArguments<LAMMPS_NS::FixBondReact>, public ScheduledFix {
 public:
  BondReact(LAMMPS* lmp, int count, char** arguments) : FixWithArguments(lmp, count, arguments) {
    for (std::size_t k = 0; k + 1 < words().size(); ++k) {
      if (words()[k] == "prob") probabilities_.push_back(words()[k + 1]);
      if (words()[k] != "react" || k + 3 >= words().size()) continue;
      // A variable may make it act on any step.
      const std::string& word = words()[k + 3];
      int interval = 0;
      const bool is_number =
          std::from_chars(word.data(), word.data() + word.size(), interval).ptr == word.data() + word.size();
      intervals_.push_back(is_number && interval > 0 ? interval : 1);
    }
    if (!intervals_.empty()) Fix::nevery = *std::min_element(intervals_.begin(), intervals_.end());
  }

  int rare_hooks() const override {
    // It evaluates the probabilities on every step, and later releases count down how long an image shows a reaction.
    const bool is_rare = Fix::nevery > 1 && depends_on_time_alone(lmp, probabilities_) && !draws_images();
    return is_rare ? POST_INTEGRATE | POST_FORCE : 0;
  }

  // Its post_force numbers the molecules anew, which gives the same numbers until bonds or atoms change.
  int hooks_due(bigint step) const override {
    if (std::any_of(intervals_.begin(), intervals_.end(), [&](int interval) { return step % interval == 0; }))
      return POST_INTEGRATE | POST_FORCE;
    return step == last_forced_rebuild || step == update->firststep + 1 ? POST_FORCE : 0;
  }

  void pass(int hook) override {
    if (hook == POST_INTEGRATE) post_integrate();
  }

  // It forces a rebuild whenever it changes one of the two properties that its groups are made of.
  bool alone_changes(Fix& group) const override {
    int width = 0;
    const auto* property = static_cast<const char*>(group.extract("property", width));
    return property != nullptr &&
           (property == std::string_view("limit_tags") || property == std::string_view("statted_tags")) &&
           group.nevery == 1 && group.extract("region", width) == nullptr &&
           group.extract("variable", width) == nullptr;
  }

 private:
  bool draws_images() const {
    return std::any_of(output->dump, output->dump + output->ndump, [](const LAMMPS_NS::Dump* dump) {
      return dump->style == std::string_view("image") || dump->style == std::string_view("movie");
    });
  }

  std::vector<int> intervals_;
  std::vector<std::string> probabilities_;
};

}  // namespace

extern "C" void mdaccel_register_REACTION(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_fix<BondReact>(lmp, "bond/react", unlimited_uses);
  declare_fix_trait(lmp, "bond/react", FixTrait::picks_atoms_by_order);
}

}  // namespace mdaccel::lammps
