#pragma once

#include <cmath>
#include <numeric>
#include <vector>

namespace mdaccel::test {

/// Of independent samples, with its standard error.
struct Estimate {
  double mean;
  double error;
};

inline Estimate estimate(const std::vector<double>& samples) {
  const auto count = static_cast<double>(samples.size());
  const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  return {mean, std::sqrt(squares / (count - 1) / count)};
}

}  // namespace mdaccel::test
