#include "lib/output/dumps/frame_writer.h"

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <chrono>
#include <future>

namespace mdaccel::test {
namespace {

using OwnFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

Frame frame_for(std::FILE* file, const std::string& name = "file") {
  Frame frame;
  frame.dump_name = "film";
  frame.file_name = name;
  frame.file = file;
  return frame;
}

std::string contents_of(std::FILE* file) {
  std::string text(std::ftell(file), ' ');
  std::rewind(file);
  text.resize(std::fread(text.data(), 1, text.size(), file));
  return text;
}

TEST(FrameWriters, KeepTheOrderOfFramesAndPieces) {
  for (const int threads : {1, 2, 7}) {
    const OwnFile file(std::tmpfile(), std::fclose);
    std::string expected;
    FrameWriter writer(threads);
    for (int number = 0; number < 40; ++number) {
      Frame frame = frame_for(number % 7 == 3 ? nullptr : file.get());
      const auto label = std::make_shared<std::string>();
      frame.prepare = [label, number] { *label = std::to_string(number); };
      for (int piece = 0; frame.file != nullptr && piece < number * 5; ++piece) {
        frame.pieces.emplace_back([label, piece](std::string& text) {
          if (piece % 3 == 0) std::this_thread::yield();
          text = *label + "." + std::to_string(piece) + " ";
        });
        expected += std::to_string(number) + "." + std::to_string(piece) + " ";
      }
      frame.finish = [](std::FILE* stream) { std::fputs("\n", stream); };
      if (frame.file != nullptr) expected += "\n";
      writer.add(std::move(frame));
    }
    writer.wait_for(40);
    EXPECT_EQ(contents_of(file.get()), expected);
    EXPECT_FALSE(writer.failure());
  }
}

TEST(FrameWriters, ShareOneFrameAmongTheirThreads) {
  const OwnFile file(std::tmpfile(), std::fclose);
  std::array<std::promise<void>, 3> has_begun;
  std::vector<std::shared_future<void>> all;
  all.reserve(has_begun.size());
  for (std::promise<void>& promise : has_begun) all.emplace_back(promise.get_future());
  Frame frame = frame_for(file.get());
  for (std::promise<void>& own : has_begun) {
    frame.pieces.emplace_back([&own, all](std::string& text) {
      own.set_value();
      for (const auto& other : all)
        text += other.wait_for(std::chrono::minutes(1)) == std::future_status::ready ? '+' : '-';
    });
  }
  FrameWriter(3).add(std::move(frame));
  EXPECT_EQ(contents_of(file.get()), "+++++++++");
}

TEST(FrameWriters, BoundTheFramesInFlight) {
  const OwnFile file(std::tmpfile(), std::fclose);
  for (const auto& [bytes, most] : {std::pair<std::size_t, std::size_t>{0, FrameWriter::most_frames},
                                    {FrameWriter::most_bytes / 3, 3},
                                    {FrameWriter::most_bytes * 2, 1}}) {
    std::atomic<std::int64_t> done = 0;
    FrameWriter writer(2, [&](std::int64_t count) { done = count; });
    for (int k = 0; k < 20; ++k) {
      Frame frame = frame_for(file.get());
      frame.bytes_held = bytes;
      frame.finish = [](std::FILE* /*file*/) { std::this_thread::sleep_for(std::chrono::milliseconds(1)); };
      writer.add(std::move(frame));
      EXPECT_LE(static_cast<std::size_t>(writer.count() - done), most);
    }
  }
}

TEST(FrameWriters, GoOnWithOtherFilesAfterAFailure) {
  const OwnFile full(std::fopen("/dev/full", "w"), std::fclose);
  const OwnFile other(std::tmpfile(), std::fclose);
  FrameWriter writer(2);
  for (int k = 0; k < 4; ++k) {
    Frame frame = k % 2 == 0 ? frame_for(full.get(), "/dev/full") : frame_for(other.get());
    frame.add_bytes("frame\n");
    writer.add(std::move(frame));
  }
  writer.wait_for(4);
  const FrameWriter::Failure failure = writer.failure().value_or(FrameWriter::Failure{});
  EXPECT_EQ(failure.file_name, "/dev/full");
  EXPECT_EQ(failure.cause, "No space left on device");
  EXPECT_EQ(contents_of(other.get()), "frame\nframe\n");
}

}  // namespace
}  // namespace mdaccel::test
