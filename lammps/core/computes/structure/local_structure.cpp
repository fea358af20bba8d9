// These are the computes of the structure around each atom.
#include <cmath>

#include "compute_centro_atom.h"
#include "compute_cluster_atom.h"
#include "compute_cna_atom.h"
#include "compute_coord_atom.h"
#include "compute_orientorder_atom.h"
#include "group.h"
#include "lammps/core/computes/structure/structure_compute.h"
#include "lammps/core/private_members.h"
#include "lammps/core/styles.h"
#include "lib/output/structure/bond_order.h"

namespace mdaccel::lammps {

MDACCEL_OPEN_MEMBER(ComputeCentroAtom, nnn, int);
MDACCEL_OPEN_MEMBER(ComputeCNAAtom, cutsq, double);
MDACCEL_OPEN_MEMBER(ComputeClusterAtom, cutsq, double);

namespace {

/// This is compute centro/atom.
class CentroAtom : public LocalStructureCompute<LAMMPS_NS::ComputeCentroAtom> {
 public:
  using LocalStructureCompute::LocalStructureCompute;

 private:
  ListUse list_use() const override { return {force->pair->cutforce}; }
  // The signs of the axes follow the order of the CPU's list.
  bool has_supported_settings() const override {
    return size_peratom_cols == 0 && nearest_ <= LocalStructure::most_kept;
  }
  std::unique_ptr<LocalStructure> make_structure(Sampler& sampler) override {
    return std::make_unique<Centrosymmetry>(sampler.system(), neighborhood(sampler), nearest_);
  }

  int nearest_ = nnn_of(*this);
};

/// This is compute cna/atom.
class CnaAtom : public LocalStructureCompute<LAMMPS_NS::ComputeCNAAtom> {
 public:
  using LocalStructureCompute::LocalStructureCompute;

 private:
  ListUse list_use() const override { return {cutoff_}; }
  std::unique_ptr<LocalStructure> make_structure(Sampler& sampler) override {
    return std::make_unique<CommonNeighbors>(sampler.system(), neighborhood(sampler));
  }

  double cutoff_ = std::sqrt(cutsq_of(*this));
};

/// This is compute cluster/atom.
class ClusterAtom : public LocalStructureCompute<LAMMPS_NS::ComputeClusterAtom> {
 public:
  using LocalStructureCompute::LocalStructureCompute;

 private:
  ListUse list_use() const override { return {cutoff_, group_bits_of(*this)}; }
  bool has_supported_settings() const override { return sizeof(LAMMPS_NS::tagint) == sizeof(int); }
  bool needs_doubles() const override { return true; }
  std::unique_ptr<LocalStructure> make_structure(Sampler& sampler) override {
    return std::make_unique<Clusters>(sampler.system(), neighborhood(sampler));
  }

  double cutoff_ = std::sqrt(cutsq_of(*this));
};

/// This is compute orientorder/atom.
class OrientOrderAtom : public LocalStructureCompute<LAMMPS_NS::ComputeOrientOrderAtom> {
 public:
  using LocalStructureCompute::LocalStructureCompute;

 private:
  ListUse list_use() const override { return {std::sqrt(cutsq)}; }
  bool has_supported_settings() const override {
    return nnn <= LocalStructure::most_kept && settings().harmonics() <= BondOrder::most_harmonics;
  }

  BondOrder::Settings settings() const {
    return {{qlist, qlist + nqlist},
            nnn,
            wlflag != 0,
            wlhatflag != 0,
            qlcompflag != 0 ? std::optional(iqlcomp) : std::nullopt,
            {}};
  }

  std::unique_ptr<LocalStructure> make_structure(Sampler& sampler) override {
    BondOrder::Settings wanted = settings();
    if (wanted.has_w || wanted.has_w_hat) wanted.weights.assign(w3jlist, w3jlist + widx_max);
    return std::make_unique<BondOrder>(sampler.system(), neighborhood(sampler), std::move(wanted));
  }
};

/// This is compute coord/atom.
class CoordAtom : public LocalStructureCompute<LAMMPS_NS::ComputeCoordAtom> {
 public:
  using LocalStructureCompute::LocalStructureCompute;

  bool can_run_with(const DataMaskSurvey& survey) const override {
    return cstyle != ORIENT || (bond_order() != nullptr && survey.runs_on_device(*bond_order()));
  }

 private:
  ListUse list_use() const override { return {std::sqrt(cutsq), jgroupbit == group->bitmask[0] ? 0 : jgroupbit}; }
  bool has_supported_settings() const override { return ncol <= LocalStructure::most_kept; }

  OrientOrderAtom* bond_order() const {
    return dynamic_cast<OrientOrderAtom*>(modify->get_compute_by_id(id_orientorder));
  }
  void record_inputs(Sampler& sampler) override {
    if (cstyle == ORIENT) bond_order()->columns(sampler);
  }

  std::unique_ptr<LocalStructure> make_structure(Sampler& sampler) override {
    std::vector<TypeSpan> spans(ncol);
    std::transform(typelo, typelo + ncol, typehi, spans.begin(), type_span);
    std::optional<Coordination::Alignment> alignment;
    // The CPU style takes the columns after the Q_l for the components, even if the W_l come between.
    if (cstyle == ORIENT)
      alignment = {&bond_order()->columns(sampler), bond_order()->nqlist, 2 * (2 * l + 1), threshold};
    return std::make_unique<Coordination>(sampler.system(), neighborhood(sampler), spans, alignment);
  }
};

}  // namespace

void add_local_structure(LAMMPS* lmp) {
  add_compute<CentroAtom>(lmp, "centro/atom");
  add_compute<ClusterAtom>(lmp, "cluster/atom");
  add_compute<CnaAtom>(lmp, "cna/atom");
  add_compute<CoordAtom>(lmp, "coord/atom");
  add_compute<OrientOrderAtom>(lmp, "orientorder/atom");
}

}  // namespace mdaccel::lammps
