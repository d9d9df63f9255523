#include "api/net/write_queue.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

namespace rondo::net {
namespace {

std::string take(WriteQueue& queue, size_t limit) {
  std::array<iovec, 3> storage{};
  std::string taken;
  for (const iovec& part : queue.front(storage).parts) taken.append(static_cast<char*>(part.iov_base), part.iov_len);
  taken.resize(std::min(taken.size(), limit));
  queue.consume(taken.size());
  return taken;
}

TEST(WriteQueue, keeps_order_under_any_mix_of_copies_holds_and_short_writes) {
  std::mt19937 random(7);
  WriteQueue queue;
  std::string written;
  std::string sent;
  for (int step = 0; step < 5000; ++step) {
    auto text = std::make_shared<std::string>(random() % 20, static_cast<char>(step));
    const auto action = random() % 3;
    if (action == 0) queue.copy(as_bytes(*text));
    if (action == 1) queue.hold({.view = as_bytes(*text), .owner = text});
    if (action == 2) {
      sent += take(queue, random() % 60);
    } else {
      written += *text;
    }
    ASSERT_EQ(queue.size(), written.size() - sent.size());
  }
  while (queue.size() > 0) sent += take(queue, 100);
  EXPECT_EQ(sent, written);
}

TEST(WriteQueue, sends_a_descriptor_once_with_the_byte_after_it) {
  WriteQueue queue;
  std::array<iovec, 3> storage{};
  queue.copy(as_bytes("ab"));
  queue.attach(Fd(dup(STDERR_FILENO)));
  queue.copy(as_bytes("cd"));
  EXPECT_EQ(queue.front(storage).attached, -1);
  EXPECT_EQ(take(queue, 10), "ab");
  EXPECT_GE(queue.front(storage).attached, 0);
  EXPECT_EQ(take(queue, 1), "c");
  EXPECT_EQ(queue.front(storage).attached, -1);
}

}  // namespace
}  // namespace rondo::net
