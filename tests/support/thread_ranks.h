// Several ranks in one process, each a thread, so that lib/ can be tested without MPI.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "lib/core/communicator.h"

namespace mdaccel::test {

class ThreadRank : public Communicator {
 public:
  using Work = std::function<void(std::unique_ptr<Communicator>)>;

  /// Runs `work` on every rank. One rank runs at a time, so `work` needs no locks and each kernel is compiled once.
  static void run(int count, const Work& work) {
    Post post;
    post.has_ended.resize(count);
    std::vector<std::thread> threads;
    threads.reserve(count);
    for (int rank = 0; rank < count; ++rank) {
      threads.emplace_back([&, rank] {
        const std::lock_guard lock(post.turn);
        SCOPED_TRACE("rank " + std::to_string(rank));
        EXPECT_NO_THROW(work(std::make_unique<ThreadRank>(post, rank)));
        post.has_ended[rank] = true;
        post.news.notify_all();
      });
    }
    for (std::thread& thread : threads) thread.join();
    for (const auto& route : post.letters) EXPECT_TRUE(route.second.empty()) << "a message was never received";
  }

  struct Post {
    std::mutex turn;
    std::condition_variable_any news;
    /// By sender and receiver.
    std::map<std::pair<int, int>, std::deque<std::vector<std::byte>>> letters;
    std::vector<bool> has_ended;
  };

  ThreadRank(Post& post, int rank) : post_(post), rank_(rank) {}

  int rank() const override { return rank_; }
  int size() const override { return static_cast<int>(post_.has_ended.size()); }

  void exchange(const std::vector<Swap>& swaps) override {
    for (const Swap& swap : swaps) {
      if (swap.out_bytes == 0) continue;
      const auto* first = static_cast<const std::byte*>(swap.out);
      post_.letters[{rank_, swap.neighbor_rank}].emplace_back(first, first + swap.out_bytes);
    }
    post_.news.notify_all();
    for (const Swap& swap : swaps) {
      if (swap.in_bytes == 0) continue;
      auto& inbox = post_.letters[{swap.neighbor_rank, rank_}];
      post_.news.wait(post_.turn, [&] { return !inbox.empty() || post_.has_ended[swap.neighbor_rank]; });
      if (inbox.empty()) throw std::runtime_error("a peer has ended without sending");
      if (inbox.front().size() != swap.in_bytes) throw std::runtime_error("a message has the wrong size");
      std::copy(inbox.front().begin(), inbox.front().end(), static_cast<std::byte*>(swap.in));
      inbox.pop_front();
    }
  }

  void gather_from_all(const void* own, std::size_t bytes, void* all) override {
    std::vector<Swap> swaps(size());
    for (int other = 0; other < size(); ++other)
      swaps[other] = {other, own, bytes, static_cast<std::byte*>(all) + other * bytes, bytes};
    exchange(swaps);
  }

 private:
  void reduce(void* values, std::size_t count, Reduction reduction) override {
    if (reduction == Reduction::exact_sum) return combine_all(static_cast<std::int64_t*>(values), count, std::plus());
    combine_all(static_cast<double*>(values), count,
                [=](double a, double b) { return reduction == Reduction::sum ? a + b : std::max(a, b); });
  }

  void broadcast(void* bytes, std::size_t count) override {
    combine_all(static_cast<char*>(bytes), count, [](char first, char /*other*/) { return first; });
  }

  template <typename Value, typename Combine>
  void combine_all(Value* values, std::size_t count, const Combine& combine) {
    std::vector<Value> parts(size() * count);
    gather_from_all(values, count * sizeof(Value), parts.data());
    std::copy_n(parts.begin(), count, values);
    for (int other = 1; other < size(); ++other)
      std::transform(values, values + count, parts.begin() + other * count, values, combine);
  }

  Post& post_;
  int rank_;
};

}  // namespace mdaccel::test
