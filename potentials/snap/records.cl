// What the host and the kernels share about SNAP. As in LAMMPS's files, j and m stand for twice their values.
//
// An expansion has a complex matrix u^j for each j up to twojmax, whose row r belongs to m = j - 2 r, and its columns
// likewise. Only the rows with m >= 0 are stored, since u[j - r][j - c] = (-1)^(r - c) conj(u[r][c]). A chemical model
// has one expansion, or channel, for each element.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

enum {
  // The rows of so many atoms are interleaved. No wavefront is wider, so all its threads have the same task.
  SNAP_TILE = 64,
  // This stands for the element of an atom that takes no part, and for the section of the item that ends a task.
  SNAP_NONE = -1,
};

// These say what a layer does with each sum s = bias + weights . inputs.
enum {
  // The activation functions give their value, and their slope as the second output.
  LINEAR_LAYER,
  SIGMOID_LAYER,
  TANH_LAYER,
  RELU_LAYER,
  // The output is multiplied by s. That is a step of back propagation, if it held an activation's slope.
  GATED_LAYER,
  // The output is s, and the second output is (bias + s) / 2 times the input of the same index.
  QUADRATIC_LAYER,
};

// Describes one layer by the rows of the atoms' values that it reads and writes.
typedef struct {
  int kind, input_row, inputs, output_row, outputs, second_row;
  // Each element has a matrix from here on, with a row for each output: its bias, and then a weight for each input.
  int first_weight;
} SnapLayer;

// Describes the products of u^j1 and u^j2. Bit k of `degrees` is set if they are coupled to j = top - 2 k, where top is
// the largest j of their parity. The Clebsch-Gordan coefficients are ordered by the two columns, and then by k.
typedef struct {
  int j1, j2, degrees, first_coefficient;
} SnapSection;

// Names one product of two rows by the stored entries with which they start, and the m that they add up to. A row that
// is stored as its mirror image has the negative of its entry, and runs backwards from there.
typedef struct {
  int section, first_row, second_row, m;
} SnapItem;

// Describes what one thread does for its atom: the items from `first_item` on, for one channel of u^j. The adjoint's
// tasks write one share of its rows with this m.
typedef struct {
  int first_item, channel, m, share;
} SnapTask;

// These are the parameters of all SNAP kernels, for one chunk of atoms.
typedef struct {
  int first, atoms;
  // Each atom has a thread for each of so many tasks.
  int tasks;
  int types, channels, shares, items;
  // Each atom has room for so many neighbors, and so many values.
  int slots, value_rows;
  // The slopes of the energy by the bispectrum start at the first row. The parts of the energy fill the others.
  int beta_row, energy_row, energy_rows;
  int has_self_in_all_channels;
  int slot;
} SnapLaunch;

END_SHARED
