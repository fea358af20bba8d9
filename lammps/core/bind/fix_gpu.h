#pragma once

#include <memory>
#include <string>
#include <vector>

#include "lammps/core/host/pair_slot.h"

namespace mdaccel::lammps {

class Session;

/// The name of the run style that keeps atoms on the device.
constexpr const char* resident_run_style = "verlet/gpu";

}  // namespace mdaccel::lammps

namespace LAMMPS_NS {

/// What `package gpu` creates. LAMMPS fixes the class's name: its pair styles befriend it.
class FixGPU : public Fix {
 public:
  FixGPU(LAMMPS* lmp, int count, char** arguments);

  /// Null without a `package gpu` command.
  static std::shared_ptr<mdaccel::lammps::Session> find_session(LAMMPS* lmp);
  /// Issues the default `package gpu` if there was none.
  static std::shared_ptr<mdaccel::lammps::Session> require_session(LAMMPS* lmp);
  /// Valid once the pair style has been initialised.
  static std::vector<mdaccel::lammps::PairSlot> pair_slots(LAMMPS* lmp);

  /// Adds each ghost's row of `values` to its owner's. A pair style must have asked LAMMPS for the room.
  static void add_to_owners(LAMMPS* lmp, double* values, int width);

  int pack_reverse_comm(int count, int first, double* buffer) override;
  void unpack_reverse_comm(int count, int* atoms, double* buffer) override;
  int setmask() override { return 0; }
  void init() override;
  void setup(int vflag) override;
  void min_setup(int vflag) override;
  void post_run() override;
  double memory_usage() override { return 0; }

 private:
  void use_resident_run_style();
  void use_resident_minimizer();

  std::shared_ptr<mdaccel::lammps::Session> session_;
  double* rows_ = nullptr;
  std::size_t row_width_ = 0;
};

}  // namespace LAMMPS_NS
