// The fixes that equilibrate charges share this class. It includes no header of a LAMMPS package, since they are in
// two.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/registry.h"
#include "lammps/core/host/charge_source.h"
#include "neigh_request.h"
#include "potentials/qeq/charge_solver.h"
#include "potentials/reaxff/reaxff_force.h"

namespace mdaccel::lammps {

/// Moves a charge equilibration to the device, in resident and offloaded runs alike. The CPU style's arrays of earlier
/// solutions stay the ones that count, so runs on either side may follow each other.
template <typename CpuStyle>
class ChargeFix : public FixOnDevice<CpuStyle>, public ChargeSource {
 public:
  ChargeFix(LAMMPS* lmp, int count, char** command) : FixOnDevice<CpuStyle>(lmp, count, command) {
    // The CPU style hides this member behind one of its own.
    this->Fix::nevery = this->nevery;
    this->comm_forward = std::max(this->comm_forward, ghost_row);
  }

  void init() override {
    FixOnDevice<CpuStyle>::init();
    reason_ = obstacle();
    if (reason_.empty()) reason_ = obstacle_in_pair_style();
    is_on_device_ = reason_.empty();
    if (!is_on_device_) return;
    LAMMPS_NS::Neighbor& neighbor = *this->neighbor;
    delete neighbor.requests[--neighbor.nrequest];
    neighbor.requests[neighbor.nrequest] = nullptr;
    arrivals_ = {};
    if (solver_) return;
    const auto history = [this](Rows rows, AtomArray::Locator host) {
      return std::make_shared<Field>(
          this->system().atoms().fields,
          FieldTraits{AtomArray::Element::accum, this->nprev, AtMigration::follows, HostData::of_style, rows},
          std::move(host));
    };
    first_ = history(Rows::owned_atoms, [this] { return flat(this->s_hist); });
    second_ = history(has_potentials() ? Rows::atoms_and_host_ghosts : Rows::owned_atoms,
                      [this] { return flat(second_history()); });
    solver_.emplace(this->session().context(), this->system().atoms(), this->system().packed(),
                    ChargeSolver::Histories{*first_, *second_, this->nprev}, [this](double* rows) {
                      forward({{rows, 2}, {rows + 1, 2}});
                    });
  }

  void setup_pre_force(int vflag) override { is_on_device_ ? pre_force(vflag) : CpuStyle::setup_pre_force(vflag); }

  void pre_force(int vflag) override {
    if (!is_on_device_) return CpuStyle::pre_force(vflag);
    const bool is_due = this->update->ntimestep % this->nevery == 0;
    if (this->on_device()) return is_due || this->is_rehearsing() ? record_solve() : void();
    guarded(this->lmp, [&] {
      if (is_due) solve_offloaded();
      if (!is_due && !has_potentials()) return;
      send_charges_to_ghosts();
      if (has_potentials()) second_->on_host(Access::modify);
    });
  }

  int pack_forward_comm(int count, int* atoms, double* buffer, int is_periodic, int* periods) override {
    if (columns_.empty()) return CpuStyle::pack_forward_comm(count, atoms, buffer, is_periodic, periods);
    std::fill_n(buffer, count * ghost_row, 0);
    for (int k = 0; k < count; ++k) {
      for (std::size_t c = 0; c < columns_.size(); ++c) buffer[k * ghost_row + c] = columns_[c][atoms[k]];
    }
    return count * ghost_row;
  }

  void unpack_forward_comm(int count, int first, double* buffer) override {
    if (columns_.empty()) return CpuStyle::unpack_forward_comm(count, first, buffer);
    for (int k = 0; k < count; ++k) {
      for (std::size_t c = 0; c < columns_.size(); ++c) columns_[c][first + k] = buffer[k * ghost_row + c];
    }
  }

  std::string obstacle() override {
    if (!this->attach(LAMMPS_NS::FixGPU::require_session(this->lmp))) return "memory on another device";
    if (sizeof(LAMMPS_NS::tagint) > sizeof(int)) return "64-bit atom IDs";
    return this->force->kspace != nullptr ? "a k-space style" : "";
  }

  bool solves_on_device() const override { return is_on_device_; }

  void follow_rebuild(Haste haste) override {
    System& system = this->system();
    std::vector<ReaxForce*> terms;
    for (std::size_t index = 0; index < system.term_count(); ++index) {
      if (auto* term = dynamic_cast<ReaxForce*>(&system.term(index))) terms.push_back(term);
    }
    const bool borrows_list = terms.size() == 1 && can_borrow_list();
    const std::optional<Arrival> arrival = arrivals_.look(system.atoms());
    if (arrival && arrival != Arrival::by_migration) {
      const ChargeModel present = model();
      solver_->set_model(present);
      for (ReaxForce* term : terms) term->take_potentials_from(has_potentials() ? second_ : nullptr, this->nprev);
      own_list_.reset();
      if (!borrows_list) make_own_list(present.cutoff);
    }
    if (own_list_) own_list_->build(haste);
    solver_->follow_rebuild(own_list_ ? *own_list_ : terms.front()->list());
  }

  void send_charges_to_ghosts() override {
    std::vector<Column> columns{{this->atom->q, 1}};
    if (has_potentials() && second_->is_current_on_host()) columns.push_back({flat(second_history()), this->nprev});
    forward(std::move(columns));
  }

  std::string unsupported_reason(const DataMaskSurvey& /*survey*/) const override { return reason_; }
  bool can_rehearse() const override { return true; }

  void take_results() override {
    if (!std::exchange(has_solved_, false)) return;
    const ChargeSolver::Outcome outcome = solver_->outcome();
    this->matvecs = count_products(outcome.iterations);
    if (outcome.failures > 0 && this->maxwarn != 0 && this->comm->me == 0) warn_of_failure(outcome.step_of_failure);
  }

 protected:
  /// Returns the model, of which shared_model has the most.
  virtual ChargeModel model() = 0;
  /// Returns what the CPU style would count for a solve that took these iterations.
  virtual int count_products(const std::array<int, 2>& iterations) const = 0;
  virtual void warn_of_failure(bigint step) = 0;
  /// Returns whether the CPU style's list holds the same pairs as that of a lone pair style reaxff.
  virtual bool can_borrow_list() const { return true; }
  /// Returns whether the second history is of ACKS2's potentials, which the pair style reads.
  virtual bool has_potentials() const { return false; }
  virtual double** second_history() { return this->t_hist; }
  /// Returns the potential of an external field at the present positions, or null. On the device it may record tasks.
  virtual AtomArray* external_potential() { return nullptr; }

  bool plan_ahead(const Placement& /*placement*/) override { return true; }

  ChargeModel shared_model(int most_iterations) const {
    const auto by_type = [this](const double* from_1) {
      return std::vector(from_1 + 1, from_1 + 1 + this->atom->ntypes);
    };
    ChargeModel shared;
    shared.chi = by_type(this->chi);
    shared.eta = by_type(this->eta);
    shared.gamma = by_type(this->gamma);
    shared.taper_start = this->swa;
    shared.cutoff = this->swb;
    shared.tolerance = this->tolerance;
    shared.most_iterations = most_iterations;
    shared.group_bits = this->group_bits();
    return shared;
  }

 private:
  /// Points to one number of each of the host's atoms.
  struct Column {
    double* first;
    int stride;

    double& operator[](int atom) const { return first[static_cast<std::size_t>(atom) * stride]; }
  };

  /// Has the session bring the host's atoms to the device, as it does before an offloaded force.
  struct NoTerms : DeviceTerms {
    std::vector<ForceTerm*> current_terms() override { return {}; }
    bool links_devices() const override { return true; }
  };

  static constexpr int ghost_row = 2;
  // Atoms in a solid seldom ask for a rebuild, but their distances change.
  static constexpr int steps_between_preconditioners = 100;

  std::string obstacle_in_pair_style() const {
    bool has_device_style = false;
    for (const PairSlot& slot : LAMMPS_NS::FixGPU::pair_slots(this->lmp)) {
      const bool is_on_device = device_style(slot) != nullptr;
      if (!is_on_device && slot.name.rfind("reax", 0) == 0) return "pair style reaxff on the host";
      has_device_style = has_device_style || is_on_device;
    }
    return has_device_style ? "" : "no pair style on the device";
  }

  void make_own_list(double cutoff) {
    const auto types = static_cast<std::size_t>(this->atom->ntypes);
    const PairSlot whole{this->force->pair, this->style, std::vector(types * types, true), this->force->special_lj,
                         this->force->special_coul};
    own_list_.emplace(this->session().context(), this->system().atoms(), this->system().packed());
    own_list_->set_rules(view_list_rules(
        this->lmp, whole, [=](int, int) { return cutoff; }, false, true));
  }

  void forward(std::vector<Column> columns) {
    columns_ = std::move(columns);
    this->comm->forward_comm(this);
    columns_.clear();
  }

  void record_solve() {
    AtomArray* potential = external_potential();
    const bool renews = this->update->ntimestep % steps_between_preconditioners == 0;
    this->session().context().status().step = this->update->ntimestep;
    solver_->expect_solve();
    this->system().program().add(std::make_unique<PlainStage>([this, potential, renews] {
      if (renews) solver_->renew_preconditioner();
      solver_->solve(potential);
    }));
    has_solved_ = !this->is_rehearsing();
  }

  void solve_offloaded() {
    const auto fetch = [this] {
      for (Field* field : {&this->system().atoms().charges, first_.get(), second_.get()}) field->on_host(Access::read);
    };
    fetch();
    this->session().compute(no_terms_, Tallies::totals);
    solver_->solve(external_potential());
    fetch();
    has_solved_ = true;
    take_results();
  }

  std::string reason_;
  bool is_on_device_ = false;
  bool has_solved_ = false;
  ArrivalWatch arrivals_;
  NoTerms no_terms_;
  /// These are what forward is sending, and none otherwise.
  std::vector<Column> columns_;
  std::shared_ptr<Field> first_, second_;
  std::optional<NeighborList> own_list_;
  std::optional<ChargeSolver> solver_;
};

/// Registers a fix that derives from ChargeFix.
template <typename Style>
void add_charge_fix(LAMMPS* lmp, const std::string& name) {
  add_fix<Style>(lmp, name);
  declare_fix_trait(lmp, name, FixTrait::adds_no_early_forces);
}

}  // namespace mdaccel::lammps
