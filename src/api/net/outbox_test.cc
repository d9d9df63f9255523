#include "api/net/outbox.h"

#include <gtest/gtest.h>
#include <sys/socket.h>

#include <array>

namespace rondo::net {
namespace {

TEST(Outbox, sends_each_time_what_is_not_taken_back) {
  std::array<int, 2> ends{};
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
  const Fd near(ends[0]);
  const Fd far(ends[1]);
  Outbox outbox;
  auto queue = std::make_unique<WriteQueue>();
  for (const char letter : {'a', 'b', 'c'}) {
    queue->copy(as_bytes({&letter, 1}));
    ASSERT_TRUE(outbox.keep(near.get(), queue));
    char received = 0;
    ASSERT_EQ(read(far.get(), &received, 1), 1);
    EXPECT_EQ(received, letter);
    queue = outbox.take_back(near.get()).queue;
    EXPECT_EQ(queue->size(), 0U);
  }
}

void check_hurry(Outbox& outbox) {
  constexpr size_t kCount = 70;  // more than the ring takes at once
  constexpr size_t kGone = 5;
  std::array<Fd, kCount> near;
  std::array<Fd, kCount> far;
  for (size_t i = 0; i < kCount; ++i) {
    std::array<int, 2> ends{};
    ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data()), 0);
    near[i] = Fd(ends[0]);
    far[i] = Fd(ends[1]);
    auto queue = std::make_unique<WriteQueue>();
    queue->copy(as_bytes(std::to_string(i)));
    if (i == kGone) far[i] = Fd();
    ASSERT_TRUE(outbox.keep(near[i].get(), queue));
    // The first is listed again and again.
    queue = outbox.take_back(near[0].get()).queue;
    ASSERT_TRUE(outbox.keep(near[0].get(), queue));
  }
  outbox.hurry();
  for (size_t i = 0; i < kCount; ++i) {
    EXPECT_EQ(outbox.take_back(near[i].get()).error, i == kGone ? -EPIPE : 0);
    if (i == kGone) continue;
    std::array<char, 8> received{};
    EXPECT_GT(read(far[i].get(), received.data(), received.size() - 1), 0);
    EXPECT_EQ(received.data(), std::to_string(i));
  }
}

TEST(Outbox, hurry_sends_each_parcel_once) {
  Outbox outbox;
  for (int round = 0; round < 3; ++round) check_hurry(outbox);
}

TEST(Outbox, hurry_does_the_same_where_io_uring_is_refused) {
  Outbox outbox;
  setenv("UV_USE_IO_URING", "0", 1);  // NOLINT(concurrency-mt-unsafe)
  check_hurry(outbox);
  unsetenv("UV_USE_IO_URING");  // NOLINT(concurrency-mt-unsafe)
}

}  // namespace
}  // namespace rondo::net
