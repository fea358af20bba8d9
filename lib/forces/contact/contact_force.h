#pragma once

#include "lib/forces/contact/contact_histories.h"
#include "lib/forces/pair/pair_force.h"

namespace mdaccel {

/// Computes the forces and torques between spheres that touch, by a law that may remember each contact's history. The
/// potential's formula is such a law; see kernels/forces/contact/touch.h. The list's rules must go by the radii.
class ContactForce : public PairForce {
 public:
  ContactForce(Context& context, Atoms& atoms, PackedAtoms& packed);

  /// Sets the keeper of the histories, before the first rebuild. It must outlive every compute.
  void set_contact_host(ContactHost& host) { contact_host_ = &host; }

  void set_potential(const Potential& potential, const RulesFor& rules_for) override;
  void prepare_sort(Haste haste) override { histories_.save(haste); }
  void return_to_host() override { histories_.return_to(*contact_host_); }
  /// The forces could not be repeated in any case, since they advance the histories.
  bool can_overflow() const override { return false; }
  bool is_dissipative() const override { return true; }
  bool can_integrate() const override { return false; }
  bool sets_torques() const override { return true; }

 private:
  void build_lists(Haste haste) override;
  void launch_passes(const Request& request) override;
  geryon::Kernel& kernel(const char* name, Tallies tallies);
  void pack_grains(Tallies tallies);

  ContactHost* contact_host_ = nullptr;
  ContactHistories histories_;
  /// These three cover the ghosts too, while the host supplies those.
  AtomArray host_velocities_;
  AtomArray host_omega_;
  AtomArray host_masses_;
  Buffer laws_;
  Buffer grains_;
  Buffer packed_radii_;
};

}  // namespace mdaccel
