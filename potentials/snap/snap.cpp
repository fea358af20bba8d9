#include "potentials/snap/snap.h"

#include "lib/forces/pair/formula.h"
// The formula's file needs those macros.
#include "potentials/snap/snap_pair.cl"

namespace mdaccel {

const char* SnapPotential::formula() const { return formulas::SnapPair::formula; }

double SnapPotential::cutoff(int center, int neighbor) const {
  const int own = types_[center].element;
  const int other = types_[neighbor].element;
  if (own == SNAP_NONE || other == SNAP_NONE) return 0;
  const SnapDescriptor& descriptor = model_->descriptor;
  return (descriptor.elements[own].radius + descriptor.elements[other].radius) * descriptor.rcutfac;
}

KernelParams SnapPotential::pair_parameters(int center, int neighbor, const NumberFormat& format) const {
  const SnapDescriptor& descriptor = model_->descriptor;
  formulas::SnapPair pair{};
  pair.cutoff = cutoff(center, neighbor);
  pair.scale = types_[center].scale;
  if (pair.cutoff == 0) return pair.params(format);
  const SnapElement& own = descriptor.elements[types_[center].element];
  const SnapElement& other = descriptor.elements[types_[neighbor].element];
  pair.least_square = descriptor.least_distance * descriptor.least_distance;
  const auto split = [&](auto& parts, double value) {
    parts[0] = format.precision == Precision::full ? value : static_cast<float>(value);
    parts[1] = value - parts[0].value;
  };
  split(pair.rmin0, descriptor.rmin0);
  split(pair.inverse_span, 1 / (pair.cutoff - descriptor.rmin0));
  split(pair.rfac0, descriptor.rfac0);
  pair.has_switch = descriptor.switchflag ? 1 : 0;
  pair.sinner = (own.sinner + other.sinner) / 2;
  pair.dinner = (own.dinner + other.dinner) / 2;
  pair.weight = other.weight;
  pair.channel = descriptor.chemflag ? types_[neighbor].element : 0;
  return pair.params(format);
}

}  // namespace mdaccel
