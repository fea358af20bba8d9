#pragma once

#include <vector>

#include "lib/core/number_format.h"
#include "lib/forces/manybody/many_body_potential.h"
#include "lib/forces/pair/pair_traits.h"
#include "mdaccel/potentials.h"

namespace mdaccel {

/// Gives the pair loop what it needs of a potential: its device code (see kernels/forces/pair/pair_formula.h) and its
/// numbers, in the format's precision and length unit. Types count from 0.
class PairPotential {
 public:
  virtual ~PairPotential() = default;

  /// Returns the path of the formula's file.
  virtual const char* formula() const = 0;
  virtual int type_count() const = 0;
  /// Returns the cutoff in the host's length units, or 0 if the two types do not interact.
  virtual double cutoff(int center, int neighbor) const = 0;
  /// Returns the kernel parameters of one ordered pair of types.
  virtual KernelParams pair_parameters(int center, int neighbor, const NumberFormat& format) const = 0;
  /// Returns the potential's tables, with four numbers to an entry.
  virtual std::vector<double> tables(const NumberFormat& /*format*/) const { return {}; }

  /// Returns the file of the Coulomb term, or null. Its parameters follow the others in pair_parameters.
  virtual const char* coulomb_formula() const { return nullptr; }
  /// Returns an atom's energy by itself, divided by Coulomb's constant and its squared charge.
  virtual double self_energy(int /*type*/) const { return 0; }

  /// Returns what the formula needs beyond positions, types and charges.
  virtual PairTraits traits() const { return {}; }
  /// Returns the three-body part, or null.
  virtual const ManyBodyPotential* three_body() const { return nullptr; }

  /// Returns the file of the embedding pass, or null; see pair_embedding.cl and moment_loop.cl in
  /// kernels/forces/pair/.
  virtual const char* embedding_formula() const { return nullptr; }
  /// Returns one type's kernel parameters for the embedding pass.
  virtual KernelParams type_parameters(int /*type*/, const NumberFormat& /*format*/) const { return {}; }
};

}  // namespace mdaccel
