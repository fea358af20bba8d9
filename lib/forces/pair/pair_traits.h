// What a pair potential needs beyond the atoms' places, types and charges.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace mdaccel {

/// Which four numbers of each atom a formula finds in `extra`.
enum class ExtraData { none, radius, orientation, dipole, from_host };
using ExtraValues = std::array<double, 4>;

/// What becomes of the sums of its `aux_output`.
enum class AuxOutput { none, torque, for_host };

struct PairTraits {
  ExtraData extra = ExtraData::none;
  AuxOutput aux_output = AuxOutput::none;
  /// With the atoms' IDs.
  bool reads_velocities = false;
  /// Whether the formula may call raise_fault.
  bool can_fault = false;

  constexpr PairTraits with_velocities() const { return {extra, aux_output, /*reads_velocities=*/true, can_fault}; }
  constexpr PairTraits with_faults() const { return {extra, aux_output, reads_velocities, /*can_fault=*/true}; }
};

struct Noise {
  int seed;
  std::int64_t step;
  /// Times a formula's amplitude, this is a standard deviation.
  double scale;
};

/// The host's part in such a potential. The arrays are asked for only while the host supplies the ghosts, and cover
/// those.
class PairHost {
 public:
  // A host's destructors may throw.
  virtual ~PairHost() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  virtual double* velocities() = 0;
  /// For State::from_host.
  virtual ExtraValues extra_of(int /*atom*/) { return {}; }
  /// Of the present step, if the potential draws random numbers.
  virtual std::optional<Noise> noise() const { return std::nullopt; }
};

}  // namespace mdaccel
