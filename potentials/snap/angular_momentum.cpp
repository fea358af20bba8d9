#include "potentials/snap/angular_momentum.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>

namespace mdaccel {
namespace {

std::int64_t choose(int n, int k) {
  if (k < 0 || k > n) return 0;
  std::int64_t count = 1;
  for (int taken = 1; taken <= k; ++taken) count = count * (n - k + taken) / taken;
  return count;
}

double ways(int n, int k) { return static_cast<double>(choose(n, k)); }

// Returns a, b and c of P_n = (a x + b) P_(n - 1) - c P_(n - 2), for Jacobi's polynomials P_n^(q, p).
std::array<double, 3> jacobi_step(double p, double q, int n) {
  if (n == 1) return {(p + q + 2) / 2, (q - p) / 2, 1};
  const double j = p + q + 2 * n;
  const double below = 2 * n * (n + p + q) * (j - 2);
  return {(j - 1) * j * (j - 2) / below, (j - 1) * (q * q - p * p) / below, 2 * (n + p - 1) * (n + q - 1) * j / below};
}

}  // namespace

// This is the sum over binomial coefficients. Its terms are integers, so even an accidental zero is exact.
double clebsch_gordan(int j1, int m1, int j2, int m2, int j) {
  if (j < std::abs(j1 - j2) || j > j1 + j2 || std::abs(m1 + m2) > j) return 0;
  const int excess = (j1 + j2 - j) / 2;
  const int down = (j1 - m1) / 2;
  const int up = (j2 + m2) / 2;
  std::int64_t sum = 0;
  for (int k = 0; k <= excess; ++k)
    sum += (k % 2 == 0 ? 1 : -1) * choose(excess, k) * choose(j1 - excess, down - k) * choose(j2 - excess, up - k);
  const double above = ways(j1, excess) * ways(j2, excess);
  const double below = ways(j + excess + 1, excess) * ways(j1, down) * ways(j2, up) * ways(j, (j - m1 - m2) / 2);
  return static_cast<double>(sum) * std::sqrt(above / below);
}

int wigner_entry(int j, int row, int column) {
  int entry = row * (j + 1) + column;
  for (int lower = 0; lower < j; ++lower) entry += (lower + 1) * (lower / 2 + 1);
  return entry;
}

WignerTables::WignerTables(int twojmax) : norms(wigner_entry(twojmax + 1, 0, 0)) {
  const int span = twojmax + 1;
  for (int pair = 0; pair < span * span; ++pair) {
    const int p = pair / span;
    const int q = pair % span;
    // The true polynomials are the kernels' times these.
    std::vector<double> scales{1};
    for (int n = 0; n <= twojmax / 2; ++n) {
      const int j = p + q + 2 * n;
      if (n == 0 || j > twojmax) {
        recurrence.insert(recurrence.end(), {0, 0});
      } else {
        const auto [a, b, c] = jacobi_step(p, q, n);
        scales.push_back(n == 1 ? 1 : c * scales[n - 2]);
        recurrence.insert(recurrence.end(), {a * scales[n - 1] / scales[n], b * scales[n - 1] / scales[n]});
      }
      if (j > twojmax) continue;
      const double norm = scales[n] * std::sqrt(ways(j, n + q) / ways(j, n));
      norms[wigner_entry(j, n, n + q)] = norm;
      if (q > 0 && p >= q) norms[wigner_entry(j, n + q, n)] = q % 2 == 0 ? norm : -norm;
      if (p > 0 && q >= p) norms[wigner_entry(j, n + p, n + p + q)] = norm;
    }
  }
}

}  // namespace mdaccel
