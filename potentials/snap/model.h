#pragma once

#include <memory>
#include <vector>

#include "potentials/snap/descriptor.h"
#include "potentials/snap/records.cl"

namespace mdaccel {

/// Gives an atom's energy as a function of its bispectrum, in the host's energy units.
///
/// A model that is not linear is a list of layers, which work on rows of values that each atom has. The bispectrum
/// fills the first rows. The layers leave the parts of the energy in some of the others, and its slopes beta in some.
struct SnapModel {
  SnapDescriptor descriptor;
  /// This is the part of each element's energy that the bispectrum does not change.
  std::vector<double> constants;
  /// A linear model has these slopes, component by component for one element after the other, and no layers.
  std::vector<double> beta;
  std::vector<SnapLayer> layers;
  std::vector<double> weights;
  int value_rows = 0, beta_row = 0, energy_row = 0, energy_rows = 0;
  /// This is the size of the energy, to within a few powers of ten.
  double energy_scale = 0;

  bool is_linear() const { return layers.empty(); }
};

using SharedSnapModel = std::shared_ptr<const SnapModel>;

/// Returns the model E = c + beta . B. Each element's row of `coefficients` has c and then beta.
SharedSnapModel linear_snap(const SnapDescriptor& descriptor, const double* const* coefficients);
/// Returns the model E = c + beta . B + B . alpha B / 2. Each element's row of `coefficients` has c, beta, and then the
/// upper triangle of the symmetric alpha, row by row. Wood and Thompson, J Chem Phys, 148, 241721 (2018).
SharedSnapModel quadratic_snap(const SnapDescriptor& descriptor, const double* const* coefficients);

/// Describes a neural network for each element. Its inputs are (B - shift) / width, and the energy is its first output.
struct SnapNetwork {
  struct Layer {
    int nodes;
    /// This is LINEAR_LAYER, SIGMOID_LAYER, TANH_LAYER or RELU_LAYER.
    int activation;
  };
  /// Points to one element's numbers. The parameters are each node's bias and then its weights, layer after layer.
  struct Element {
    const double *shifts, *widths, *parameters;
  };

  std::vector<Layer> layers;
  std::vector<Element> elements;
};

/// Returns the model of a network.
SharedSnapModel neural_snap(const SnapDescriptor& descriptor, const SnapNetwork& network);

}  // namespace mdaccel
