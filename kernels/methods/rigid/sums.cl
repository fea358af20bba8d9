// Sums the forces on large bodies in a fixed order, with LANES threads for each sum. A body's atoms are cut into
// segments, of which it has at least one.
#include "kernels/core/lanes.h"
#include "kernels/methods/rigid/wrench.h"

DEVICE void store_over_lanes(Wrench sum, const int count, GLOBAL Wrench* results, LOCAL accum* scratch) {
  sum.force = lane_sum_vector(sum.force, LANES, scratch);
  sum.torque = lane_sum_vector(sum.torque, LANES, scratch);
  if (thread_index() / LANES < count && thread_index() % LANES == 0) results[thread_index() / LANES] = sum;
}

// Each segment is a body's index and its first place among the listed atoms. It ends where the next one starts.
KERNEL sum_segments(const int count, const int image_words, GLOBAL const int2* segments, GLOBAL const RigidBody* bodies,
                    GLOBAL const int* listed, GLOBAL const int* device_index, GLOBAL const coord3* positions,
                    GLOBAL const accum3* forces, GLOBAL const accum3* torques, GLOBAL const uint* image_flags,
                    GLOBAL const BodyMember* members, GLOBAL Wrench* of_segments, GLOBAL const Status* status) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const MemberArrays arrays = {listed, device_index, positions, forces, torques, image_flags, members};
  const int segment = thread_index() / LANES;
  Wrench sum = no_wrench();
  if (segment < count) {
    sum = wrench_of_members(segments[segment].y + thread_index() % LANES, segments[segment + 1].y, LANES,
                            bodies + segments[segment].x, arrays, image_words, status);
  }
  store_over_lanes(sum, count, of_segments, scratch);
}

// Adds up each body's segments, which run from its entry of `starts` to the next.
KERNEL add_segments(const int count, GLOBAL const int* starts, GLOBAL const Wrench* of_segments,
                    GLOBAL Wrench* of_bodies) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const int body = thread_index() / LANES;
  Wrench sum = no_wrench();
  if (body < count) {
    for (int k = starts[body] + thread_index() % LANES; k < starts[body + 1]; k += LANES)
      sum = wrench_sum(sum, of_segments[k]);
  }
  store_over_lanes(sum, count, of_bodies, scratch);
}
