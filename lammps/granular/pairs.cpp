// These are the pair styles for grains.
#include "lammps/core/bind/session.h"
#include "lammps/core/private_members.h"
#include "lammps/granular/history_fix.h"
#include "lammps/granular/models.h"
#include "lammps/granular/styles.h"
#include "lib/forces/contact/contact_force.h"
#include "neigh_list.h"
#include "pair_gran_hertz_history.h"
#include "pair_gran_hooke.h"
#include "pair_granular.h"

namespace mdaccel::lammps {

MDACCEL_OPEN_MEMBER(Comm, multi_reduce, int);
MDACCEL_OPEN_MEMBER(PairGranular, cutoff_global, double);

namespace {

HostListOrder order_of_half_list(LAMMPS* lmp) {
  const LAMMPS_NS::Neighbor& neighbor = *lmp->neighbor;
  if (lmp->force->newton_pair == 0) return {FIRST_BY_INDEX};
  if (neighbor.style != LAMMPS_NS::Neighbor::BIN || lmp->domain->triclinic != 0) return {FIRST_BY_ID};
  HostListOrder order{FIRST_BY_BIN};
  const double size = neighbor.binsizeflag != 0 ? neighbor.binsize_user : neighbor.cutneighmax / 2;
  for (int axis = 0; axis < lmp->domain->dimension && size > 0; ++axis) {
    const double length = lmp->domain->prd[axis];
    order.inverse_bin_size.at(axis) = std::max(std::floor(length * (1 / size)), 1.0) / length;
  }
  return order;
}

/// Moves a granular pair style to the device. The CPU style's fix keeps the histories whenever the host has the atoms.
template <typename CpuStyle>
class ContactPair : public OnDevice<CpuStyle>, public ContactHost {
 public:
  using OnDevice<CpuStyle>::OnDevice;

  void init_style() override {
    HistoryFix::standing_in(this->lmp, [&] { OnDevice<CpuStyle>::init_style(); });
    columns_ = this->is_on_device() ? history_columns() : no_history;
    if (history_fix() != nullptr) history_fix()->follow_pair_style(this->is_on_device(), history_parts() > 1);
  }

  void setup() override {
    CpuStyle::setup();
    if (history_fix() != nullptr) history_fix()->share_restarted_contacts();
  }

  // The CPU style looks the pair up in its list, to find the history.
  double single(int i, int j, int itype, int jtype, double rsq, double coulomb, double weight, double& push) override {
    double energy = 0;
    const auto call = [&] { energy = CpuStyle::single(i, j, itype, jtype, rsq, coulomb, weight, push); };
    if (!this->is_on_device()) return call(), energy;
    counts_.resize(this->atom->nmax, 1);
    neighbors_.resize(this->atom->nmax);
    neighbors_[i] = &j;
    LAMMPS_NS::NeighList one_pair(this->lmp);
    const Temporarily shows_count(one_pair.numneigh, counts_.data());
    const Temporarily shows_neighbor(one_pair.firstneigh, neighbors_.data());
    const Temporarily shows_list(this->list, &one_pair);
    history_fix() != nullptr ? history_fix()->showing_pair(i, j, call) : call();
    return energy;
  }

  std::string unsupported_reason() const override {
    if (std::string reason = reason_against_contacts(this->lmp); !reason.empty()) return reason;
    const auto session = LAMMPS_NS::FixGPU::find_session(this->lmp);
    if (session && !session->options().builds_lists) return "a granular list under package gpu neigh no";
    // The host then lacks ghosts that full lists need.
    if (multi_reduce_of(*this->comm) != 0) return "comm_modify reduce/multi";
    if (sizeof(LAMMPS_NS::tagint) != sizeof(int)) return "a history with 64-bit IDs";
    return unsupported_law();
  }

  PairForce& place_term(System& system, std::size_t index, int /*part*/, const PairPotential& /*formula*/) override {
    auto& term = system.place_term<ContactForce>(index);
    term.set_contact_host(*this);
    return term;
  }

  void revise_list_rules(ListRules& rules, const PairSlot& slot) override {
    list_by_radii(this->lmp, rules);
    for (std::size_t k = 0; k < rules.cutoffs.size(); ++k) rules.cutoffs[k] *= slot.assigned[k] ? 1 : 0;
  }

  // The turning part of a history goes by the half list, and single() sees a ghost's velocity half a step late.
  bool depends_on_subdomains() const override { return history_parts() > 1 || lends_list_to_host(); }

  int history_parts() const override {
    if (history_fix() == nullptr) return 0;
    return *std::max_element(columns_.begin() + HISTORY_PART_SIZE, columns_.end()) >= 0 ? 2 : 1;
  }
  int frozen_groups() const override { return this->freeze_group_bit; }
  bool is_stepping() const override { return this->update->setupflag == 0; }
  HostListOrder list_order() const override { return order_of_half_list(this->lmp); }
  bool has_contacts_of_ghosts() const override { return history_fix()->has_contacts_of_ghosts(); }
  void get_contacts(int i, std::vector<HostContact>& contacts) const override {
    history_fix()->get_contacts(i, columns_, contacts);
  }
  void clear_contacts() override { history_fix()->clear_contacts(); }
  void set_contacts(int i, const std::vector<HostContact>& contacts) override {
    history_fix()->set_contacts(i, columns_, contacts);
  }

 protected:
  /// Names a part of the law that has no device version, if there is one.
  virtual std::string unsupported_law() const { return ""; }
  virtual granular::HistoryColumns history_columns() const = 0;

  /// Returns the potential with `law_of(i, j)` for each assigned pair of types, which count from 1.
  template <typename Function>
  Potential contact_potential(const PairSlot& slot, const Function& law_of) const {
    return std::make_shared<granular::ContactPotential<decltype(law_of(1, 1))>>(
        this->symmetric_matrix(slot, [&](int i, int j) { return std::optional(law_of(i, j)); }), this->atom->ntypes,
        this->neighbor->cutneighmax);
  }

 private:
  HistoryFix* history_fix() const { return static_cast<HistoryFix*>(this->fix_history); }
  bool device_can_run() const override { return unsupported_reason().empty(); }
  // Such computes go through the pairs in the style's list.
  bool lends_list_to_host() const override {
    return any_compute(this->lmp, [](const Compute& compute) {
      return compute.local_flag != 0 || plain_name(compute.style) == "fabric";
    });
  }

  granular::HistoryColumns columns_ = no_history;
  /// These two have a place for each atom, of which single uses one.
  std::vector<int> counts_;
  std::vector<int*> neighbors_;
};

/// Binds gran/hooke, gran/hooke/history or gran/hertz/history.
template <typename CpuStyle>
class SilbertPair : public ContactPair<CpuStyle> {
 public:
  // A restart file does not hold this flag, and LAMMPS then leaves it undefined.
  explicit SilbertPair(LAMMPS* lmp) : ContactPair<CpuStyle>(lmp) { this->limit_damping = 0; }

  Potential potential(const PairSlot& slot) override {
    constexpr bool is_hertzian = std::is_same_v<CpuStyle, LAMMPS_NS::PairGranHertzHistory>;
    const granular::Silbert law{
        {this->kn, this->kt, this->gamman, this->gammat, this->xmu, is_hertzian, this->limit_damping}};
    return this->contact_potential(slot, [&](int /*i*/, int /*j*/) { return law; });
  }
  double timestep() const override { return this->dt; }

 private:
  granular::HistoryColumns history_columns() const override { return {0, 1, 2, -1, -1, -1, -1, -1}; }
};

/// Binds pair_style granular.
class GranularPair : public ContactPair<LAMMPS_NS::PairGranular> {
 public:
  // A restart file does not hold the global cutoff, and LAMMPS then leaves it undefined.
  explicit GranularPair(LAMMPS* lmp) : ContactPair(lmp) { cutoff_global_of(*this) = -1; }

  Potential potential(const PairSlot& slot) override {
    return contact_potential(slot, [&](int i, int j) { return view_law(*models_list[types_indices[i][j]]); });
  }
  double timestep() const override { return update->dt; }

 private:
  std::string unsupported_law() const override {
    for (int k = 0; allocated != 0 && k < nmodels; ++k) {
      if (std::string part = unsupported_part(*models_list[k]); !part.empty()) return part;
    }
    return "";
  }

  granular::HistoryColumns history_columns() const override {
    granular::HistoryColumns columns = no_history;
    for (int k = 0; k < nmodels; ++k) add_history_columns(*models_list[k], columns);
    // The fix keeps the size that the first run has given it, and LAMMPS would write past that.
    if (fix_history != nullptr && *std::max_element(columns.begin(), columns.end()) >= fix_history->get_dnum())
      error->all(FLERR,
                 "mdaccel: pair granular needs a longer history than its first run had; repeat pair_style none, "
                 "pair_style granular and all pair_coeff commands");
    return columns;
  }
};

}  // namespace

void add_granular_pairs(LAMMPS* lmp) {
  add_pair<SilbertPair<LAMMPS_NS::PairGranHooke>>(lmp, "gran/hooke");
  add_pair<SilbertPair<LAMMPS_NS::PairGranHookeHistory>>(lmp, "gran/hooke/history");
  add_pair<SilbertPair<LAMMPS_NS::PairGranHertzHistory>>(lmp, "gran/hertz/history");
  add_pair<GranularPair>(lmp, "granular");
}

}  // namespace mdaccel::lammps
