// The embedding energy F(rho) of the embedded-atom method; see eam.cl.
#pragma once

#include "kernels/forces/pair/cubic_table.h"
#include "potentials/eam/eam_parameters.cl"

typedef EamTypeParameters TypeParameters;

// Returns F(rho) and its slope fp. Outside the least and the largest density, F continues as a straight line.
DEVICE EmbeddingTerm embedding_term(const TypeParameters p, const accum density, GLOBAL const real4* tables) {
  EmbeddingTerm term = {0, 0, false};
  if (p.embedding < 0) return term;
  const accum held = density < p.least_density ? p.least_density : density;
  // The table may begin thousands of steps below the densities that occur, which a float could not resolve.
  const accum steps = (held - p.first_density) * p.steps_per_density;
  TablePlace place = table_place(steps, p.intervals);
  place.fraction = fmin((real)(steps - place.interval), REAL(1.0));
  const Dual embedding = look_up(tables, p.embedding, place);
  const real excess = fmax((real)density - p.largest_density, REAL(0.0));
  term.fp = embedding.slope * (real)p.steps_per_density;
  term.energy = p.scale * (embedding.value + term.fp * (excess + (real)(density - held)));
  term.out_of_range = excess > 0;
  return term;
}
