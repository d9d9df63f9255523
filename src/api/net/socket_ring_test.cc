#include "api/net/socket_ring.h"

#include <gtest/gtest.h>
#include <sys/socket.h>

#include <array>

#include "base/fd.h"

namespace rondo::net {
namespace {

using Direction = SocketRing::Direction;

TEST(SocketRing, each_transfer_ends_as_its_system_call_would) {
  SocketRing ring;
  if (!ring.is_available()) GTEST_SKIP() << "io_uring is not allowed here";
  std::array<int, 2> ends{};
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
  const Fd near(ends[0]);
  Fd far(ends[1]);
  auto transfer = [](int socket, char& byte) {
    return SocketRing::Transfer{.socket = socket, .bytes = &byte, .size = 1, .result = 0};
  };
  // More rounds than the rings have places.
  for (char sent = 0; sent < 100; ++sent) {
    char received = -1;
    std::array sends{transfer(-1, sent), transfer(near.get(), sent)};
    std::array receives{transfer(near.get(), received), transfer(far.get(), received)};
    ring.run(Direction::kSend, sends);
    ring.run(Direction::kReceive, receives);
    ASSERT_EQ((std::array{sends[0].result, sends[1].result, receives[0].result, receives[1].result}),
              (std::array{-EBADF, 1, -EAGAIN, 1}));
    ASSERT_EQ(received, sent);
  }
  far = Fd();
  char byte = 0;
  std::array last{transfer(near.get(), byte)};
  ring.run(Direction::kSend, last);
  EXPECT_EQ(last[0].result, -EPIPE);
  ring.run(Direction::kReceive, last);
  EXPECT_EQ(last[0].result, 0);
}

}  // namespace
}  // namespace rondo::net
