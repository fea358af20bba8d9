// The style whose base class is in LAMMPS's QEQ package: fix qeq/shielded.
#include "fix_qeq_shielded.h"
#include "lammps/qeq/charge_fix.h"

namespace mdaccel::lammps {
namespace {

class ShieldedCharges : public ChargeFix<LAMMPS_NS::FixQEqShielded> {
 public:
  using ChargeFix::ChargeFix;

  std::string obstacle() override {
    return streitz_flag != 0 || ctip_flag != 0 ? "the parameters of another model" : ChargeFix::obstacle();
  }

  // Releases differ in whether an atom outside the group stands in the second system. The first guesses tell.
  void setup_pre_force(int vflag) override {
    if (solves_on_device()) {
      reallocate_storage();
      int is_left_out = 0;
      for (int i = 0; i < atom->nlocal; ++i) is_left_out |= static_cast<int>(t[i] != s[i]);
      MPI_Allreduce(MPI_IN_PLACE, &is_left_out, 1, MPI_INT, MPI_MAX, world);
      share_in_second_system_ = is_left_out != 0 ? 0 : share_of_outsiders;
    }
    ChargeFix::setup_pre_force(vflag);
  }

 private:
  // The CPU style stores half of each element for each of a pair's atoms, and has no rows for atoms outside the group.
  static constexpr double share_of_outsiders = 0.5;

  ChargeModel model() override {
    ChargeModel shielded = shared_model(maxiter);
    shielded.outside_shares = {share_of_outsiders, share_in_second_system_};
    return shielded;
  }

  int count_products(const std::array<int, 2>& iterations) const override {
    return (iterations[0] + iterations[1]) / 2;
  }

  void warn_of_failure(bigint step) override {
    error->warning(FLERR, "Fix qeq CG convergence failed after {} iterations at step {}", maxiter, step);
  }

  bool can_borrow_list() const override { return plain_name(force->pair_style) == "reaxff"; }

  double share_in_second_system_ = share_of_outsiders;
};

}  // namespace
}  // namespace mdaccel::lammps

extern "C" void mdaccel_register_QEQ(void* handle) {
  using namespace mdaccel::lammps;
  add_charge_fix<ShieldedCharges>(static_cast<LAMMPS*>(handle), "qeq/shielded");
}
