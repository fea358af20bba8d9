// Small helpers for talking to LAMMPS.
#pragma once

#include <algorithm>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "atom.h"
#include "comm.h"
#include "compute.h"
#include "domain.h"
#include "error.h"
#include "fix.h"
#include "force.h"
#include "lammps.h"
#include "lib/core/error.h"
#include "modify.h"
#include "neighbor.h"
#include "output.h"
#include "pair.h"
#include "update.h"

namespace mdaccel::lammps {

using LAMMPS_NS::bigint;
using LAMMPS_NS::Compute;
using LAMMPS_NS::Fix;
using LAMMPS_NS::LAMMPS;
using LAMMPS_NS::Pair;

inline std::string plain_name(std::string_view style) {
  constexpr std::string_view suffix = "/gpu";
  const bool has_suffix = style.size() > suffix.size() && style.substr(style.size() - suffix.size()) == suffix;
  return std::string(has_suffix ? style.substr(0, style.size() - suffix.size()) : style);
}

[[noreturn]] inline void fail_on_this_rank(LAMMPS* lmp, const char* cause) {
  if (lmp->comm->nprocs == 1) lmp->error->all(FLERR, "mdaccel: {}", cause);
  lmp->error->one(FLERR, "mdaccel: {}", cause);
}

/// Runs `work`, and turns a failure of the library, which may be on this rank alone, into a LAMMPS error.
template <typename Work>
auto guarded(LAMMPS* lmp, const Work& work) {
  try {
    return work();
  } catch (const SharedError& failure) {
    lmp->error->all(FLERR, "mdaccel: {}", failure.what());
  } catch (const std::runtime_error& failure) {
    fail_on_this_rank(lmp, failure.what());
  } catch (const std::bad_alloc&) {
    fail_on_this_rank(lmp, "out of memory on the host. Use a smaller system or more machines");
  }
}

/// Gives a variable another value until the end of the scope.
template <typename Value>
class Temporarily {
 public:
  Temporarily(Value& variable, Value value) : variable_(variable), saved_(std::exchange(variable, value)) {}
  Temporarily(const Temporarily&) = delete;
  Temporarily& operator=(const Temporarily&) = delete;
  ~Temporarily() { variable_ = saved_; }

 private:
  Value& variable_;
  Value saved_;
};

/// The device holds IDs in 32 bits, and reads special bonds from per-atom arrays.
inline bool has_other_topology(LAMMPS* lmp) {
  return lmp->atom->molecular == LAMMPS_NS::Atom::TEMPLATE ||
         (sizeof(LAMMPS_NS::tagint) > sizeof(int) && lmp->atom->molecule_flag != 0);
}

template <typename Predicate>
bool any_compute(LAMMPS* lmp, const Predicate& holds) {
  const auto& computes = lmp->modify->get_compute_list();
  return std::any_of(computes.begin(), computes.end(), [&](const Compute* compute) { return holds(*compute); });
}

inline bool watches_each_pair(LAMMPS* lmp) {
  return any_compute(lmp, [](const Compute& compute) {
    return std::string_view(compute.style).find("/tally") != std::string_view::npos;
  });
}

inline bool wants_centroid_stress(LAMMPS* lmp) {
  return any_compute(lmp, [](const Compute& compute) { return compute.pressatomflag == 2; });
}

/// From `start` at the beginning of the run to `stop` at its end.
inline double ramp_over_run(LAMMPS* lmp, double start, double stop) {
  const LAMMPS_NS::Update& run = *lmp->update;
  if (start == stop || run.ntimestep == run.beginstep || run.endstep == run.beginstep) return start;
  return start + static_cast<double>(run.ntimestep - run.beginstep) / static_cast<double>(run.endstep - run.beginstep) *
                     (stop - start);
}

inline int axis_bits(bool x, bool y, bool z) { return (x ? 1 : 0) | (y ? 2 : 0) | (z ? 4 : 0); }

/// The start of a LAMMPS array of rows, which is null while a rank has no atoms.
template <typename Value>
Value* flat(Value** rows) {
  return rows != nullptr ? rows[0] : nullptr;
}

}  // namespace mdaccel::lammps
