#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "lammps/core/host.h"

namespace mdaccel::lammps {

class Session;

/// The run's pair style, or one sub-style of a hybrid.
struct PairSlot {
  Pair* pair;
  std::string name;
  /// A matrix over the types from 0: the pairs that this style computes.
  std::vector<bool> assigned;
  std::array<double, 3> special_weights;
};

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
};

}  // namespace LAMMPS_NS
