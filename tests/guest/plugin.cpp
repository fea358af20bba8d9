// A plugin that stands for another maker's potential: pair_style guest CUTOFF shared|own. It takes the card's primary
// CUDA context or makes its own, and stops the run if it ever finds another one current.
#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "atom.h"
#include "comm.h"
#include "error.h"
#include "lammpsplugin.h"
#include "memory.h"
#include "neigh_list.h"
#include "neighbor.h"
#include "pair.h"
#include "tests/guest/card.h"
#include "version.h"

namespace guest {
namespace {

/// Calls a function of CUDA's driver, and returns whether there is one and it has succeeded.
template <typename... Arguments>
bool call_driver(const char* name, Arguments... arguments) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  void* function = driver != nullptr ? dlsym(driver, name) : nullptr;
  return function != nullptr && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

void* current_context() {
  void* context = nullptr;
  call_driver("cuCtxGetCurrent", &context);
  return context;
}

class PairGuest : public LAMMPS_NS::Pair {
 public:
  explicit PairGuest(LAMMPS_NS::LAMMPS* host) : Pair(host) {
    no_virial_fdotr_compute = 1;
    single_enable = restartinfo = 0;
  }

  ~PairGuest() override {
    if (has_lost_context()) std::puts("pair guest: its CUDA context is no longer current at the end");
    card_.reset();
    if (has_own_context_) call_driver("cuCtxDestroy_v2", context_);
    memory->destroy(setflag);
    memory->destroy(cutsq);
  }

  void settings(int count, char** words) override {
    if (count != 2) error->all(FLERR, "Illegal pair_style guest command");
    work_.cutoff = LAMMPS_NS::utils::numeric(FLERR, words[0], /*do_abort=*/false, lmp);
    if (card_) return;
    has_own_context_ = std::string_view(words[1]) == "own" && call_driver("cuInit", 0U) &&
                       call_driver("cuCtxCreate_v2", &context_, 0U, 0);
    if (card_.emplace().is_present()) context_ = current_context();
    if (comm->me != 0) return;
    LAMMPS_NS::utils::logmesg(lmp, "pair guest: on the {}, with {} context\n", card_->is_present() ? "card" : "host",
                              has_own_context_      ? "its own"
                              : context_ != nullptr ? "the primary"
                                                    : "no");
  }

  void coeff(int /*count*/, char** words) override {
    const int rows = atom->ntypes + 1;
    if (std::exchange(allocated, 1) == 0) {
      std::fill_n(memory->create(setflag, rows, rows, "pair:setflag")[0], rows * rows, 0);
      memory->create(cutsq, rows, rows, "pair:cutsq");
    }
    int bounds[2][2] = {};
    for (int k = 0; k < 2; ++k)
      LAMMPS_NS::utils::bounds(FLERR, words[k], 1, rows - 1, bounds[k][0], bounds[k][1], error);
    for (int i = bounds[0][0]; i <= bounds[0][1]; ++i)
      std::fill(setflag[i] + bounds[1][0], setflag[i] + bounds[1][1] + 1, 1);
  }

  void init_style() override { neighbor->add_request(this, LAMMPS_NS::NeighConst::REQ_FULL); }
  double init_one(int /*i*/, int /*j*/) override { return work_.cutoff; }

  void compute(int eflag, int vflag) override {
    ev_init(eflag, vflag);
    if (has_lost_context()) error->one(FLERR, "pair guest: its CUDA context is no longer current");
    const bool has_new_lists = neighbor->ago == 0;
    if (has_new_lists) copy_lists();
    work_.positions.assign(atom->x[0], atom->x[0] + 3 * (atom->nlocal + atom->nghost));
    try {
      int i = 0;
      for (const Result& result : card_.value().compute(work_, has_new_lists)) take(i++, result);
    } catch (const std::runtime_error& failure) {
      error->one(FLERR, "pair guest: {}", failure.what());
    }
  }

 private:
  bool has_lost_context() const { return context_ != nullptr && current_context() != context_; }

  void copy_lists() {
    std::vector<bool> is_listed(atom->nlocal);
    for (int k = 0; k < list->inum; ++k) is_listed[list->ilist[k]] = true;
    work_.starts = {0};
    work_.neighbors.clear();
    for (int i = 0; i < atom->nlocal; ++i) {
      for (int k = 0; is_listed[i] && k < list->numneigh[i]; ++k)
        work_.neighbors.push_back(list->firstneigh[i][k] & NEIGHMASK);
      work_.starts.push_back(static_cast<int>(work_.neighbors.size()));
    }
  }

  void take(int i, const Result& result) {
    for (int k = 0; k < 3; ++k) atom->f[i][k] += result.force[k];
    if (eflag_global != 0) eng_vdwl += result.energy;
    for (int k = 0; k < 6 && vflag_global != 0; ++k) virial[k] += result.virial[k];
  }

  Work work_;
  std::optional<Card> card_;
  void* context_ = nullptr;
  bool has_own_context_ = false;
};

void* create(void* lammps) { return new PairGuest(static_cast<LAMMPS_NS::LAMMPS*>(lammps)); }

}  // namespace
}  // namespace guest

extern "C" void lammpsplugin_init(void* lammps, void* handle, void* register_plugin) {
  lammpsplugin_t plugin{LAMMPS_VERSION,    "pair",          "guest", "A pair style on CUDA's runtime",
                        "mdaccel's tests", {guest::create}, handle};
  reinterpret_cast<lammpsplugin_regfunc>(register_plugin)(&plugin, lammps);
}
