#pragma once

#include "lib/core/number_format.h"

namespace mdaccel {

#include "potentials/pair/lj/charmm_switch.cl"

/// Fills a CharmmSwitch from the two cutoffs, which are in the host's length units.
template <typename Switch>
void store_switch(double inner_cutoff, double cutoff, const NumberFormat& format, Switch& taper) {
  taper.inner_squared = format.squared(inner_cutoff);
  taper.inverse_span = cutoff > inner_cutoff ? 1 / (format.squared(cutoff) - format.squared(inner_cutoff)) : 0;
}

}  // namespace mdaccel
