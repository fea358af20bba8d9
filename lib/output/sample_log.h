#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "kernels/output/records.h"
#include "lib/step/step_program.h"

namespace mdaccel {

class SampleLog;

/// Holds numbers that are on their way to the host. Nothing is waited for until one is read, and the device may take
/// any number of steps before that. It must not be read after its log is gone.
class Reading {
 public:
  /// Returns the numbers of this rank alone.
  const std::vector<double>& on_this_rank() const;
  /// Returns their sums, or maxima, over all ranks. The ranks must make their first call together.
  const std::vector<double>& over_ranks() const;
  double operator[](std::size_t index) const { return over_ranks().at(index); }

 private:
  friend class SampleLog;
  struct Entry;

  SampleLog* log_ = nullptr;
  std::shared_ptr<Entry> entry_;
};

/// Gathers results in one buffer on the device, so that one copy brings those of many steps to the host.
class SampleLog {
 public:
  /// Names the type of the numbers in a buffer. Integers are exact up to 2^53.
  enum class Number { accum, int32, int64 };

  explicit SampleLog(StepProgram& program) : program_(program), context_(program.context()) {}
  SampleLog(const SampleLog&) = delete;
  SampleLog& operator=(const SampleLog&) = delete;

  /// Takes the sums and maxima of a task of the present turn.
  Reading read(const ReductionResult& sums);
  /// Takes some columns of a launch whose next results are recorded only after `commit`, or in a later turn.
  Reading read(const SumInput& sums);
  /// Takes so many accums of the scalars, which must stay as they are until `commit`.
  Reading read(ScalarPlace place, int count);
  /// Takes the first `count` numbers that the stages recorded so far leave in a buffer, which must outlive the launch.
  Reading read(const Buffer& buffer, std::size_t count, Number type);

  /// Records the launch that logs the sums and scalars taken so far. Until then, later tasks can join their kernels.
  void commit();
  /// Does the same, but lets the launch wait for the end of the turn.
  void commit_by_end_of_turn();
  /// Carries out all recorded work, and brings all readings to the host.
  void fetch();
  Communicator& ranks() { return context_.ranks(); }

 private:
  struct Input {
    SumInput sums;
    /// This keeps a task's sums from going to another launch.
    ReductionResult held;
    std::shared_ptr<Reading::Entry> entry;
  };

  Reading add_input(const SumInput& sums, const ReductionResult& held);
  /// Returns where the next launch appends so many words, and first makes room for them.
  LogPlace take_room(std::size_t words);
  void launch_sums(LogPlace place, const std::vector<Input>& inputs);
  void fetch_logged();

  StepProgram& program_;
  Context& context_;
  Buffer buffer_;
  std::size_t end_ = LOG_HEADER_WORDS;
  int cursor_ = 0;
  std::vector<Input> inputs_;
  std::vector<std::shared_ptr<Reading::Entry>> logged_;
};

}  // namespace mdaccel
