#pragma once

#include "lib/forces/manybody/many_body_force.h"
#include "lib/forces/pair/scattering_pair_force.h"

namespace mdaccel {

/// Computes a potential with a three-body part. The many-body loop scatters its forces, and the pair loop gathers them.
class ThreeBodyPairForce : public ScatteringPairForce {
 public:
  using ScatteringPairForce::ScatteringPairForce;

  ManyBodyForce& three_body() { return three_body_; }
  ScatteredSums& scattered() override { return three_body_; }

  void set_potential(const Potential& potential, const RulesFor& rules_for) override {
    PairForce::set_potential(potential, rules_for);
    const ManyBodyPotential& part = *potential->three_body();
    three_body_.set_potential(part);
    const ListRules rules = rules_for([&](int i, int j) { return part.cutoff(i, j); });
    three_body_.list().set_rules(part.finds_pairs ? rules.as_counted() : rules);
  }

  const Buffer& neighbor_counts() override {
    return (potential_->three_body()->finds_pairs ? three_body_.list() : list_).counts();
  }

  void list_sums(std::vector<BlockSums*>& sums) override {
    sums.insert(sums.end(), {&block_tallies_, &three_body_.block_tallies()});
  }

 private:
  void build_lists(Haste haste) override { three_body_.rebuild(list_, haste); }

  void launch_passes(const Request& request) override {
    three_body_.compute(request.tallies, list_);
    gather_in_pair_loop(request);
  }

  ManyBodyForce three_body_{context_, atoms_, packed_};
};

}  // namespace mdaccel
