#pragma once

#include <algorithm>

#include "lammps/core/bind/data_mask_survey.h"
#include "lammps/core/bind/device_pair.h"
#include "lammps/core/bind/session.h"
#include "lammps/core/host/host_differences.h"
#include "lammps/manybody/host_splines.h"
#include "lib/forces/pair/embedded_atom_force.h"
#include "memory.h"
#include "neigh_list.h"
#include "neigh_request.h"
#include "pair_eam_he.h"
#include "potentials/eam/eam.h"

namespace mdaccel::lammps {

/// Binds pair_style eam, eam/alloy, eam/fs or eam/he, which differ in their files and in where F's table starts. It
/// also keeps the CPU style's rho and fp current for host code that calls single().
template <typename CpuStyle>
class PairEamGpu : public OnDevice<CpuStyle> {
 public:
  explicit PairEamGpu(LAMMPS* lmp) : PairEamGpu(lmp, differences::IsVirtualBase<LAMMPS_NS::PairEAM, CpuStyle>()) {}

  void init_style() override {
    OnDevice<CpuStyle>::init_style();
    // single() shares an atom's embedding energy among its pairs in a half list. Which computes will be on the device
    // is not known yet.
    const auto none = [](const Compute& /*compute*/) { return false; };
    if (this->is_on_device() && (mask_of_sampling(this->lmp, none).reads & neighbors) != 0) {
      this->neighbor->add_request(this, LAMMPS_NS::NeighConst::REQ_OCCASIONAL)->set_id(half_list_id);
    }
    half_list_ = nullptr;
  }

  void init_list(int id, LAMMPS_NS::NeighList* made) override { (id == half_list_id ? half_list_ : this->list) = made; }

  double single(int i, int j, int itype, int jtype, double r_squared, double coulomb_weight, double weight,
                double& force_over_r) override {
    if (std::exchange(pair_counts_are_stale_, false)) count_pairs();
    return CpuStyle::single(i, j, itype, jtype, r_squared, coulomb_weight, weight, force_over_r);
  }

  bool weighs_special_bonds() const override { return false; }

  Potential potential(const PairSlot& slot) override {
    std::vector<EamType> types(this->atom->ntypes);
    auto pairs = this->pair_matrix(slot, [&](int i, int j) {
      // A hybrid never initialises the scale of a pair that it does not assign.
      const bool has_scale = slot.assigned[(i - 1) * (types.size() + 1)];
      types[i - 1] = {has_scale ? this->scale[i][i] : 1, this->type2frho[i]};
      return EamPair{this->cutmax, this->scale[i][j], this->type2rhor[j][i], this->type2rhor[i][j],
                     this->type2z2r[i][j]};
    });
    EamSplines splines{this->dr,
                       this->drho,
                       this->rhomax,
                       splines_from(this->rhor_spline, this->nrhor, this->nr),
                       splines_from(this->z2r_spline, this->nz2r, this->nr),
                       splines_from(this->frho_spline, this->nfrho, this->nrho)};
    if constexpr (is_for_helium) {
      splines.least_density = this->rhomin;
      // The CPU style carries the second interval's cubic down through the first.
      for (Spline& embedding : splines.embeddings) embedding.front() = reparametrized(embedding.at(1), -1, 1);
    }
    return embedded_atom(std::move(pairs), std::move(types), std::move(splines));
  }

  void exchange_fp(double* values) override {
    forward_fp(values);
    std::copy_n(this->fp, this->atom->nlocal + this->atom->nghost, values);
  }

 protected:
  // The CPU style gives atoms outside the included group no embedding energy.
  bool device_can_run() const override { return this->neighbor->includegroup == 0; }

  void after_compute(PairForce& first) override {
    auto& term = dynamic_cast<EmbeddedAtomForce&>(first);
    if (!is_for_helium && this->eflag_either && this->exceeded_rhomax == 0)
      warn_of_high_density(term.density_exceeded_table());
    if (!this->session().host_has_ghosts()) return;
    if (this->session().holds_resident_atoms()) forward_fp(term.fp().data());
    std::copy_n(term.densities().data(), this->atom->nlocal, this->rho);
    this->embedstep = this->update->ntimestep;
    pair_counts_are_stale_ = true;
  }

 private:
  static constexpr int half_list_id = 1;
  static constexpr bool is_for_helium = std::is_same_v<CpuStyle, LAMMPS_NS::PairEAMHE>;

  PairEamGpu(LAMMPS* lmp, std::true_type /*has_virtual_base*/) : LAMMPS_NS::PairEAM(lmp), OnDevice<CpuStyle>(lmp) {}
  PairEamGpu(LAMMPS* lmp, std::false_type /*has_virtual_base*/) : OnDevice<CpuStyle>(lmp) {}

  // Stores the owned atoms' fp in the CPU style's array, and sends it to their ghosts.
  void forward_fp(const double* of_owned_atoms) {
    if (this->atom->nmax > this->nmax) {
      this->nmax = this->atom->nmax;
      this->memory->grow(this->rho, this->nmax, "pair:rho");
      this->memory->grow(this->fp, this->nmax, "pair:fp");
      this->memory->grow(this->numforce, this->nmax, "pair:numforce");
    }
    std::copy_n(of_owned_atoms, this->atom->nlocal, this->fp);
    this->comm->forward_comm(this);
  }

  // Fills numforce with each atom's pairs in the half list that lie within the cutoff.
  void count_pairs() {
    std::fill_n(this->numforce, this->nmax, 0);
    if (half_list_ == nullptr) return;
    this->neighbor->build_one(half_list_);
    double** x = this->atom->x;
    for (int k = 0; k < half_list_->inum; ++k) {
      const int i = half_list_->ilist[k];
      const int* first = half_list_->firstneigh[i];
      this->numforce[i] = static_cast<int>(std::count_if(first, first + half_list_->numneigh[i], [&](int entry) {
        const double* other = x[entry & NEIGHMASK];
        return std::hypot(x[i][0] - other[0], x[i][1] - other[1], x[i][2] - other[2]) < this->cutmax;
      }));
    }
  }

  // Warns if a density on any rank has exceeded rhomax. All ranks must call it.
  void warn_of_high_density(int on_this_rank) {
    MPI_Allreduce(&on_this_rank, &this->exceeded_rhomax, 1, MPI_INT, MPI_MAX, this->world);
    if (this->exceeded_rhomax == 0 || this->comm->me != 0) return;
    this->error->warning(FLERR,
                         "A per-atom density exceeded rhomax of EAM potential table, so its energy is extrapolated");
  }

  LAMMPS_NS::NeighList* half_list_ = nullptr;
  bool pair_counts_are_stale_ = false;
};

}  // namespace mdaccel::lammps
