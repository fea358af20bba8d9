#include "lib/core/subsets.h"

#include "lib/core/error.h"

namespace mdaccel {

void Subsets::clear(int sets, int range) {
  sets_ = sets;
  is_listed_ = false;
  words_per_set_ = (range + MARKS_PER_WORD - 1) / MARKS_PER_WORD;
  if (static_cast<double>(sets_) * words_per_set_ >= double{1 << 30}) {
    throw Error("a rank's atoms times the ranks within its cutoff must stay below 2^35");
  }
  for (Buffer* buffer : {&bits_, &counts_}) {
    context_.device().reserve(*buffer, words() * sizeof(int));
    context_.device().fill(*buffer, 0, words() * sizeof(int));
  }
}

std::vector<int> Subsets::sizes() const {
  std::vector<int> all(sets_);
  for (int set = 0; set < sets_; ++set) all[set] = size(set);
  return all;
}

void Subsets::list() {
  is_listed_ = true;
  firsts_.assign(sets_ + 1, 0);
  if (sets_ == 0 || words_per_set_ == 0) return;
  geryon::Device& device = context_.device();
  prefix_sum_(words(), counts_, starts_);
  device.reserve(device_firsts_, firsts_.size() * sizeof(int));
  for (int capacity = -1; total() > capacity;) {
    device.reserve(members_, total() * sizeof(int));
    capacity = static_cast<int>(members_.bytes() / sizeof(int));
    context_.integer_kernel("list_members", "kernels/core/subsets.cl")(
        {static_cast<std::size_t>(words())}, sets_, words_per_set_, capacity, bits_, starts_, device_firsts_, members_);
    firsts_ = device.read<int>(device_firsts_, firsts_.size());
  }
}

}  // namespace mdaccel
