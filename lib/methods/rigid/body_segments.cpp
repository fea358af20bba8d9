#include "lib/methods/rigid/body_segments.h"

#include <algorithm>
#include <array>
#include <utility>

namespace mdaccel {
namespace {

// A thread adds up at most so many atoms, each of which it must wait for.
constexpr int most_for_a_thread = 8;
constexpr int most_lanes = 32;

}  // namespace

std::vector<int> BodySegments::sizes_of(const std::vector<HostMember>& members) const {
  std::vector<int> sizes(bodies_);
  for (const HostMember& member : members) {
    if (member.body >= 0) ++sizes.at(static_cast<int>(member.body));
  }
  return sizes;
}

void BodySegments::plan(const std::vector<HostMember>& members, int bodies) {
  bodies_ = bodies;
  const std::vector<int> own = sizes_of(members);
  std::vector<std::int64_t> sizes(own.begin(), own.end());
  if (context_.ranks().drivers() > 1) context_.ranks().sum_exactly(sizes.data(), sizes.size());
  const std::int64_t largest = sizes.empty() ? 0 : *std::max_element(sizes.begin(), sizes.end());
  const int most = std::min(most_lanes, context_.block_size());
  // Each number of lanes costs a compilation.
  lanes_ = largest <= most_for_a_thread ? 1 : largest <= std::int64_t{4} * most_for_a_thread ? 4 : most;
  are_bodies_ = largest <= std::int64_t{lanes_} * most_for_a_thread;
}

void BodySegments::list(const std::vector<HostMember>& members) {
  std::vector<std::array<int, 2>> segments;
  std::vector<int> first_segments;
  std::vector<int> places = sizes_of(members);
  int end = 0;
  for (int body = 0; body < bodies_; ++body) {
    const int first = end;
    end += std::exchange(places[body], first);
    first_segments.push_back(static_cast<int>(segments.size()));
    for (int start = first; start == first || start < end; start += lanes_ * most_for_a_thread)
      segments.push_back({body, start});
  }
  count_ = static_cast<int>(segments.size());
  segments.push_back({bodies_, end});
  first_segments.push_back(count_);

  std::vector<int> listed(end);
  for (std::size_t atom = 0; atom < members.size(); ++atom) {
    if (members[atom].body >= 0) listed[places[static_cast<int>(members[atom].body)]++] = static_cast<int>(atom);
  }
  context_.device().assign(segments_, segments);
  context_.device().assign(listed_, listed);
  if (!are_bodies_) context_.device().assign(first_segments_, first_segments);
}

}  // namespace mdaccel
