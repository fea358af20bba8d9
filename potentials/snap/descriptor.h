#pragma once

#include <vector>

namespace mdaccel {

/// Holds the numbers of one element. The radius is scaled by rcutfac, and the last two are in the host's length units.
struct SnapElement {
  double radius, weight;
  /// These are the middle and the half width of the inner switch, or 0 if there is none.
  double sinner, dinner;
};

/// Defines the bispectrum of an atom's neighbors, in the words of LAMMPS's parameter files. Throughout, j and m stand
/// for twice their values.
struct SnapDescriptor {
  /// The kernels' rows of sums grow with the square of twojmax, and fill a thread's registers at this one.
  static constexpr int largest_twojmax = 14;

  int twojmax = 0;
  double rcutfac = 0, rfac0 = 0, rmin0 = 0;
  /// Atoms that are no further apart than this do not see each other.
  double least_distance = 0;
  bool switchflag = false, bzeroflag = false, bnormflag = false, chemflag = false, wselfallflag = false;
  std::vector<SnapElement> elements;

  int element_count() const { return static_cast<int>(elements.size()); }
  /// Returns how many densities are expanded: one, or in a chemical model one for each element.
  int channels() const { return chemflag ? element_count() : 1; }
};

/// Names the components B_(j1 j2 j) with j2 <= j1 <= j, in the order of the coefficient files.
class SnapComponents {
 public:
  /// Names one of the three expansions in a component.
  struct Factor {
    int j, channel;
  };

  explicit SnapComponents(const SnapDescriptor& descriptor);

  int count() const { return static_cast<int>(degrees_.size()) * channels_ * channels_ * channels_; }
  /// Returns the index of the component with these factors, which must have second.j <= first.j <= third.j.
  int index_of(Factor first, Factor second, Factor third) const;
  /// Returns what bzeroflag subtracts from each component of a center of this element.
  std::vector<double> zeros(const SnapDescriptor& descriptor, int element) const;

 private:
  int span_;
  int channels_;
  /// This is the j of each component of one set of channels.
  std::vector<int> degrees_;
  /// This gives the first of those for each j1 and j2.
  std::vector<int> starts_;
};

}  // namespace mdaccel
