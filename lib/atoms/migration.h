#pragma once

#include <array>
#include <functional>
#include <vector>

#include "lib/atoms/atoms.h"
#include "lib/core/subsets.h"
#include "lib/domain/domain.h"

namespace mdaccel {

/// Tells the host what to do when atoms change ranks. Atoms are counted in its order.
struct ExchangePlan {
  std::vector<int> neighbor_ranks;
  /// For each neighbor rank, these are the atoms to send, with all that the host knows of them.
  std::vector<std::vector<int>> leavers;
  /// After the sending, each first atom takes the place of its second. The atoms from `kept` on are then dropped, and
  /// arrivals are appended.
  std::vector<std::array<int, 2>> moves;
  int kept = 0;
};

/// Hands the atoms that have left this rank's subdomain to their new owners. Only their rows reach the host.
class Migration {
 public:
  Migration(Context& context, Atoms& atoms) : context_(context), atoms_(atoms), leavers_(context) {}

  /// Wraps the atoms, exchanges those that have changed ranks, and leaves all in the host's order. Returns false, with
  /// none sent, if on any rank an atom has left the box or gone beyond the neighbor ranks.
  bool run(const Domain& domain);

  /// Carries out a plan on the host, which sends and receives the atoms.
  std::function<void(const ExchangePlan&)> carry;

 private:
  ExchangePlan exchange_plan(const std::vector<int>& neighbor_ranks, const std::vector<int>& leavers) const;

  Context& context_;
  Atoms& atoms_;
  Subsets leavers_;
  Buffer homes_;
  Buffer moves_;
};

}  // namespace mdaccel
