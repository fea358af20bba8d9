#pragma once

#include <algorithm>
#include <memory>
#include <string>

#include "lammps/core/pairs/scattering_pair.h"
#include "potentials/snap/snap_force.h"

namespace mdaccel::lammps {

/// Binds a style whose energy is a model of SNAP's bispectrum. The CPU style reads the files.
template <typename CpuStyle>
class BispectrumPair : public ScatteringPair<CpuStyle> {
 public:
  using ScatteringPair<CpuStyle>::ScatteringPair;

  void settings(int count, char** words) override {
    model_.reset();
    ScatteringPair<CpuStyle>::settings(count, words);
  }

  void coeff(int count, char** words) override {
    model_.reset();
    ScatteringPair<CpuStyle>::coeff(count, words);
  }

  void init_style() override {
    ScatteringPair<CpuStyle>::init_style();
    if (this->is_on_device() && !model_) model_ = read_model();
  }

  Potential potential(const PairSlot& slot) override {
    if (!model_) ask_for_setup("pair " + slot.name + " has changed");
    const int count = this->atom->ntypes;
    std::vector<SnapPotential::Type> types;
    for (int type = 0; type < count; ++type) {
      // Even a lone atom has an energy, unless a hybrid leaves its type out of the style's list.
      const auto row = slot.assigned.begin() + type * count;
      const bool is_listed = std::find(row, row + count, true) != row + count;
      types.push_back({is_listed ? this->map[type + 1] : SNAP_NONE, scale_of(type + 1)});
    }
    return std::make_shared<SnapPotential>(model_, std::move(types));
  }

  PairForce& place_term(System& system, std::size_t index, int /*part*/, const PairPotential& /*formula*/) override {
    return system.place_term<SnapForce>(index);
  }

  std::string unsupported_reason() const override {
    if (this->allocated == 0) return "";
    // The atoms outside that group have no energy at all.
    if (this->neighbor->includegroup != 0) return "neigh_modify include";
    if (std::string reason = unsupported_model(); !reason.empty()) return reason;
    constexpr int limit = SnapDescriptor::largest_twojmax;
    return read_descriptor().twojmax > limit ? "a twojmax above " + std::to_string(limit) : "";
  }

 protected:
  /// Names a model or descriptor that has no device version, or returns an empty string.
  virtual std::string unsupported_model() const { return ""; }
  virtual SnapDescriptor read_descriptor() const = 0;
  virtual SharedSnapModel read_model() const = 0;
  /// Returns the factor on the energy of a type, which counts from 1.
  virtual double scale_of(int /*type*/) const { return 1; }

 private:
  bool device_can_run() const override { return this->allocated != 0 && unsupported_reason().empty(); }

  /// This is read in a set-up, since fix adapt asks for the potential on every step.
  SharedSnapModel model_;
};

/// Reads a descriptor from an object of `Owner`'s base class. Both packages keep the file's settings in protected
/// members of the same names, so `Owner` must be a subclass that has this as a friend.
template <typename Owner>
struct SnapSettings {
  template <typename Base>
  static SnapDescriptor of(const Base& base) {
    SnapDescriptor found;
    found.twojmax = base.*&Owner::twojmax;
    found.rcutfac = base.*&Owner::rcutfac;
    found.rfac0 = base.*&Owner::rfac0;
    found.rmin0 = base.*&Owner::rmin0;
    found.switchflag = base.*&Owner::switchflag != 0;
    found.bzeroflag = base.*&Owner::bzeroflag != 0;
    found.bnormflag = base.*&Owner::bnormflag != 0;
    found.chemflag = base.*&Owner::chemflag != 0;
    found.wselfallflag = base.*&Owner::wselfallflag != 0;
    for (int e = 0; e < base.*&Owner::nelements; ++e) {
      SnapElement element{(base.*&Owner::radelem)[e], (base.*&Owner::wjelem)[e], 0, 0};
      if (base.*&Owner::switchinnerflag == 1) {
        element.sinner = (base.*&Owner::sinnerelem)[e];
        element.dinner = (base.*&Owner::dinnerelem)[e];
      }
      found.elements.push_back(element);
    }
    return found;
  }
};

}  // namespace mdaccel::lammps
