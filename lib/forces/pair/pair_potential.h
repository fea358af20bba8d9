#pragma once

#include <vector>

#include "lib/core/number_format.h"
#include "lib/forces/manybody/many_body_potential.h"
#include "lib/forces/pair/pair_traits.h"
#include "mdaccel/potentials.h"

namespace mdaccel {

/// What the pair loop needs of a potential: its device code (see kernels/forces/pair/pair_formula.h) and its numbers,
/// in the format's precision and length unit. Types count from 0.
class PairPotential {
 public:
  virtual ~PairPotential() = default;

  virtual const char* formula() const = 0;
  virtual int type_count() const = 0;
  /// 0 if the two types do not interact.
  virtual double cutoff(int center, int neighbor) const = 0;
  virtual KernelParams pair_parameters(int center, int neighbor, const NumberFormat& format) const = 0;
  /// Four numbers to a record.
  virtual std::vector<double> tables(const NumberFormat& /*format*/) const { return {}; }

  /// For a potential with a Coulomb term. Its parameters then follow the others in each pair's record.
  virtual const char* coulomb_formula() const { return nullptr; }
  /// Times Coulomb's constant and its squared charge, an atom's energy by itself.
  virtual double self_energy(int /*type*/) const { return 0; }

  virtual PairTraits traits() const { return {}; }
  /// The rest of a many-body potential.
  virtual const ManyBodyPotential* three_body() const { return nullptr; }

  /// For a potential with a first pass over the neighbors; see kernels/forces/pair/pair_embedding.cl.
  virtual const char* embedding_formula() const { return nullptr; }
  virtual KernelParams type_parameters(int /*type*/, const NumberFormat& /*format*/) const { return {}; }
};

}  // namespace mdaccel
