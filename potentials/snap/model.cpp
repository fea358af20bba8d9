#include "potentials/snap/model.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mdaccel {
namespace {

// The components run to a few hundred, and so do the energies that a coefficient of 1 gives.
constexpr double energy_of_unit_coefficient = 64;
// A constant exerts no force, and need only fit the sums of the atoms' energies.
constexpr double share_of_constants = 1e-3;

double largest_size(const double* values, int count) {
  return std::accumulate(values, values + count, 0.0,
                         [](double largest, double value) { return std::max(largest, std::abs(value)); });
}

/// Puts a model together.
class SnapModelBuilder {
 public:
  explicit SnapModelBuilder(const SnapDescriptor& descriptor) : components_(descriptor) {
    model.descriptor = descriptor;
    model.value_rows = components();
  }

  int components() const { return components_.count(); }
  std::vector<double> zeros(int element) const { return components_.zeros(model.descriptor, element); }
  /// Returns the first of so many new rows.
  int add_rows(int count) { return (model.value_rows += count) - count; }

  /// Adds a layer, and returns it. `matrix(element)` gives its weights.
  template <typename Matrix>
  SnapLayer add_layer(SnapLayer layer, const Matrix& matrix) {
    layer.first_weight = static_cast<int>(model.weights.size());
    for (int element = 0; element < model.descriptor.element_count(); ++element) {
      const std::vector<double> weights = matrix(element);
      model.weights.insert(model.weights.end(), weights.begin(), weights.end());
    }
    return model.layers.emplace_back(layer);
  }

  /// Adds the layer that takes slopes from the outputs of `forward` back to its inputs, and into `output_row`.
  void add_transpose(const SnapLayer& forward, int kind, int output_row) {
    add_layer({kind, forward.second_row, forward.outputs, output_row, forward.inputs, SNAP_NONE, 0}, [&](int element) {
      const int width = forward.inputs + 1;
      const double* given = &model.weights[forward.first_weight + element * forward.outputs * width];
      std::vector<double> transpose;
      for (int input = 1; input < width; ++input) {
        transpose.push_back(0);
        for (int output = 0; output < forward.outputs; ++output) transpose.push_back(given[output * width + input]);
      }
      return transpose;
    });
  }

  /// Widens the range of the energy to what these coefficients may give.
  void allow_for(const double* coefficients, int count) {
    model.energy_scale = std::max(model.energy_scale, energy_of_unit_coefficient * largest_size(coefficients, count));
  }

  SharedSnapModel finish() {
    const double constant = largest_size(model.constants.data(), model.descriptor.element_count());
    model.energy_scale = std::max(model.energy_scale, share_of_constants * constant);
    return std::make_shared<SnapModel>(std::move(model));
  }

  SnapModel model;

 private:
  SnapComponents components_;
};

double dot(const std::vector<double>& first, const double* second) {
  return std::inner_product(first.begin(), first.end(), second, 0.0);
}

}  // namespace

// The kernels' components have nothing subtracted, so every model takes the zeros into its own numbers.
SharedSnapModel linear_snap(const SnapDescriptor& descriptor, const double* const* coefficients) {
  SnapModelBuilder builder(descriptor);
  for (int element = 0; element < descriptor.element_count(); ++element) {
    const double* beta = coefficients[element] + 1;
    builder.model.constants.push_back(coefficients[element][0] - dot(builder.zeros(element), beta));
    builder.model.beta.insert(builder.model.beta.end(), beta, beta + builder.components());
    builder.allow_for(beta, builder.components());
  }
  return builder.finish();
}

SharedSnapModel quadratic_snap(const SnapDescriptor& descriptor, const double* const* coefficients) {
  SnapModelBuilder builder(descriptor);
  SnapModel& model = builder.model;
  const int count = builder.components();
  model.beta_row = builder.add_rows(count);
  model.energy_row = builder.add_rows(count);
  model.energy_rows = count;
  builder.add_layer({QUADRATIC_LAYER, 0, count, model.beta_row, count, model.energy_row, 0}, [&](int element) {
    const double* beta = coefficients[element] + 1;
    const double* alpha = beta + count;
    const std::vector<double> zeros = builder.zeros(element);
    std::vector<double> matrix(static_cast<std::size_t>(count) * (count + 1));
    const auto row = [&](int k) { return &matrix[static_cast<std::size_t>(k) * (count + 1)]; };
    double constant = coefficients[element][0];
    for (int k = 0; k < count; ++k) {
      for (int l = k; l < count; ++l) row(k)[1 + l] = row(l)[1 + k] = *alpha++;
      row(k)[0] = beta[k] - dot(zeros, row(k) + 1);
      constant -= zeros[k] * (beta[k] + row(k)[0]) / 2;
    }
    model.constants.push_back(constant);
    builder.allow_for(beta, static_cast<int>(alpha - beta));
    return matrix;
  });
  return builder.finish();
}

SharedSnapModel neural_snap(const SnapDescriptor& descriptor, const SnapNetwork& network) {
  SnapModelBuilder builder(descriptor);
  SnapModel& model = builder.model;
  model.constants.resize(descriptor.element_count());
  SnapLayer last{LINEAR_LAYER, 0, 0, 0, builder.components(), SNAP_NONE, 0};
  int start = 0;
  for (const auto& [nodes, activation] : network.layers) {
    const int width = last.outputs + 1;
    const int size = nodes * width;
    const bool is_last = model.layers.size() + 1 == network.layers.size();
    const int outputs = builder.add_rows(2 * nodes);
    const SnapLayer layer{activation, last.output_row, last.outputs, outputs, nodes, outputs + nodes, 0};
    last = builder.add_layer(layer, [&](int element) {
      const SnapNetwork::Element& own = network.elements[element];
      std::vector<double> matrix(own.parameters + start, own.parameters + start + size);
      const std::vector<double> zeros = builder.zeros(element);
      for (int k = 0; k < size && start == 0; ++k) {
        const int input = k % width - 1;
        if (input < 0) continue;
        matrix[k] /= own.widths[input];
        matrix[k - k % width] -= matrix[k] * (own.shifts[input] + zeros[input]);
      }
      if (is_last) builder.allow_for(matrix.data(), size);
      return matrix;
    });
    start += size;
  }
  model.energy_row = last.output_row;
  model.energy_rows = 1;
  // The slopes of the activations turn into those of the energy in place, from the last layer to the first.
  const std::vector<SnapLayer> forward = model.layers;
  for (std::size_t k = forward.size() - 1; k > 0; --k)
    builder.add_transpose(forward[k], GATED_LAYER, forward[k - 1].second_row);
  model.beta_row = builder.add_rows(builder.components());
  builder.add_transpose(forward.front(), LINEAR_LAYER, model.beta_row);
  return builder.finish();
}

}  // namespace mdaccel
