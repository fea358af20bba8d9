// The kernel parameters of the modified embedded-atom method. They lie in one buffer: the settings, each element, each
// ordered pair of elements, the screening limits of each triplet, and the tables of phi.
#pragma once

enum {
  // The partial densities have the orders 1 to 3.
  MEAM_ORDERS = 3,
  // An element has an atomic density of order 0, and one of each order in each of two states.
  MEAM_DENSITIES = 1 + 2 * MEAM_ORDERS,
};

// These are the forms of G(Gamma); see embedding.cl.
enum { MEAM_SMOOTHED_ROOT, MEAM_EXPONENTIAL, MEAM_LOGISTIC, MEAM_SIGNED_ROOT };

SHARED_STRUCT(MeamSettings) {
  real cutoff, inverse_taper, steps_per_length, smoothing;
  int element_count, intervals;
  // This counts the real4s before the tables.
  int tables_start;
  int averages_weights, is_linear_below_zero, padding;
};

SHARED_STRUCT(MeamElementParameters) {
  // An atomic density is amplitude exp(-beta (r / r_e - 1)).
  real inverse_distance, amplitude[MEAM_DENSITIES], beta[MEAM_DENSITIES];
  // These are its terms in the numerator and the denominator of a neighbor's average of t.
  real numerator[MEAM_ORDERS], denominator[MEAM_ORDERS];
  // These are its own t if there is no average, and s / Z^2 of its reference structure.
  real weights[MEAM_ORDERS], shape[MEAM_ORDERS];
  real inverse_background, embedding_energy, scale;
  int form, background_follows_weights;
};

SHARED_STRUCT(MeamPairParameters) {
  // No atom screens the pair if its squared distance exceeds the pair's by more than this factor.
  real screening_reach;
  real scale;
  int table, padding;
};

// Holds C_max and 1 / (C_max - C_min).
SHARED_STRUCT(MeamScreeningLimits) { real most, inverse_width; };

#ifdef DEVICE
// Points to what one center needs. `pairs` and `limits` are the parts for its element.
typedef struct {
  GLOBAL const MeamSettings* settings;
  GLOBAL const MeamElementParameters* elements;
  GLOBAL const MeamPairParameters* pairs;
  GLOBAL const MeamScreeningLimits* limits;
  GLOBAL const real4* tables;
  int element_count;
} Meam;

DEVICE Meam meam_for(const int element, GLOBAL const MeamSettings* settings) {
  const int count = ONE_ELEMENT ? 1 : settings->element_count;
  GLOBAL const MeamElementParameters* elements = (GLOBAL const MeamElementParameters*)(settings + 1);
  GLOBAL const MeamPairParameters* pairs = (GLOBAL const MeamPairParameters*)(elements + count);
  GLOBAL const MeamScreeningLimits* limits = (GLOBAL const MeamScreeningLimits*)(pairs + count * count);
  const Meam meam = {settings,
                     elements,
                     pairs + element * count,
                     limits + element * count * count,
                     (GLOBAL const real4*)settings + settings->tables_start,
                     count};
  return meam;
}
#endif
