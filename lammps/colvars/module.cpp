// The style whose base class is in LAMMPS's COLVARS package.
#include "fix_colvars.h"
#include "lammps/core/bind/registry.h"
#include "lammps/core/bind/scheduled_fix.h"
#include "lammps/core/bind/session.h"
#include "lammps/core/host/arguments.h"
#include "lib/atoms/named_atoms.h"

namespace mdaccel::lammps {
namespace {

using namespace LAMMPS_NS::FixConst;

// Binds fix colvars, which stays on the host. In a resident run, only the rows of the atoms in its collective variables
// are made current there, and the forces that it adds to them are added on the device.
class Colvars : public FixWithArguments<LAMMPS_NS::FixColvars>, public ScheduledFix, public NamedAtomsFix {
 public:
  using FixWithArguments::FixWithArguments;

  void setup(int vflag) override {
    named_.reset();
    session_ = LAMMPS_NS::FixGPU::find_session(lmp);
    FixColvars::setup(vflag);
    if (session_) guarded(lmp, [&] { named_.emplace(session_->context(), atoms(), session_->system().packed()); });
  }

  int rare_hooks() const override { return END_OF_STEP; }
  // That hook only hands the total forces to the collective variables that ask for them.
  int hooks_due(bigint /*step*/) const override { return store_forces != 0 ? END_OF_STEP : 0; }

  void post_force(int vflag) override {
    if (!is_resident()) return FixColvars::post_force(vflag);
    guarded(lmp, [&] {
      find_rows();
      named_->fetch_positions();
      named_->add_forces(flat(atom->f), [&] { FixColvars::post_force(vflag); });
    });
  }

  void end_of_step() override {
    if (is_resident() && store_forces != 0) guarded(lmp, [&] { named_->fetch_forces(); });
    FixColvars::end_of_step();
  }

 private:
  Atoms& atoms() { return session_->system().atoms(); }

  // A fix that was defined after the last set-up names no atoms yet.
  bool is_resident() const { return named_ && session_->holds_resident_atoms(); }

  void find_rows() {
    std::vector<int> rows;
    for (int k = 0; k < num_coords; ++k) {
      if (const int row = atom->map(taglist[k]); row >= 0 && row < atom->nlocal) rows.push_back(row);
    }
    named_->choose(std::move(rows));
  }

  std::shared_ptr<Session> session_;
  std::optional<NamedAtoms> named_;
};

}  // namespace

extern "C" void mdaccel_register_COLVARS(void* handle) {
  add_fix<Colvars>(static_cast<LAMMPS*>(handle), "colvars", HostUses{positions | forces, forces});
}

}  // namespace mdaccel::lammps
