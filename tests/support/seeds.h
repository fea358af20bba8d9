#pragma once

#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

namespace mdaccel::test {

/// Returns the first and the last seed to try: those in MDACCEL_TEST_SEEDS, as in `1:2000`, or else the given ones.
inline std::pair<unsigned, unsigned> seeds_to_try(unsigned first, unsigned last) {
  if (const char* range = std::getenv("MDACCEL_TEST_SEEDS")) {
    EXPECT_EQ(std::sscanf(range, "%u:%u", &first, &last), 2);
  }
  return {first, last};
}

}  // namespace mdaccel::test
