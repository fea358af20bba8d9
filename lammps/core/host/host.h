// These small helpers serve all code that talks to LAMMPS.
#pragma once

#include <algorithm>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "atom.h"
#include "comm.h"
#include "compute.h"
#include "domain.h"
#include "dump.h"
#include "error.h"
#include "fix.h"
#include "force.h"
#include "lammps.h"
#include "lib/core/error.h"
#include "lib/core/temporarily.h"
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

// Modify's own lists are made anew at each call, which would free them under a loop that is still going through them.
inline std::vector<Fix*> fixes_of(const LAMMPS_NS::Modify& modify) { return {modify.fix, modify.fix + modify.nfix}; }
inline std::vector<Compute*> computes_of(const LAMMPS_NS::Modify& modify) {
  return {modify.compute, modify.compute + modify.ncompute};
}

/// Returns a style's name without the suffix /gpu.
inline std::string plain_name(std::string_view style) {
  constexpr std::string_view suffix = "/gpu";
  const bool has_suffix = style.size() > suffix.size() && style.substr(style.size() - suffix.size()) == suffix;
  return std::string(has_suffix ? style.substr(0, style.size() - suffix.size()) : style);
}

// Until 2025, only the errors that take a finished text are declared not to return.

/// Raises a LAMMPS error that the other ranks may not share.
[[noreturn]] inline void fail_on_this_rank(LAMMPS* lmp, const char* cause) {
  if (lmp->comm->nprocs == 1) lmp->error->all(FLERR, fmt::format("mdaccel: {}", cause));
  lmp->error->one(FLERR, fmt::format("mdaccel: {}", cause));
}

/// Runs `work`, and turns a failure of the library, which may be on this rank alone, into a LAMMPS error.
template <typename Work>
auto guarded(LAMMPS* lmp, const Work& work) {
  try {
    return work();
  } catch (const SharedError& failure) {
    lmp->error->all(FLERR, fmt::format("mdaccel: {}", failure.what()));
  } catch (const std::runtime_error& failure) {
    fail_on_this_rank(lmp, failure.what());
  } catch (const std::bad_alloc&) {
    fail_on_this_rank(lmp, "out of memory on the host. Use a smaller system or more machines");
  }
}

/// Returns whether the topology has a form that the device cannot take: molecule templates, or molecules with 64-bit
/// IDs. The device holds IDs in 32 bits, and reads special bonds from per-atom arrays.
inline bool has_other_topology(LAMMPS* lmp) {
  return lmp->atom->molecular == LAMMPS_NS::Atom::TEMPLATE ||
         (sizeof(LAMMPS_NS::tagint) > sizeof(int) && lmp->atom->molecule_flag != 0);
}

/// Returns whether `holds` is true of any compute.
template <typename Predicate>
bool any_compute(LAMMPS* lmp, const Predicate& holds) {
  const auto computes = computes_of(*lmp->modify);
  return std::any_of(computes.begin(), computes.end(), [&](const Compute* compute) { return holds(*compute); });
}

/// Returns whether a compute of the TALLY package exists. Those need a call for each pair.
inline bool watches_each_pair(LAMMPS* lmp) {
  return any_compute(lmp, [](const Compute& compute) {
    return std::string_view(compute.style).find("/tally") != std::string_view::npos;
  });
}

/// Returns whether a compute asks for the per-atom centroid virial.
inline bool wants_centroid_stress(LAMMPS* lmp) {
  return any_compute(lmp, [](const Compute& compute) { return compute.pressatomflag == 2; });
}

/// Returns whether a dump may draw fixes. Newer LAMMPS releases draw one where the CPU style's hook has last put it.
inline bool may_draw_fixes(LAMMPS* lmp) {
  return std::any_of(lmp->output->dump, lmp->output->dump + lmp->output->ndump, [](const LAMMPS_NS::Dump* dump) {
    return std::string_view(dump->style) == "image" || std::string_view(dump->style) == "movie";
  });
}

/// Returns the present value of a linear ramp from `start` at the beginning of the run to `stop` at its end.
inline double ramp_over_run(LAMMPS* lmp, double start, double stop) {
  const LAMMPS_NS::Update& run = *lmp->update;
  if (start == stop || run.ntimestep == run.beginstep || run.endstep == run.beginstep) return start;
  return start + static_cast<double>(run.ntimestep - run.beginstep) / static_cast<double>(run.endstep - run.beginstep) *
                     (stop - start);
}

/// Packs three flags into one bit for each axis, with x lowest.
inline int axis_bits(bool x, bool y, bool z) { return (x ? 1 : 0) | (y ? 2 : 0) | (z ? 4 : 0); }

/// Returns the first element of a LAMMPS array of rows. Such an array is null while a rank has no atoms.
template <typename Value>
Value* flat(Value** rows) {
  return rows != nullptr ? rows[0] : nullptr;
}

}  // namespace mdaccel::lammps
