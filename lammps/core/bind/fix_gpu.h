#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "lammps/core/host/pair_slot.h"

namespace mdaccel::lammps {

class Session;

/// This names the run style that keeps atoms on the device.
constexpr const char* resident_run_style = "verlet/gpu";

}  // namespace mdaccel::lammps

namespace LAMMPS_NS {

/// This is fix GPU, which `package gpu` creates. It owns the session, and begins and ends each run's report. LAMMPS
/// fixes the class's name: its pair styles befriend it.
class FixGPU : public Fix {
 public:
  FixGPU(LAMMPS* lmp, int count, char** arguments);

  /// Returns the instance's fix, which must exist.
  static FixGPU& of(LAMMPS* lmp);
  /// Returns the instance's session, or null without a `package gpu` command.
  static std::shared_ptr<mdaccel::lammps::Session> find_session(LAMMPS* lmp);
  /// Returns the instance's session, and issues the default `package gpu` first if there was none.
  static std::shared_ptr<mdaccel::lammps::Session> require_session(LAMMPS* lmp);
  /// Returns the session that this fix owns.
  mdaccel::lammps::Session& session() const { return *session_; }
  /// Returns the pair style, or each sub-style of a hybrid. The result is valid once the pair style has been
  /// initialised.
  static std::vector<mdaccel::lammps::PairSlot> pair_slots(LAMMPS* lmp);

  /// Adds each ghost's row of `values`, which has `width` numbers, to its owner's. A pair style must have asked LAMMPS
  /// for the room.
  static void add_to_owners(LAMMPS* lmp, double* values, int width);

  /// Gives the fix a global array of one row and so many columns, whose values `finder` gives; see ProbeServer.
  void serve_probes(int count, std::function<double(int)> finder);

  double compute_array(int /*row*/, int column) override { return probe(column); }
  int pack_reverse_comm(int count, int first, double* buffer) override;
  void unpack_reverse_comm(int count, int* atoms, double* buffer) override;
  int setmask() override { return 0; }
  void init() override;
  void setup(int vflag) override;
  void min_setup(int vflag) override;
  void post_run() override;
  double memory_usage() override { return 0; }

  /// This gives the values of the global array.
  std::function<double(int)> probe;

 private:
  void use_resident_run_style();
  void use_resident_minimizer();

  std::shared_ptr<mdaccel::lammps::Session> session_;
  double* rows_ = nullptr;
  std::size_t row_width_ = 0;
};

}  // namespace LAMMPS_NS
