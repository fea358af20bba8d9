// The styles whose base classes are in LAMMPS's MEAM package.
#include "lammps/core/bind/registry.h"
#include "lammps/core/pairs/scattering_pair.h"
#include "lammps/meam/exclusions.h"
#include "lammps/meam/host_model.h"
#include "lib/forces/pair/environment_force.h"
#include "pair_meam_ms.h"

namespace mdaccel::lammps {
namespace {

/// Binds pair_style meam or meam/ms. The CPU style reads the files, and tabulates the pair energies.
template <typename CpuStyle>
class PairMeamGpu : public ScatteringPair<CpuStyle> {
 public:
  using ScatteringPair<CpuStyle>::ScatteringPair;

  void init_style() override {
    has_lopsided_lists_ = hides_screening_atoms(this->lmp, *this, elements_of_types());
    LAMMPS_NS::Neighbor& lists = *this->neighbor;
    const int first_request = lists.nrequest;
    ScatteringPair<CpuStyle>::init_style();
    if (!this->is_on_device()) return;
    // The CPU style asks for two lists, and only the later request has been taken back.
    std::swap(lists.requests[first_request], lists.requests[lists.nrequest - 1]);
    this->withdraw_list_request(this->lmp, *this);
  }

  void init_list(int id, LAMMPS_NS::NeighList* made) override {
    if (id == 0) this->list = made;
    CpuStyle::init_list(id, made);
  }

  LoopReads loop_reads() const override { return LoopReads::coefficients; }

  Potential potential(const PairSlot& /*slot*/) override {
    // A hybrid mirrors the scales only of the pairs that it assigns.
    const auto scale_of = [&](int i, int j) { return this->scale[std::min(i, j) + 1][std::max(i, j) + 1]; };
    return meam_potential(view_meam_model(*this->meam_inst), elements_of_types(), scale_of);
  }

  PairForce& place_term(System& system, std::size_t index, int /*part*/, const PairPotential& /*formula*/) override {
    return system.place_term<EnvironmentForce>(index);
  }

  std::string unsupported_reason() const override {
    if (has_lopsided_lists_) return "screening with pairs of its atoms left out of the lists";
    return unsupported_meam_setting(*this->meam_inst, elements_of_types());
  }

 private:
  bool device_can_run() const override { return unsupported_reason().empty(); }

  std::vector<int> elements_of_types() const {
    if (this->allocated == 0) return {};
    return {this->map + 1, this->map + 1 + this->atom->ntypes};
  }

  bool has_lopsided_lists_ = false;
};

}  // namespace

extern "C" void mdaccel_register_MEAM(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_pair<PairMeamGpu<LAMMPS_NS::PairMEAM>>(lmp, "meam");
  add_pair<PairMeamGpu<LAMMPS_NS::PairMEAMMS>>(lmp, "meam/ms");
}

}  // namespace mdaccel::lammps
