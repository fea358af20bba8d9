#pragma once

#include "compute_gyration_shape_chunk.h"
#include "lammps/core/bind/sampling/sampled_compute.h"

namespace mdaccel::lammps {

/// This is compute gyration/shape/chunk. The CPU style reads no atoms, but only the tensors of compute gyration/chunk.
class ChunkShape : public ComputeWithArguments<LAMMPS_NS::ComputeGyrationShapeChunk>, public SampledCompute {
 public:
  using ComputeWithArguments::ComputeWithArguments;

  bool can_run_with(const DataMaskSurvey& survey) const override {
    return tensors() != nullptr && survey.runs_on_device(*tensors());
  }
  DataMask data_mask(const DataMaskSurvey& survey) const override { return survey.of_compute(*tensors()); }

 private:
  const Compute* tensors() const { return modify->get_compute_by_id(words().at(0)); }
};

}  // namespace mdaccel::lammps
