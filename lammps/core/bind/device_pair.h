// These are the base classes of every pair style with a device version.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "lammps/core/bind/coefficient_edits.h"
#include "lammps/core/bind/device_terms.h"
#include "lammps/core/bind/fix_gpu.h"
#include "lammps/core/host/style_names.h"
#include "lib/forces/pair/formula.h"
#include "lib/system/system.h"

namespace mdaccel::lammps {

/// The session sees a pair style with a device version through this interface.
class DevicePair : public PairHost, public SuffixedStyle {
 public:
  /// Returns false in a run that needs something which only the CPU style has.
  bool is_on_device() const { return session_ && on_device_; }

  /// Returns the formula with the coefficients that init_one has mixed. Pairs that are not assigned get the cutoff 0.
  virtual Potential potential(const PairSlot& slot) = 0;
  /// Returns 1, or 2 for a style that is two terms, each with its own list.
  virtual int part_count() const { return 1; }
  /// Returns the second term's formula, if there are two.
  virtual Potential second_part(const PairSlot& /*slot*/) { return nullptr; }
  /// Returns the force term for one of the parts, which it puts into the system at `index` unless it is there already.
  virtual PairForce& place_term(System& system, std::size_t index, int /*part*/, const PairPotential& formula) {
    return system.place_term_for(index, formula);
  }
  /// Lets the style give its second term what that needs of newly loaded atoms.
  virtual void second_part_was_loaded(PairForce& /*term*/, const Atoms& /*loaded*/) {}
  /// Says how the CPU style takes a pair_coeff that no set-up follows.
  virtual LoopReads loop_reads() const { return LoopReads::either; }
  /// Returns whether the factors of special_bonds scale this style's pairs.
  virtual bool weighs_special_bonds() const { return true; }
  /// Changes the rules of the style's list, which go by the cutoffs of the types so far.
  virtual void revise_list_rules(ListRules& /*rules*/, const PairSlot& /*slot*/) {}
  /// Returns whether an offloaded run leaves forces on the host's ghosts, whatever the Newton flag is.
  virtual bool adds_forces_to_ghosts() const { return false; }
  /// Returns whether the CPU style's results depend on which rank has each atom.
  virtual bool depends_on_subdomains() const { return false; }
  /// Names the setting that keeps the style on the host, for the report. It may be empty even so.
  virtual std::string unsupported_reason() const { return ""; }
  /// Receives one owned atom's auxiliary output, if the potential's is AuxOutput::for_host.
  virtual void take_aux_output(int /*atom*/, const Vec3& /*sums*/) {}

  bool was_initialised() const { return session_ != nullptr; }
  /// Returns false if an edit has left the style in a state that needs a set-up.
  virtual bool can_go_on() const = 0;

  /// This is true if the CPU style would take its virial from positions times forces (fdotr).
  bool cpu_takes_virial_from_forces = false;
  bool parameters_changed = true;
  Edit edit = Edit::none;
  /// These are the potentials that the device last got, one for each part.
  std::array<Potential, 2> sent_potentials;

 protected:
  /// Finds the session, and decides whether this run computes the style on the device.
  void choose_placement(LAMMPS* lmp, bool device_can);
  /// Takes back the CPU style's request for a list, unless the host has to build one or Python may ask for it.
  void withdraw_list_request(LAMMPS* lmp, Pair& pair);
  /// Runs the term on the device, unless a resident step already has, and gives `pair` its tallies.
  PairForce& compute_on_device(Pair& pair, Tallies tallies);
  /// A CPU style that takes its virial from positions times forces counts those of the fixes' pre_force too. This adds
  /// them for the whole pair style, if `pair` is its first part.
  void add_virial_of_early_forces(LAMMPS* lmp, Pair& pair);
  /// Prints the report's closing lines, if they are due.
  void finish_run();
  /// Remembers a command that has changed the style since its set-up.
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
/// Returns the sum of positions times forces over the host's atoms, and with newton on over its ghosts. It is in energy
/// units, in the order xx, yy, zz, xy, xz, yz.
std::array<double, 6> moment_of_forces(LAMMPS* lmp);
/// Adds `sign` times moment_of_forces to the six numbers of `virial`.
void add_moment_of_forces(LAMMPS* lmp, double sign, double* virial);

/// Moves a CPU pair style's forces to the device. Parsing, mixing, single() and restarts are inherited.
template <typename CpuStyle>
class OnDevice : public CpuStyle, public DevicePair {
 public:
  explicit OnDevice(LAMMPS* lmp) : CpuStyle(lmp) { cpu_takes_virial_from_forces = this->no_virial_fdotr_compute == 0; }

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
    // The device sums the virial pair by pair; ghosts carry no forces for LAMMPS to take it from.
    this->no_virial_fdotr_compute = is_on_device() || !cpu_takes_virial_from_forces ? 1 : 0;
    if (!is_on_device()) return CpuStyle::init_style();
    {
      // Some CPU styles refuse newton off, which makes no difference here.
      const Temporarily newton(this->force->newton_pair, 1);
      CpuStyle::init_style();
    }
    if (!lends_list_to_host()) withdraw_list_request(this->lmp, *this);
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
  /// Returns false if the style has a setting that only the CPU style supports.
  virtual bool device_can_run() const { return true; }
  /// Returns whether host code needs the very list that the CPU style asks for.
  virtual bool lends_list_to_host() const { return false; }
  /// Lets the style read further results from its first term, once the tallies are taken.
  virtual void after_compute(PairForce& /*term*/) {}

  /// Returns `coefficients(i, j)` for each assigned pair of types. The function takes types from 1, and the result is
  /// laid out like PairSlot::assigned.
  template <typename Function>
  auto pair_matrix(const PairSlot& slot, const Function& coefficients) const {
    std::vector<decltype(coefficients(1, 1))> matrix(slot.assigned.size());
    const int types = this->atom->ntypes;
    for (int k = 0; k < types * types; ++k) {
      if (slot.assigned[k]) matrix[k] = coefficients(k / types + 1, k % types + 1);
    }
    return matrix;
  }

  /// Returns a pair_matrix for which `coefficients` is asked only about i <= j, since some styles fill only the upper
  /// half of their matrices.
  template <typename Function>
  auto symmetric_matrix(const PairSlot& slot, const Function& coefficients) const {
    return pair_matrix(slot, [&](int i, int j) { return coefficients(std::min(i, j), std::max(i, j)); });
  }

 private:
  bool was_just_placed_ = false;
};

/// Binds a pair `Style` that only has to give the formula's numbers for types i <= j, as `parameters(i, j)`.
template <typename Style, typename CpuStyle>
struct PlainPair : OnDevice<CpuStyle> {
  explicit PlainPair(LAMMPS* lmp) : OnDevice<CpuStyle>(lmp) {}

  Potential potential(const PairSlot& slot) override {
    return pair_potential(
        this->symmetric_matrix(slot, [&](int i, int j) { return static_cast<Style&>(*this).parameters(i, j); }));
  }
};

}  // namespace mdaccel::lammps
