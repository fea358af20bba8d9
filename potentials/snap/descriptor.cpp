#include "potentials/snap/descriptor.h"

#include <algorithm>

namespace mdaccel {

SnapComponents::SnapComponents(const SnapDescriptor& descriptor)
    : span_(descriptor.twojmax + 1), channels_(descriptor.channels()) {
  for (int pair = 0; pair < span_ * span_; ++pair) {
    const int j1 = pair / span_;
    const int j2 = pair % span_;
    starts_.push_back(static_cast<int>(degrees_.size()));
    for (int j = j1 + j2 % 2; j2 <= j1 && j <= std::min(descriptor.twojmax, j1 + j2); j += 2) degrees_.push_back(j);
  }
}

int SnapComponents::index_of(Factor first, Factor second, Factor third) const {
  const int channels = (first.channel * channels_ + second.channel) * channels_ + third.channel;
  return channels * static_cast<int>(degrees_.size()) + starts_[first.j * span_ + second.j] + (third.j - first.j) / 2;
}

// They are the components of a lone atom, which has only its own term.
std::vector<double> SnapComponents::zeros(const SnapDescriptor& descriptor, int element) const {
  const int each = static_cast<int>(degrees_.size());
  const int own = descriptor.chemflag ? element * (channels_ * channels_ + channels_ + 1) : 0;
  std::vector<double> values(count());
  for (int index = 0; index < count() && descriptor.bzeroflag; ++index) {
    if (descriptor.wselfallflag || index / each == own)
      values[index] = descriptor.bnormflag ? 1 : degrees_[index % each] + 1;
  }
  return values;
}

}  // namespace mdaccel
