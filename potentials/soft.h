#pragma once

#include "lib/pair_matrix.h"

namespace mdaccel {

#include "potentials/soft.cl"

struct SoftPair {
  static constexpr const char* formula = "potentials/soft.cl";
  double cutoff, height;

  Record record(const NumberFormat& format) const {
    return format.record<SoftParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(cutoff);
      p.height = height;
      p.inverse_cutoff = cutoff > 0 ? format.length_unit / cutoff : 0;
    });
  }
};

}  // namespace mdaccel
