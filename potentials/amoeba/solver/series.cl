// The OPT dipoles of Simmonett et al., J. Chem. Phys. 143, 074115 (2015), are a weighted sum of the first few terms of
//
//   u_0 = polarizability E,   u_(n+1) = polarizability T u_n.
//
// Their mutual force is that of each u_k on the sum of weights[k + n + 1] u_n.
#include "potentials/amoeba/rows.cl"

// Keeps the term u_n of `direction`, and puts the next in its place. `image` is (1 / polarizability - T) u_n.
KERNEL extend_series(const AmoebaLaunch launch, GLOBAL const AmoebaProgress* progress, GLOBAL const SiteKind* kinds,
                     GLOBAL const Place* places, const int n, GLOBAL const real* weights, GLOBAL Twin* series,
                     GLOBAL Twin* direction, GLOBAL const Twin* image, GLOBAL Twin* solution) {
  const int i = thread_index(), row = launch.first_row + i;
  if (i >= launch.owned || progress->is_halted) return;
  const Twin term = direction[row];
  const real polarizability = kinds[places[row].kind].polarizability;
  series[(int64)n * launch.owned + i] = term;
  solution[i] = twin_plus(solution[i], weights[n], weights[n], term);
  direction[row] = twin_plus(term, -polarizability, -polarizability, image[i]);
}

// Stores u_k, and the sum that it acts on.
KERNEL pair_terms(const AmoebaLaunch launch, GLOBAL const AmoebaProgress* progress, GLOBAL const SiteKind* kinds,
                  GLOBAL const Place* places, const int k, GLOBAL const real* weights, GLOBAL const Twin* series,
                  const int order, GLOBAL Twin* sources, GLOBAL Twin* receivers) {
  const int i = thread_index();
  if (i >= launch.owned) return;
  Twin sum = no_twin();
  for (int n = 0; k + n < order; ++n)
    sum = twin_plus(sum, weights[k + n + 1], weights[k + n + 1], series[(int64)n * launch.owned + i]);
  sources[launch.first_row + i] = series[(int64)k * launch.owned + i];
  receivers[launch.first_row + i] = sum;
}
