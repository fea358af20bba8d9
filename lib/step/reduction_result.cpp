#include "lib/step/reduction_result.h"

#include "lib/step/step_program.h"

namespace mdaccel {

double ReductionResult::on_this_rank(int index) const {
  if (launch_->is_unread()) program_->fetch({launch_.get()});
  return launch_->result(first_ + index);
}

double ReductionResult::operator[](int index) const {
  if (program_ == nullptr) return over_ranks_.at(index);
  Communicator& ranks = program_->context().ranks();
  if (ranks.size() == 1) return on_this_rank(index);
  if (over_ranks_.empty()) {
    const auto is_maximum = [&](int column) { return (maxima_ >> column & 1) != 0; };
    for (int column = 0; column < count_; ++column) over_ranks_.push_back(on_this_rank(column));
    for (int first = 0, end = 0; first < count_; first = end) {
      while (end < count_ && is_maximum(end) == is_maximum(first)) ++end;
      is_maximum(first) ? ranks.maximize(&over_ranks_[first], end - first)
                        : ranks.sum(&over_ranks_[first], end - first);
    }
  }
  return over_ranks_.at(index);
}

}  // namespace mdaccel
