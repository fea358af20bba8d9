// Messages between devices: staged between ranks that are threads, and over NCCL from a lone rank to itself.
#include <numeric>

#include "geryon/nccl.h"
#include "lib/core/transports.h"
#include "tests/support/targets.h"
#include "tests/support/thread_ranks.h"

namespace mdaccel::test {
namespace {

// Ranks of unequal parity have nothing for each other in one direction.
std::vector<int> message_between(int sender, int receiver) {
  std::vector<int> words(sender % 2 < receiver % 2 ? 0 : 1000 * (1 + sender) + receiver);
  std::iota(words.begin(), words.end(), 1000000 * sender + 100000 * receiver);
  return words;
}

// Every rank sends to every rank, and gathers the second word of all.
void expect_delivery(Context& context, Transport& transport) {
  geryon::Device& device = context.device();
  const int rank = context.ranks().rank();
  constexpr int untouched = -1;
  Transport::Routes routes;
  std::vector<int> sent;
  std::vector<int> expected{untouched};
  std::vector<int> second_words;
  for (int other = 0; other < context.ranks().size(); ++other) {
    const std::vector<int> out = message_between(rank, other);
    const std::vector<int> in = message_between(other, rank);
    routes.push_back({other, out.size() * sizeof(int), in.size() * sizeof(int)});
    sent.insert(sent.end(), out.begin(), out.end());
    expected.insert(expected.end(), in.begin(), in.end());
    second_words.push_back(message_between(other, 0).at(1));
  }
  Buffer from;
  Buffer to;
  Buffer beside;
  Buffer gathered;
  device.assign(from, sent);
  device.assign(to, std::vector<int>(expected.size(), untouched));
  device.reserve(beside, sizeof(int));
  device.reserve(gathered, second_words.size() * sizeof(int));

  const geryon::Counters before = device.counters();
  transport.exchange(Cargo::mesh, routes, from, to, sizeof(int), [&] { device.fill(beside, 0, sizeof(int)); });
  transport.gather_from_all(from, sizeof(int), gathered, sizeof(int));
  EXPECT_EQ(device.counters().waits > before.waits, transport.makes_host_wait());
  EXPECT_EQ(device.counters().bytes_downloaded > before.bytes_downloaded, transport.makes_host_wait());
  EXPECT_EQ(transport.bytes_sent(Cargo::mesh), sent.size() * sizeof(int));
  EXPECT_EQ(transport.bytes_sent(Cargo::atoms), 0);
  EXPECT_EQ(device.read<int>(to, expected.size()), expected);
  EXPECT_EQ(device.read<int>(gathered, second_words.size()), second_words);
  EXPECT_EQ(device.read<int>(beside, 1).front(), 0);
}

using Transports = OnTarget;

TEST_P(Transports, StagedMessagesReachEveryRank) {
  ThreadRank::run(3, [&](std::unique_ptr<Communicator> ranks) {
    Context context(choose_device(GetParam().request()));
    context.join(std::move(ranks));
    expect_delivery(context, context.transport());
  });
}

TEST_P(Transports, AMessageLargerThanItsBufferIsRefused) {
  Context context(choose_device(GetParam().request()));
  Buffer small = context.device().allocate(8);
  const auto transport = staged_transport(context.device(), context.ranks());
  EXPECT_THAT([&] { transport->exchange(Cargo::atoms, {{0, 12, 0}}, small, small); }, fails_saying("room is made"));
  EXPECT_THAT([&] { transport->exchange(Cargo::atoms, {{0, 8, 8}}, small, small, 4); }, fails_saying("room is made"));
}

TEST_P(Transports, NcclCarriesMessagesWithoutTheHost) {
  if (GetParam().api != Api::cuda) GTEST_SKIP() << "NCCL needs CUDA";
  try {
    geryon::Nccl::version();
  } catch (const std::runtime_error& missing) {
    GTEST_SKIP() << missing.what();
  }
  Context context(choose_device(GetParam().request()));
  expect_delivery(context, *nccl_transport(context.device(), context.ranks()));
}

MDACCEL_ON_EVERY_API(Transports);

}  // namespace
}  // namespace mdaccel::test
