// These are the contact laws as the host holds them, in its own units.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "lib/forces/contact/contact_host.h"
#include "lib/forces/pair/pair_potential.h"

namespace mdaccel::granular {

#include "potentials/granular/granular.cl"
#include "potentials/granular/silbert.cl"

/// Holds the law of gran/hooke, gran/hooke/history or gran/hertz/history.
struct Silbert : SilbertLaw<double, double, double> {
  static constexpr const char* formula = "potentials/granular/silbert.cl";

  KernelParams params(const NumberFormat& format) const {
    return format.params<SilbertLaw>([&](auto& p) {
      p.normal_stiffness = normal_stiffness;
      p.tangential_stiffness = tangential_stiffness;
      p.normal_damping = normal_damping;
      p.tangential_damping = tangential_damping;
      p.friction = friction;
      p.is_hertzian = is_hertzian;
      p.limits_damping = limits_damping;
    });
  }
};

/// Holds a law of pair_style granular, or that of a granular wall.
struct Granular : GranularLaw<double, double, double> {
  static constexpr const char* formula = "potentials/granular/granular.cl";

  /// Copies the law into a GranularLaw of any precision.
  template <typename Law>
  void store(Law& p) const {
    const auto copy = [](const auto& from, auto& to) {
      to.stiffness = from.stiffness;
      to.damping = from.damping;
      to.friction = from.friction;
    };
    p.stiffness = stiffness;
    p.damping = damping;
    p.cohesion = cohesion;
    p.adhesion = adhesion;
    copy(sliding, p.sliding);
    copy(rolling, p.rolling);
    copy(twisting, p.twisting);
    p.normal_model = normal_model;
    p.damping_model = damping_model;
    p.spring = spring;
    p.rolls = rolls;
    p.twisting_model = twisting_model;
    p.limits_damping = limits_damping;
  }

  KernelParams params(const NumberFormat& format) const {
    return format.params<GranularLaw>([&](auto& p) { store(p); });
  }
};

/// Gives the column of the host's history that holds each number of a History, or -1 if there is none.
using HistoryColumns = std::array<int, HISTORY_SIZE>;

/// Gives a ContactForce a law for each pair of types that has one. The laws are listed row by row.
template <typename Law>
class ContactPotential : public PairPotential {
 public:
  /// `cutoff` is the longest distance at which any two spheres touch.
  ContactPotential(std::vector<std::optional<Law>> laws, int types, double cutoff)
      : laws_(std::move(laws)), types_(types), cutoff_(cutoff) {}

  const char* formula() const override { return Law::formula; }
  int type_count() const override { return types_; }
  double cutoff(int center, int neighbor) const override { return laws_[center * types_ + neighbor] ? cutoff_ : 0; }
  KernelParams pair_parameters(int center, int neighbor, const NumberFormat& format) const override {
    return laws_[center * types_ + neighbor].value_or(Law{}).params(format);
  }
  PairTraits traits() const override { return {ExtraData::none, AuxOutput::torque}; }

 private:
  std::vector<std::optional<Law>> laws_;
  int types_;
  double cutoff_;
};

}  // namespace mdaccel::granular
