#pragma once

#include <vector>

#include "lib/pair_traits.h"
#include "lib/sites.h"

namespace mdaccel {

/// Each site's velocity and state, as one pair potential reads them.
class SiteTraits {
 public:
  SiteTraits(Context& context, Atoms& atoms, Sites& sites);

  /// Packs what the potential reads from the atoms as they are now.
  void refresh(const PairTraits& traits, PairHost* host);
  const Buffer& movements() const { return movements_; }
  const Buffer& states() const { return states_; }

 private:
  void pack_movements();
  void pack_states(AtomArray& values, int width, double scale);
  AtomArray& states_from_host();

  Context& context_;
  Atoms& atoms_;
  Sites& sites_;
  PairHost* host_ = nullptr;
  AtomArray host_velocities_;
  std::vector<StateValues> host_state_values_;
  AtomArray host_states_;
  Buffer movements_;
  Buffer states_;
};

}  // namespace mdaccel
