// The k-space styles. The CPU styles choose g_ewald, the mesh and the k-vectors.
#pragma once

#include <optional>

#include "ewald.h"
#include "lammps/core/bind/session.h"
#include "lammps/core/host/host_box.h"
#include "lammps/core/pairs/tip4p.h"
#include "lammps/kspace/host_mesh.h"
#include "lib/forces/kspace/ewald_sum.h"
#include "lib/forces/kspace/pppm.h"
#include "pppm_cg.h"
#include "pppm_tip4p.h"

namespace mdaccel::lammps {

/// Moves a CPU k-space style's sum to a `Solver` on the device. Parsing and the choice of parameters are inherited.
template <typename CpuStyle, typename Solver>
class SolverOnDevice : public CpuStyle, public DeviceTerms {
 public:
  using CpuStyle::CpuStyle;

  void init() override {
    attach(this->lmp, [this] { solver_.reset(); });
    keep_on_host_if(this->update->integrate_style == std::string_view("verlet/split"), "run_style verlet/split");
    if (is_on_device()) guarded(this->lmp, [&] { check_device(); });
    // TIP4P refuses newton off, which makes no difference here. But its flag then has per-atom computes add up ghosts'
    // rows that nothing has cleared.
    const bool has_newton = this->force->newton || !is_on_device();
    const Temporarily newton(this->force->newton, is_on_device() && has_water ? 1 : this->force->newton);
    this->tip4pflag = has_water;
    CpuStyle::init();
    this->tip4pflag = has_water && has_newton;
  }

  void compute(int eflag, int vflag) override {
    if (!is_on_device()) return CpuStyle::compute(eflag, vflag);
    this->ev_init(eflag, vflag);
    const TallyTargets targets{this->eflag_global ? &this->energy : nullptr, nullptr,
                               this->vflag_global ? this->virial : nullptr, this->eflag_atom ? this->eatom : nullptr,
                               this->vflag_atom ? flat(this->vatom) : nullptr};
    if (!has_charges()) return;
    // The totals depend on the volume, which a barostat on the device has changed. Later changes do not count.
    if (session().is_collecting() && std::exchange(box_may_be_stale_, false))
      solver_.value().settings.box = view_box(this->lmp);
    session().with_ghosts_folded(has_water, targets, [&] {
      session().compute(*this, tallies_for(this->evflag, this->evflag_atom));
      targets.take_from(solver_.value());
    });
    // The CPU's TIP4P solver keeps a slab's energy out of the total.
    if (targets.energy != nullptr) (has_water ? this->energy_1 : this->energy) += solver_->slab_energy();
  }

  /// Runs the CPU's own sum first and discards its forces, since compute group/group builds on what that leaves behind.
  void compute_group_group(int first_groups, int second_groups, int are_the_same) override {
    if (is_on_device()) {
      double* forces = flat(this->atom->f);
      const std::vector<double> saved(forces,
                                      forces + 3 * static_cast<std::size_t>(this->atom->nlocal + this->atom->nghost));
      CpuStyle::setup();
      CpuStyle::compute(0, 0);
      std::copy(saved.begin(), saved.end(), forces);
    }
    CpuStyle::compute_group_group(first_groups, second_groups, are_the_same);
  }

  bool links_devices() const override { return true; }

  // The CPU styles refuse the other settings, or treat them otherwise than in their forces.
  bool can_sum_groups() override {
    return is_on_device() && can_rehearse() && !has_water && this->differentiation_flag == 0 &&
           (this->slabflag == 0 || (this->slabflag == 1 && this->domain->triclinic == 0));
  }

  std::vector<ForceTerm*> current_terms() override {
    if (!has_charges() || (session().context().is_rehearsing() && !can_rehearse())) return {};
    System& system = session().system();
    Solver& solver = solver_ ? *solver_ : solver_.emplace(system.context(), system.atoms(), system.packed());
    solver.settings = {view_box(this->lmp), this->slab_volfactor, this->g_ewald,       this->scale,
                       this->qsum,          this->qsqsum,         this->slabflag == 1, this->slabflag != 2};
    if constexpr (std::is_base_of_v<LAMMPS_NS::PPPMCG, CpuStyle>) {
      solver.settings.small_charge = this->smallq;
      // No forces follow the sort with which a resident run starts, and the first step may change the charges.
      if (this->update->ntimestep == this->update->firststep) solver.summed_charges();
    }
    box_may_be_stale_ = true;
    update_solver(solver);
    return {&solver};
  }

 protected:
  static constexpr bool has_water = std::is_base_of_v<LAMMPS_NS::PPPMTIP4P, CpuStyle>;

  /// Keeps the style on the host if the device lacks something that the solver needs.
  virtual void check_device() {}
  /// Returns false if computing the term would run code of the CPU style.
  virtual bool can_rehearse() { return true; }
  /// Copies the CPU style's present k-vectors or mesh to the solver.
  virtual void update_solver(Solver& solver) = 0;

 private:
  // Returns whether any atom is charged, and sums the charges again if the number of atoms has changed.
  bool has_charges() {
    if (std::exchange(this->natoms_original, this->atom->natoms) != this->atom->natoms) this->qsum_qsq();
    return this->qsqsum != 0;
  }

  std::optional<Solver> solver_;
  bool box_may_be_stale_ = false;
};

/// Binds kspace_style ewald, with the CPU style's k-vectors.
class Ewald : public SolverOnDevice<LAMMPS_NS::Ewald, EwaldSum> {
 public:
  using SolverOnDevice::SolverOnDevice;

 private:
  void update_solver(EwaldSum& solver) override {
    std::vector<EwaldSum::KVector> kvectors(kcount);
    for (int k = 0; k < kcount; ++k) kvectors[k] = {kxvecs[k], kyvecs[k], kzvecs[k]};
    solver.set_kvectors(std::move(kvectors));
  }
};

/// Binds kspace_style pppm or pppm/tip4p, with the CPU style's mesh, order and differentiation.
template <typename CpuStyle>
class PppmStyle : public SolverOnDevice<WithHostMesh<CpuStyle>, Pppm> {
 public:
  using SolverOnDevice<WithHostMesh<CpuStyle>, Pppm>::SolverOnDevice;

  void init() override {
    SolverOnDevice<WithHostMesh<CpuStyle>, Pppm>::init();
    MPI_Allreduce(lowest_point().data(), lowest_of_all_.data(), 3, MPI_INT, MPI_MIN, this->world);
    MPI_Allreduce(highest_point().data(), highest_of_all_.data(), 3, MPI_INT, MPI_MAX, this->world);
  }

  /// Skips the CPU's set-up where it can: a barostat calls this on every step, and the device has its own influence
  /// function.
  void setup() override {
    if (!this->is_on_device() || distributes_fft()) CpuStyle::setup();
  }

 private:
  // Beyond this, the whole mesh takes too much of one device's memory and time.
  static constexpr double most_points_for_one_device = 1 << 26;

  // These are the corners of the part of the mesh that this rank's charges may reach.
  std::array<int, 3> lowest_point() const { return {this->nxlo_out, this->nylo_out, this->nzlo_out}; }
  std::array<int, 3> highest_point() const { return {this->nxhi_out, this->nyhi_out, this->nzhi_out}; }

  // Returns whether the host's parallel FFT solves the mesh, in place of one rank's device.
  bool distributes_fft() {
    const double points = static_cast<double>(this->nx_pppm) * this->ny_pppm * this->nz_pppm;
    const FftPlace place = this->session().options().fft;
    return this->comm->nprocs > 1 &&
           (place == FftPlace::host || (place == FftPlace::automatic && points > most_points_for_one_device));
  }

  bool can_rehearse() override { return !distributes_fft(); }
  MeshUse mesh_use() override { return distributes_fft() ? MeshUse::host_fft : MeshUse::device_fft; }

  // The CPU style's own corners are for LAMMPS's subdomains. In another grid, the outer faces keep theirs, and the
  // inner ones get a margin that is no less than the CPU style's.
  void bound_mesh_for_reduced_grid(PppmSettings& mesh) const {
    const LAMMPS_NS::Comm& grid = *this->comm;
    const bool has_atoms = grid.me < grid.procgrid[0] * grid.procgrid[1] * grid.procgrid[2];
    for (int axis = 0; axis < 3; ++axis) {
      const double box_points = mesh.size[axis] / (axis == 2 ? this->slab_volfactor : 1);
      const double cell_points = box_points / grid.procgrid[axis];
      const int cell = grid.myloc[axis];
      const int margin = 1 - lowest_of_all_[axis];
      mesh.lowest[axis] = cell == 0 ? lowest_of_all_[axis] : static_cast<int>(cell * cell_points) - margin;
      mesh.highest[axis] = cell + 1 == grid.procgrid[axis]
                               ? highest_of_all_[axis]
                               : static_cast<int>(std::ceil((cell + 1) * cell_points)) + margin;
      if (!has_atoms) mesh.highest[axis] = mesh.lowest[axis] - 1;
    }
  }

  void check_device() override {
    const std::string missing = this->session().context().device().fft_unsupported_reason();
    this->keep_on_host_if(!missing.empty(), "a Fourier transform without its library (" + missing + ")");
  }

  void update_solver(Pppm& solver) override {
    PppmSettings& mesh = solver.mesh;
    mesh.size = {this->nx_pppm, this->ny_pppm, this->nz_pppm};
    mesh.order = this->order;
    mesh.is_analytic = this->differentiation_flag == 1;
    // As in the CPU style, aliases count until a Gaussian's tail is below 1e-7 by its estimate.
    mesh.alias_reach = mesh.is_analytic ? 0 : this->g_ewald / M_PI * std::pow(-std::log(1e-7), 0.25);
    mesh.lowest = lowest_point();
    mesh.highest = highest_point();
    if (this->session().arrangement() != Arrangement::subdomains) bound_mesh_for_reduced_grid(mesh);
    // As in the CPU style, 4 pi has nine digits in ik, and ad measures a slab's mesh steps by the box.
    mesh.strength = mesh.is_analytic ? 1 : 12.5663706 / (4 * M_PI);
    mesh.z_slope_factor = this->slab_volfactor;
    solver.distributed = distributes_fft() ? this : nullptr;
    if (this->arrivals() == Arrival::by_load && this->has_water) {
      place_water_charges(this->lmp, this->session().system().atoms(), solver.use_virtual_sites(), this->typeO,
                          this->typeH, this->alpha);
    }
  }

  std::array<int, 3> lowest_of_all_{};
  std::array<int, 3> highest_of_all_{};
};

/// Binds kspace_style pppm/cg, which leaves the smallest charges off the mesh.
class CoarseGrainedPppm : public PppmStyle<LAMMPS_NS::PPPMCG> {
 public:
  using PppmStyle::PppmStyle;

  // The CPU style's slab correction between groups counts the small charges too.
  bool can_sum_groups() override { return slabflag == 0 && PppmStyle::can_sum_groups(); }

  void compute_group_group(int first_groups, int second_groups, int are_the_same) override {
    const auto listed = with_charges_listed_anew();
    PppmStyle::compute_group_group(first_groups, second_groups, are_the_same);
  }

  TermTotals solve(const std::vector<double>& charges, Tallies tallies) override {
    const auto listed = with_charges_listed_anew();
    return PppmStyle::solve(charges, tallies);
  }

 private:
  // The CPU style lists its charged atoms on the steps of rebuilds, which it misses while it is on the device. A
  // negative count would have it log their share, even where it sees no atoms.
  Temporarily<int> with_charges_listed_anew() {
    num_charged = std::max(num_charged, 0);
    return {neighbor->ago, is_on_device() ? 0 : neighbor->ago};
  }
};

}  // namespace mdaccel::lammps
