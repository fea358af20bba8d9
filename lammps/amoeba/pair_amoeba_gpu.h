#pragma once

#include <memory>
#include <string>
#include <vector>

#include "lammps/core/bind/device_pair.h"
#include "pair_amoeba.h"
#include "potentials/amoeba/amoeba.h"

namespace mdaccel::lammps {

/// Binds pair_style amoeba, and pair_style hippo, which is the same CPU class with another flag.
class PairAmoebaGpu : public OnDevice<LAMMPS_NS::PairAmoeba> {
 public:
  using OnDevice::OnDevice;

  void init_style() override;
  void setup() override;
  void compute(int eflag, int vflag) override;
  void finish() override;
  void* extract(const char* name, int& dimensions) override;
  void* extract_peratom(const char* name, int& columns) override;

  Potential potential(const PairSlot& slot) override;
  PairForce& place_term(System& system, std::size_t index, int part, const PairPotential& formula) override;
  void revise_list_rules(ListRules& rules, const PairSlot& slot) override;
  std::string unsupported_reason() const override { return reason_; }
  /// The sites and their parameters are read only in a set-up.
  bool can_go_on() const override { return false; }

 private:
  /// Has the ranks agree on a precision before an offloaded force, since their devices send each other numbers.
  struct SharedPrecision : DeviceTerms {
    bool links_devices() const override { return true; }
    std::vector<ForceTerm*> current_terms() override { return {}; }
  };

  bool device_can_run() const override { return reason_.empty(); }
  void after_compute(PairForce& term) override;

  /// Returns, for each of Tinker's types, whether any rank has such an atom.
  std::vector<int> types_in_use() const;
  std::string obstacle_in_run() const;
  std::string obstacle_in_parameters() const;
  /// Has the CPU style find the groups and the frames, as it does in its first compute.
  void assign_sites();
  /// Reads the model anew after a set-up. The host must have its ghosts, and all ranks must call it together.
  void renew_model();

  // These are in amoeba_model.cpp.
  void read_sites(Amoeba& model) const;
  void read_kinds(Amoeba& model) const;
  void read_scales(Amoeba& model) const;
  void read_terms(Amoeba& model) const;
  InductionSettings read_induction() const;

  std::string reason_;
  /// This is null from the start of a set-up until the sites are known.
  std::shared_ptr<const Amoeba> model_;
  std::size_t term_index_ = 0;
  bool has_dipoles_ = false;
  bool has_noted_alpha_ = false;
  SharedPrecision shared_precision_;
};

/// Registers the two pair styles.
void add_polarizable_pairs(LAMMPS* lmp);

}  // namespace mdaccel::lammps
