// What a pair potential needs beyond the atoms' positions, types and charges.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace mdaccel {

/// Says which four numbers of each atom a formula finds in `extra`.
enum class ExtraData { none, radius, orientation, dipole, from_host };
using ExtraValues = std::array<double, 4>;

/// Says what becomes of each atom's sum of a formula's `aux_output`.
enum class AuxOutput { none, torque, for_host };

/// Lists what a formula reads and writes beyond the usual.
struct PairTraits {
  ExtraData extra = ExtraData::none;
  AuxOutput aux_output = AuxOutput::none;
  /// If this is set, the formula gets the atoms' velocities and IDs.
  bool reads_velocities = false;
  /// If this is set, the formula may call raise_fault.
  bool can_fault = false;

  constexpr PairTraits with_velocities() const { return {extra, aux_output, /*reads_velocities=*/true, can_fault}; }
  constexpr PairTraits with_faults() const { return {extra, aux_output, reads_velocities, /*can_fault=*/true}; }
};

/// Chooses and scales the random numbers of one step.
struct Noise {
  int seed;
  std::int64_t step;
  /// Multiplied by a formula's amplitude, this gives a standard deviation.
  double scale;
};

/// Supplies what a potential with traits needs from the host. Per-atom data is asked for only while the host supplies
/// the ghosts, and covers those too.
class PairHost {
 public:
  // A host's destructors may throw.
  virtual ~PairHost() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  /// Returns three numbers for each atom, in the host's order.
  virtual double* velocities() = 0;
  /// Returns one atom's extra data, for ExtraData::from_host.
  virtual ExtraValues extra_of(int /*atom*/) { return {}; }
  /// Fills in the ghosts' fp, which is F'(rho), from the owned atoms' after an embedding pass. After a moment pass,
  /// each atom has a row of MOMENT_ROW values.
  virtual void exchange_fp(double* /*values*/) {}
  /// Returns the present step's noise, if the potential draws random numbers.
  virtual std::optional<Noise> noise() const { return std::nullopt; }
};

}  // namespace mdaccel
