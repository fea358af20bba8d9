#include "lib/neighbor/list_settings.h"

#include <algorithm>

namespace mdaccel {

KernelParams squared_cutoffs(const ListRules& rules, const NumberFormat& format) {
  std::vector<double> squared(rules.cutoffs.size());
  std::transform(rules.cutoffs.begin(), rules.cutoffs.end(), squared.begin(),
                 [&](double cutoff) { return cutoff > 0 ? format.squared(cutoff) : -1; });
  return format.reals(squared);
}

bool tells_partners_apart(const ListRules& rules, const Atoms& atoms) {
  return atoms.special_stride() > 0 &&
         std::any_of(rules.special.begin(), rules.special.end(),
                     [](const SpecialRule& rule) { return !rule.is_listed || rule.is_weighted(); });
}

KernelParams list_settings(const ListRules& rules, const Atoms& atoms, const Domain& domain, const NumberFormat& format,
                           SearchSize size) {
  return format.params<ListSettings>([&](auto& s) {
    s.cutoff_squared = format.squared(size.radius);
    s.atoms = size.atoms;
    s.types = atoms.type_count();
    s.rows = size.rows;
    s.rule_count = static_cast<int>(rules.exclusions.size());
    s.special_stride = atoms.special_stride();
    for (int k = 0; k < 3; ++k) {
      s.half_box[k] = (domain.box.periodic[k] ? domain.length(k) / 2 : 2 * domain.cutoff) / format.length_unit;
      s.special_level[k] = !rules.special[k].is_listed ? -1 : rules.special[k].is_weighted() ? k + 1 : 0;
    }
  });
}

}  // namespace mdaccel
