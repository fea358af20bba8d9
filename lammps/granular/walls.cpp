// These are the walls for grains.
#include "potentials/granular/walls.h"

#include "fix_wall_gran_region.h"
#include "lammps/core/fixes/force_fix.h"
#include "lammps/core/host/host_regions.h"
#include "lammps/granular/models.h"
#include "lammps/granular/styles.h"

namespace mdaccel::lammps {
namespace {

/// This is the base of both walls. It inherits the model, and the per-atom output of the keyword `contacts`.
template <typename CpuStyle>
class GrainWall : public ForceFix<CpuStyle> {
 public:
  using ForceFix<CpuStyle>::ForceFix;

  std::string unsupported_reason(const DataMaskSurvey& /*survey*/) const override {
    const std::string reason = reason_against_contacts(this->lmp);
    return reason.empty() ? unsupported_part(*this->model) : reason;
  }
  bool allows_timestep_on_device() const override { return false; }

 protected:
  virtual void touch(Task& task, const granular::WallMaterial& material) = 0;

  void atoms_were_loaded() override {
    material_ = {view_law(*this->model), no_history, this->size_history, 0};
    add_history_columns(*this->model, material_.columns);
  }

 private:
  void apply(int /*vflag*/) override {
    material_.timestep = this->model->dt;
    this->for_each_atom([&](Task& task) {
      touch(task, material_);
      if (this->peratom_flag != 0) granular::keep_wall_contact(task, *contacts_);
    });
  }

  granular::WallMaterial material_{};
  DeviceFix::OwnField contacts_{*this,
                                {AtomArray::Element::accum, this->peratom_flag != 0 ? 8 : 0, AtMigration::follows},
                                [this] { return flat(this->array_atom); }};
};

/// This is fix wall/gran.
class SimpleGrainWall : public GrainWall<LAMMPS_NS::FixWallGran> {
 public:
  using GrainWall::GrainWall;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    // LAMMPS adds each grain's velocity of the wall to that of the grains before it.
    if (wallstyle == granular::Z_CYLINDER && wshear != 0 && axis != 2) return "a zcylinder that turns";
    return GrainWall::unsupported_reason(survey);
  }

 private:
  void touch(Task& task, const granular::WallMaterial& material) override {
    granular::SimpleWall wall{wallstyle, lo, hi, wallstyle == granular::Z_CYLINDER ? cylradius : 0, {}};
    if (wshear != 0) wall.velocity.at(axis) = vshear;
    if (wiggle != 0) {
      const double phase = omega * static_cast<double>(update->ntimestep - time_origin) * dt;
      const double shift = wallstyle == axis ? amplitude * (1 - std::cos(phase)) : 0;
      wall.low += shift;
      wall.high += shift;
      wall.velocity.at(axis) = amplitude * omega * std::sin(phase);
    }
    granular::touch_wall(task, wall, material, *histories_);
  }

  OwnField histories_{
      *this, {Element::accum, size_history, AtMigration::follows}, [this] { return flat(history_one); }};
};

// Names a part of a region whose contacts the device does not describe as LAMMPS does, if there is one.
std::string unsupported_shape(const ops::Region& region) {
  if (region.style == REGION_ELLIPSOID || region.style == REGION_ELLIPSE) return "an ellipsoid";
  if (!region.parts.empty() && region.is_outside) return "the outside of a union or intersection";
  for (const ops::Region& part : region.parts) {
    if (std::string reason = unsupported_shape(part); !reason.empty()) return reason;
  }
  return "";
}

/// This is fix wall/gran/region.
class RegionGrainWall : public GrainWall<LAMMPS_NS::FixWallGranRegion> {
 public:
  using GrainWall::GrainWall;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    if (std::string reason = region_wall_unsupported_reason(*region); !reason.empty()) return reason;
    const std::string name = std::string(" in region ") + region->id;
    if (const std::string part = unsupported_shape(view_region(*region)); !part.empty()) return part + name;
    if (region->varshape != 0) return "a changing shape" + name;
    if (tmax > granular::MOST_WALL_CONTACTS || tmax != room_) return "the number of faces" + name;
    return GrainWall::unsupported_reason(survey);
  }
  DataMask data_mask(const DataMaskSurvey& survey) const override { return survey.of_region(*region); }
  bool has_references() const override { return region_changes(*region); }

  void post_force(int vflag) override {
    if (on_device() && !is_rehearsing() && region->dynamic_check() != 0) {
      region->prematch();
      region->set_velocity();
    }
    GrainWall::post_force(vflag);
  }

 private:
  bool reads_time_alone() const override { return region_depends_on_time_alone(lmp, *region); }

  void atoms_were_loaded() override {
    (*histories_).before_host_is_read = [this] { gather_histories(); };
    (*histories_).after_host_is_written = [this] { scatter_histories(); };
    GrainWall::atoms_were_loaded();
  }

  void touch(Task& task, const granular::WallMaterial& material) override {
    granular::RegionWall wall{view_region(*region)};
    if (region->moveflag != 0) std::copy_n(region->v, 3, wall.velocity.begin());
    if (region->rotateflag != 0) {
      std::copy_n(region->omega, 3, wall.omega.begin());
      std::copy_n(region->rpoint, 3, wall.pivot.begin());
    }
    wall.most_contacts = tmax;
    wall.message = "Too many wallgran/region contacts for one particle";
    granular::touch_region(task, wall, material, *histories_);
  }

  // The CPU style has three arrays for what the device has in one.
  double* rows() {
    rows_.resize(static_cast<std::size_t>(row_width_) * atom->nlocal);
    return rows_.data();
  }

  void gather_histories() {
    for (int i = 0; i < atom->nlocal; ++i) {
      double* next = rows() + static_cast<std::size_t>(row_width_) * i;
      *next++ = ncontact[i];
      for (int k = 0; k < ncontact[i]; ++k) {
        *next++ = walls[i][k];
        next = std::copy_n(history_many[i][k], size_history, next);
      }
    }
  }

  void scatter_histories() {
    for (int i = 0; i < atom->nlocal; ++i) {
      const double* next = rows() + static_cast<std::size_t>(row_width_) * i;
      // A stale copy may have been poisoned.
      ncontact[i] = std::isnan(*next) ? 0 : static_cast<int>(*next);
      ++next;
      for (int k = 0; k < ncontact[i]; ++k, next += size_history) {
        walls[i][k] = static_cast<int>(*next++);
        std::copy_n(next, size_history, history_many[i][k]);
      }
    }
  }

  /// Each atom has room for so many contacts, even if the region is replaced.
  int room_ = tmax;
  int row_width_ = granular::region_row_width(tmax, size_history);
  std::vector<double> rows_;
  OwnField histories_{*this, {Element::accum, row_width_, AtMigration::follows}, [this] { return rows(); }};
};

}  // namespace

void add_granular_walls(LAMMPS* lmp) {
  add_fix<SimpleGrainWall>(lmp, "wall/gran");
  add_fix<RegionGrainWall>(lmp, "wall/gran/region");
}

}  // namespace mdaccel::lammps
