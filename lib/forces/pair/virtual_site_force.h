#pragma once

#include "lib/core/error.h"
#include "lib/forces/pair/pair_force.h"
#include "lib/forces/virtual_sites.h"

namespace mdaccel {

/// Computes a Coulomb term between charges that may sit on virtual sites, such as TIP4P's. The pair loop finds the
/// forces on the sites, which then go to their parent atoms.
class VirtualSiteForce : public PairForce {
 public:
  using PairForce::PairForce;

  /// Returns the sites, which the caller must set after each load of the atoms.
  VirtualSites& sites() { return sites_; }
  bool reaches_remote() const override { return true; }

 private:
  void launch_passes(const Request& request) override {
    check_order(!request.stage.final_integrate, "a term with virtual sites carries out no Verlet stage");
    sites_.move();
    LoopInputs inputs;
    inputs.virtual_sites = &sites_.postypes();
    packed_.launch_overlapped(
        pair_loop({sites_.forces(), ForceUpdate::overwrite, request.tallies, request.stage}, std::move(inputs)));
    sites_.spread_forces(request.forces, request.update);
    if (request.tallies == Tallies::per_atom) sites_.spread_tallies(atom_tallies_);
  }

  VirtualSites sites_{context_, atoms_, packed_};
};

}  // namespace mdaccel
