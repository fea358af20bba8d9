#include "lammps/core/bind/report/host_costs.h"

#include <algorithm>
#include <utility>

namespace mdaccel::lammps {

HostCosts::Charge::Charge(HostCosts& costs, Payers payers)
    : costs_(costs), payers_(std::move(payers)), outer_(costs.present_) {
  // The entries are made here, so that the destructor allocates nothing.
  for (const Payer& payer : payers_) costs_.seconds_.try_emplace(payer, 0);
  costs_.settle();
  costs_.present_ = &payers_;
}

HostCosts::Charge::~Charge() {
  costs_.settle();
  costs_.present_ = outer_;
}

void HostCosts::start() {
  seconds_.clear();
  of_uploads_.clear();
  start_ = Clock::now();
  settled_ = -seconds_waited_;
}

void HostCosts::charge_uploads() {
  if (present_ != &of_uploads_) of_uploads_ = *present_;
}

void HostCosts::end_uploads() {
  if (of_uploads_.empty()) return;
  settle();
  of_uploads_.clear();
}

void HostCosts::settle() {
  const double busy = std::chrono::duration<double>(Clock::now() - start_).count() - seconds_waited_;
  const double spent = busy - std::exchange(settled_, busy);
  for (const Payer& payer : *present_) seconds_[payer] += spent / static_cast<double>(present_->size());
}

std::optional<HostCosts::Cost> HostCosts::largest() {
  settle();
  const auto top = std::max_element(seconds_.begin(), seconds_.end(),
                                    [](const auto& one, const auto& other) { return one.second < other.second; });
  if (top == seconds_.end()) return std::nullopt;
  return Cost{top->first, top->second, top->second / std::chrono::duration<double>(Clock::now() - start_).count()};
}

}  // namespace mdaccel::lammps
