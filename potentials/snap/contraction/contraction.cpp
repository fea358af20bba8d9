#include "potentials/snap/contraction/contraction.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <iterator>
#include <numeric>
#include <utility>

#include "potentials/snap/angular_momentum.h"

namespace mdaccel {
namespace {

using Factor = SnapComponents::Factor;

/// Says how z^j_(j1 j2) enters a sum: with this factor, and for this component or SNAP_NONE.
struct Role {
  int component = SNAP_NONE;
  double factor = 0;
};

/// Holds an item while it is not yet in a task. The weights are for one element after the other.
struct RowProduct {
  SnapItem item;
  std::vector<double> weights;
  std::vector<int> components;
  int cost;
};

template <typename Work, typename CostOf>
int total_of(const std::vector<Work>& list, const CostOf& cost_of) {
  return std::accumulate(list.begin(), list.end(), 0, [&](int sum, const Work& work) { return sum + cost_of(work); });
}

// Cuts a list into so many stretches of about the same cost.
template <typename Work, typename CostOf>
std::vector<std::vector<Work>> cut_evenly(std::vector<Work> list, int count, const CostOf& cost_of) {
  const double total = total_of(list, cost_of);
  std::vector<std::vector<Work>> stretches(count);
  int before = 0;
  for (Work& work : list) {
    const double middle = before + cost_of(work) / 2.0;
    before += cost_of(work);
    stretches[static_cast<int>(middle / total * count)].push_back(std::move(work));
  }
  return stretches;
}

/// Makes the plans of one descriptor.
class Planner {
 public:
  /// Unless `beta` is empty, it goes into the weights; see SnapModel.
  Planner(const SnapDescriptor& descriptor, std::vector<double> beta)
      : descriptor_(descriptor),
        components_(descriptor),
        beta_(std::move(beta)),
        elements_(beta_.empty() ? 1 : descriptor.element_count()),
        degrees_(descriptor.twojmax / 2 + 1) {
    for (int j1 = 0; j1 <= descriptor.twojmax; ++j1) {
      for (int j2 = 0; j2 <= j1; ++j2) add_section(j1, j2);
    }
  }

  /// Makes the passes, and calls `add_tasks(pass)` for each.
  template <typename AddTasks>
  Contraction plan(int most_code, const AddTasks& add_tasks) {
    cut_into_passes(most_code);
    for (Contraction::Pass& pass : plan_.passes) {
      pass.first_task = static_cast<int>(plan_.tasks.size());
      add_tasks(pass);
      pass.tasks = static_cast<int>(plan_.tasks.size()) - pass.first_task;
    }
    return finish();
  }

  /// Returns the role of z in the component whose largest j it has.
  Role in_bispectrum(Factor first, Factor second, Factor third) const {
    if (third.j < first.j) return {};
    return {components_.index_of(first, second, third), descriptor_.bnormflag ? 1.0 / (third.j + 1) : 1};
  }

  /// Returns the role of z in the slope by its third factor. B / (j + 1) does not depend on the order of the factors.
  /// Those with equal j give equal slopes, so one stands for them all, as it does in LAMMPS even if their channels
  /// differ.
  Role in_adjoint(Factor first, Factor second, Factor third) const {
    const int component = third.j >= first.j    ? components_.index_of(first, second, third)
                          : third.j >= second.j ? components_.index_of(third, second, first)
                                                : components_.index_of(second, third, first);
    const int equals = 1 + (first.j == third.j ? 1 : 0) + (second.j == third.j ? 1 : 0);
    return {component, equals * (descriptor_.bnormflag ? 1.0 : std::max(first.j, third.j) + 1) / (third.j + 1)};
  }
  using RoleOf = Role (Planner::*)(Factor, Factor, Factor) const;

  /// Appends the products of a section whose rows add up to m. `channels` counts the three channels, the last fastest.
  void list_products(std::vector<RowProduct>& products, RoleOf role_of, int section, int channels, int m) {
    const int count = descriptor_.channels();
    const Factor first{plan_.sections[section].j1, channels / (count * count)};
    const Factor second{plan_.sections[section].j2, channels / count % count};
    if ((first.j + second.j + m) % 2 != 0) return;
    const bool can_swap = first.j == second.j && first.channel == second.channel;
    for (int m1 = first.j; m1 >= -first.j; m1 -= 2) {
      const int m2 = m - m1;
      if (std::abs(m2) > second.j || ((m == 0 || can_swap) && m1 < m2)) continue;
      // A product also stands for its mirror image, and for that of the swapped rows, unless they are the same.
      const int copies = (m > 0 || m1 > 0 ? 2 : 1) * (m > 0 && can_swap && m1 > m2 ? 2 : 1);
      RowProduct product{{section, row_of(first, m1), row_of(second, m2), m},
                         std::vector<double>(static_cast<std::size_t>(elements_) * degrees_),
                         std::vector<int>(degrees_, SNAP_NONE),
                         (first.j + 1) * (second.j + 1)};
      int degrees = 0;
      for (int k = 0; k < degrees_; ++k) {
        const int j = top_of(m) - 2 * k;
        if (j < first.j - second.j || j > first.j + second.j) continue;
        const Role role = (this->*role_of)(first, second, {j, channels % count});
        const double weight = copies * sign_of(first, m1) * sign_of(second, m2) * role.factor *
                              clebsch_gordan(first.j, m1, second.j, m2, j);
        product.components[k] = role.component;
        for (int element = 0; element < elements_; ++element) {
          const double slope = beta_.empty() ? 1 : beta_[element * components_.count() + role.component];
          product.weights[element * degrees_ + k] = weight * slope;
          if (weight * slope != 0) degrees |= 1 << k;
        }
      }
      plan_.sections[section].degrees |= degrees;
      if (degrees != 0) products.push_back(std::move(product));
    }
  }

  /// Adds a task. Its products must be in the order of their sections.
  void add_task(SnapTask task, std::vector<RowProduct> products) {
    task.first_item = static_cast<int>(products_.size());
    plan_.tasks.push_back(task);
    std::move(products.begin(), products.end(), std::back_inserter(products_));
    products_.push_back({{SNAP_NONE, 0, 0, 0},
                         std::vector<double>(static_cast<std::size_t>(elements_) * degrees_),
                         std::vector<int>(degrees_, SNAP_NONE),
                         0});
  }

 private:
  Contraction finish() {
    for (const RowProduct& product : products_) {
      plan_.items.push_back(product.item);
      plan_.components.insert(plan_.components.end(), product.components.begin(), product.components.end());
    }
    for (int element = 0; element < elements_; ++element) {
      for (const RowProduct& product : products_)
        std::copy_n(&product.weights[element * degrees_], degrees_, std::back_inserter(plan_.weights));
    }
    return std::move(plan_);
  }

  /// Estimates the instructions of a section: its loads and its loop, and for each product its own and those of each j.
  int code_of(int index) const {
    const SnapSection& section = plan_.sections[index];
    const int degrees =
        (std::min(top_of(section.j1 + section.j2), section.j1 + section.j2) - section.j1 + section.j2) / 2 + 1;
    return 70 + (section.j1 + 1) * (section.j2 + 1) * (5 + 3 * degrees / 2);
  }

  void cut_into_passes(int most_code) {
    std::vector<int> all(plan_.sections.size());
    std::iota(all.begin(), all.end(), 0);
    const auto code = [&](int index) { return code_of(index); };
    if (total_of(all, code) <= most_code) return plan_.passes.push_back({all});
    for (int parity = 0; parity < 2; ++parity) {
      std::vector<int> own;
      std::copy_if(all.begin(), all.end(), std::back_inserter(own),
                   [&](int index) { return (plan_.sections[index].j1 + plan_.sections[index].j2) % 2 == parity; });
      const std::size_t first = plan_.passes.size();
      for (std::vector<int>& sections : cut_evenly(own, (total_of(own, code) - 1) / most_code + 1, code)) {
        if (!sections.empty())
          plan_.passes.push_back({std::move(sections), parity, plan_.passes.size() == first, /*is_last=*/false});
      }
      plan_.passes.back().is_last = true;
    }
  }

  /// Returns the largest j with the parity of `value`.
  int top_of(int value) const { return descriptor_.twojmax - (descriptor_.twojmax + value) % 2; }

  void add_section(int j1, int j2) {
    plan_.sections.push_back({j1, j2, 0, static_cast<int>(plan_.coefficients.size())});
    for (int m1 = j1; m1 >= -j1; m1 -= 2) {
      for (int m2 = j2; m2 >= -j2; m2 -= 2) {
        for (int k = 0; k < degrees_; ++k)
          plan_.coefficients.push_back(clebsch_gordan(j1, m1, j2, m2, top_of(j1 + j2) - 2 * k));
      }
    }
  }

  /// Returns a row as SnapItem names it.
  int row_of(Factor factor, int m) const {
    const int start = factor.channel * wigner_entry(descriptor_.twojmax + 1, 0, 0) +
                      wigner_entry(factor.j, (factor.j - std::abs(m)) / 2, 0);
    return m >= 0 ? start : -(start + factor.j);
  }
  /// Returns the sign that entry_in_row leaves out.
  static int sign_of(Factor factor, int m) { return m < 0 && (factor.j - m) / 2 % 2 != 0 ? -1 : 1; }

  const SnapDescriptor& descriptor_;
  SnapComponents components_;
  std::vector<double> beta_;
  int elements_;
  int degrees_;
  std::vector<RowProduct> products_;
  Contraction plan_;
};

}  // namespace

Contraction Contraction::for_adjoint(const SnapModel& model, int shares, int most_code) {
  const int channels = model.descriptor.channels();
  Planner planner(model.descriptor, model.beta);
  const auto add_row = [&](const Pass& pass, int m, int channel) {
    std::vector<RowProduct> products;
    for (const int section : pass.sections) {
      for (int pair = 0; pair < channels * channels; ++pair)
        planner.list_products(products, &Planner::in_adjoint, section, pair * channels + channel, m);
    }
    int share = 0;
    for (std::vector<RowProduct>& stretch : cut_evenly(std::move(products), shares, std::mem_fn(&RowProduct::cost)))
      planner.add_task({0, channel, m, share++}, std::move(stretch));
  };
  return planner.plan(most_code, [&](const Pass& pass) {
    for (int m = 0; m <= model.descriptor.twojmax; ++m) {
      for (int channel = 0; channel < channels && (pass.parity == SNAP_NONE || pass.parity == m % 2); ++channel)
        add_row(pass, m, channel);
    }
  });
}

Contraction Contraction::for_bispectrum(const SnapDescriptor& descriptor, int most_code) {
  const int channels = descriptor.channels();
  Planner planner(descriptor, {});
  return planner.plan(most_code, [&](const Pass& pass) {
    for (const int section : pass.sections) {
      for (int triple = 0; triple < channels * channels * channels; ++triple) {
        std::vector<RowProduct> products;
        for (int m = 0; m <= descriptor.twojmax; ++m)
          planner.list_products(products, &Planner::in_bispectrum, section, triple, m);
        if (!products.empty()) planner.add_task({0, triple % channels, 0, 0}, std::move(products));
      }
    }
  });
}

}  // namespace mdaccel
