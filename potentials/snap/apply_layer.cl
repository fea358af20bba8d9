// One layer of a model, on the way from the bispectrum to the energy or back to its slopes; see model.h.
#include "potentials/snap/workspace.cl"

// A task is one of the layer's outputs. These sums cancel to a small part of their terms, so they are accums.
KERNEL apply_snap_layer(const SnapLaunch launch, const SnapLayer layer, GLOBAL const accum* weights,
                        GLOBAL const int* elements, GLOBAL accum* values, GLOBAL const Status* status) {
  const Place place = place_of_thread(launch, status);
  if (!place.is_active || elements[place.atom] == SNAP_NONE) return;
  GLOBAL const accum* row =
      weights + layer.first_weight + (elements[place.atom] * layer.outputs + place.task) * (layer.inputs + 1);
  GLOBAL accum* own = values + first_row_of(place.atom, launch.value_rows);
  GLOBAL const accum* inputs = own + layer.input_row * SNAP_TILE;
  GLOBAL accum* output = own + (layer.output_row + place.task) * SNAP_TILE;
  accum value = row[0], second = 1;
  for (int k = 0; k < layer.inputs; ++k) value += row[1 + k] * inputs[k * SNAP_TILE];
  if (layer.kind == SIGMOID_LAYER) value = 1 / (1 + exp(-value)), second = value * (1 - value);
  if (layer.kind == TANH_LAYER) value = tanh(value), second = 1 - value * value;
  if (layer.kind == RELU_LAYER && value <= 0) value = second = 0;
  if (layer.kind == GATED_LAYER) value *= *output;
  if (layer.kind == QUADRATIC_LAYER) second = (row[0] + value) / 2 * inputs[place.task * SNAP_TILE];
  *output = value;
  if (layer.second_row != SNAP_NONE) own[(layer.second_row + place.task) * SNAP_TILE] = second;
}
