#include "lib/neighbor/displacement_watch.h"

#include <algorithm>

namespace mdaccel {

void DisplacementWatch::start() {
  const Buffer& postypes = packed_.current();
  const auto count = static_cast<std::size_t>(std::max(packed_.count(), 1));
  context_.device().reserve(held_, count * context_.format().postype_bytes());
  context_.device().reserve(largest_, sizeof(float));
  context_.kernel("hold_postypes", {"kernels/neighbor/displacements.cl"})({count, 32.0 * packed_.count()},
                                                                          packed_.count(), postypes, held_, largest_);
}

const Buffer& DisplacementWatch::largest_beyond(double limit) {
  const Buffer& postypes = packed_.current();
  context_.kernel("find_largest_displacement", {"kernels/neighbor/displacements.cl"})(
      {static_cast<std::size_t>(packed_.count()), 32.0 * packed_.count()}, atoms_.owned(), atoms_.total(),
      static_cast<float>(limit / context_.format().length_unit), postypes, held_, largest_,
      context_.status().for_reading(), context_.status().slot());
  return largest_;
}

}  // namespace mdaccel
