// What every pair style with a device version shares.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "lammps/core/bind/coefficient_edits.h"
#include "lammps/core/bind/device_terms.h"
#include "lammps/core/bind/fix_gpu.h"
#include "lammps/core/host/style_names.h"
#include "lib/forces/pair/formula.h"
#include "lib/forces/pair/pair_force.h"

namespace mdaccel::lammps {

/// The session's view of a pair style.
class DevicePair : public PairHost, public SuffixedStyle {
 public:
  /// False in a run that needs something which only the CPU style has.
  bool is_on_device() const { return session_ && on_device_; }

  /// Called after init_one. Pairs that are not assigned get the cutoff 0.
  virtual Potential potential(const PairSlot& slot) = 0;
  /// A style may be two terms, each with its own list.
  virtual int part_count() const { return 1; }
  virtual Potential second_part(const PairSlot& /*slot*/) { return nullptr; }
  virtual void second_part_was_loaded(PairForce& /*term*/, const Atoms& /*loaded*/) {}
  virtual bool weighs_special_bonds() const { return true; }
  /// Fills in the ghosts' values of a field pass, from the owned atoms'.
  virtual void exchange_fp(double* /*values*/) {}
  /// For AuxOutput::for_host.
  virtual void take_aux_output(int /*atom*/, const Vec3& /*sums*/) {}

  bool was_initialised() const { return session_ != nullptr; }
  /// False if an edit has left the style in a state that needs a set-up.
  virtual bool can_go_on() const = 0;

  bool cpu_takes_virial_from_forces = false;
  bool parameters_changed = true;
  Edit edit = Edit::none;
  /// What the device last got for each part.
  std::array<Potential, 2> sent_potentials;

 protected:
  void choose_placement(LAMMPS* lmp, bool device_can);
  /// Takes back the CPU style's request for a list, unless the host has to build one.
  void withdraw_list_request(LAMMPS* lmp, Pair& pair);
  /// Runs the term on the device, unless a resident step already has, and gives `pair` its tallies.
  PairForce& compute_on_device(Pair& pair, Tallies tallies);
  /// A CPU style that takes its virial from positions times forces counts those of the fixes' pre_force too. This adds
  /// them for the whole pair style, if `pair` is its first part.
  void add_virial_of_early_forces(LAMMPS* lmp, Pair& pair);
  void finish_run();
  void note(Edit latest) {
    edit = std::max(edit, latest);
    parameters_changed = true;
  }
  Session& session() { return *session_; }

 private:
  std::shared_ptr<Session> session_;
  bool on_device_ = false;
};

/// Lets a hybrid with CPU styles take its virial from positions times forces, as it does without mdaccel. Some of those
/// styles tally another number pair by pair.
void keep_hybrids_own_virial(LAMMPS* lmp);
/// The sum of positions times forces over the host's atoms, and with newton on over its ghosts.
std::array<double, 6> moment_of_forces(LAMMPS* lmp);
/// Adds that to `virial`.
void add_moment_of_forces(LAMMPS* lmp, double sign, double* virial);

/// A CPU pair style with its forces moved to the device. Parsing, mixing, single() and restarts are inherited.
template <typename CpuStyle>
class OnDevice : public CpuStyle, public DevicePair {
 public:
  explicit OnDevice(LAMMPS* lmp) : CpuStyle(lmp) {
    // The device sums the virial pair by pair; ghosts carry no forces for LAMMPS to take it from.
    cpu_takes_virial_from_forces = std::exchange(this->no_virial_fdotr_compute, 1) == 0;
  }

  void settings(int count, char** words) override {
    note(Edit::pair_style);
    CpuStyle::settings(count, words);
  }

  void coeff(int count, char** words) override {
    note(Edit::pair_coeff);
    CpuStyle::coeff(count, words);
  }

  bool can_go_on() const override { return this->allocated != 0 && device_can_run(); }

  void init_style() override {
    choose_placement(this->lmp, device_can_run());
    was_just_placed_ = true;
    if (!is_on_device()) return CpuStyle::init_style();
    {
      // Some CPU styles refuse newton off, which makes no difference here.
      const Temporarily newton(this->force->newton_pair, 1);
      CpuStyle::init_style();
    }
    withdraw_list_request(this->lmp, *this);
  }

  double init_one(int i, int j) override {
    parameters_changed = true;
    edit = Edit::none;
    // By now every sub-style is placed, and a compute that needs each one's virial can still overrule this.
    if (std::exchange(was_just_placed_, false)) keep_hybrids_own_virial(this->lmp);
    return CpuStyle::init_one(i, j);
  }

  void compute(int eflag, int vflag) override {
    if (!is_on_device()) return CpuStyle::compute(eflag, vflag);
    // Such a hybrid gets this style's virial in place of what the forces added here would give it.
    Pair& whole = *this->force->pair;
    const bool hybrid_sums_virial = &whole != this && whole.fdotr_is_set() != 0;
    this->ev_init(eflag, hybrid_sums_virial ? vflag | LAMMPS_NS::VIRIAL_PAIR : vflag);
    if (hybrid_sums_virial) add_moment_of_forces(this->lmp, 1, whole.virial);
    if (!hybrid_sums_virial && this->vflag_global != 0) add_virial_of_early_forces(this->lmp, *this);
    const Tallies tallies = tallies_for(this->evflag, this->eflag_atom || this->vflag_atom);
    guarded(this->lmp, [&] { after_compute(compute_on_device(*this, tallies)); });
    if (!hybrid_sums_virial) return;
    add_moment_of_forces(this->lmp, -1, whole.virial);
    for (int k = 0; k < 6; ++k) whole.virial[k] += this->virial[k];
  }

  double* velocities() override { return flat(this->atom->v); }

  void finish() override {
    CpuStyle::finish();
    finish_run();
    restore_suffixes(this->lmp);
  }

 protected:
  virtual bool device_can_run() const { return true; }
  virtual void after_compute(PairForce& /*term*/) {}

  /// Calls `coefficients(i, j)`, with LAMMPS's types, for each assigned pair.
  template <typename Function>
  auto pair_matrix(const PairSlot& slot, const Function& coefficients) const {
    std::vector<decltype(coefficients(1, 1))> matrix(slot.assigned.size());
    const int types = this->atom->ntypes;
    for (int k = 0; k < types * types; ++k) {
      if (slot.assigned[k]) matrix[k] = coefficients(k / types + 1, k % types + 1);
    }
    return matrix;
  }

  /// The same for styles that fill only the upper half of their matrices.
  template <typename Function>
  auto symmetric_matrix(const PairSlot& slot, const Function& coefficients) const {
    return pair_matrix(slot, [&](int i, int j) { return coefficients(std::min(i, j), std::max(i, j)); });
  }

 private:
  bool was_just_placed_ = false;
};

/// For a `Style` that gives the formula's numbers for types i <= j as `parameters(i, j)`.
template <typename Style, typename CpuStyle>
struct PlainPair : OnDevice<CpuStyle> {
  explicit PlainPair(LAMMPS* lmp) : OnDevice<CpuStyle>(lmp) {}

  Potential potential(const PairSlot& slot) override {
    return pair_potential(
        this->symmetric_matrix(slot, [&](int i, int j) { return static_cast<Style&>(*this).parameters(i, j); }));
  }
};

}  // namespace mdaccel::lammps
