// What the host and the kernels share about analyses of each atom's neighbors.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

// Holds the parameters of one walk over the neighbors; see walk.h.
SHARED_STRUCT(WalkLaunch) {
  // This is in units of LENGTH_UNIT^2.
  real reach_squared;
  // These are the bits of the groups that the central atoms and their neighbors must be in, or 0 for all atoms.
  int center_groups, neighbor_groups;
  // These give the layout of a pair term's list. Bit k of `skipped_levels` leaves out its special-bond level k.
  int list_threads, list_rows, skipped_levels;
  int atoms, types, slot;
};

// Stands in for the parameters of an analysis that has none.
SHARED_STRUCT(NoParameters) { int unused; };

// Describes a table of counts: one for the central atoms of each type, and then `histograms` rows of `bins`.
SHARED_STRUCT(NeighborHistograms) {
  // This is per LENGTH_UNIT, per radian, or per unit of the cosine.
  accum bins_per_unit;
  int bins, histograms, bins_cosines;
};

// A neighbor counts only if the dot product of its `components` numbers with the central atom's is above the threshold.
// Those start in column `first` of rows of `width` numbers. Without components, every neighbor counts.
SHARED_STRUCT(BondAlignment) {
  accum threshold;
  int components, first, width;
};

// Describes the columns of bond-orientational order parameters. A first column of -1 leaves those out.
SHARED_STRUCT(BondOrderLayout) {
  int degrees, highest_degree, width;
  int first_w, first_w_hat, first_component;
  // This says which of the degrees the components are for.
  int index_of_components;
};

// Says where the harmonics of degree l start among an atom's sums, and which terms of the tables make up its W_l.
typedef struct {
  int l, first_harmonic, first_term, end_term;
} HarmonicDegree;

// Holds the types from `first` to `last`, both included and counted from 0.
typedef struct {
  int first, last;
} TypeSpan;

enum {
  // A common neighbor analysis keeps so many neighbors of an atom, and LAMMPS warns of more.
  MOST_CNA_NEIGHBORS = 16,
  // Its table starts with the counts of two warnings.
  CROWDED_ATOMS = 0,
  CROWDED_BONDS = 1,
  CNA_COUNTS = 2,
};

// These are the kinds of those warnings, well clear of the ones in kernels/core/records.h. The count is their first ID.
enum { WARNING_CROWDED_ATOMS = 64, WARNING_CROWDED_BONDS };

END_SHARED
