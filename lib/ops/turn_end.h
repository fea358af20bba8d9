#pragma once

#include "kernels/ops/records.h"

namespace mdaccel {

/// Holds a TurnEnd in doubles. The default is that of a launch that does not end its turn.
struct Ending : TurnEnd<double, double, double> {
  Ending() : TurnEnd{} {}

  /// Velocity Verlet in a force kernel does not watch atoms that move less than this in a step.
  double harmless_move = 0;

  /// Returns whether the launch must read the atoms' displacements.
  bool judges_atoms() const { return checks != 0 || watches != 0; }

  /// Fills in a TurnEnd of any precision.
  template <typename Record>
  void store(Record& end) const {
    end.halting.span = halting.span;
    end.halting.share = halting.share;
    end.faulty.span = faulty.span;
    end.faulty.share = faulty.share;
    end.ends = ends;
    end.always_halts = always_halts;
    end.checks = checks;
    end.watches = watches;
  }
};

}  // namespace mdaccel
