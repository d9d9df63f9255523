// Sends on many sockets in one system call, through io_uring. None of them ever waits, so nothing is in flight
// afterwards, and each ends as send() would have. It takes Linux 5.18, and sandboxes often forbid it, so it may send
// nothing. It does not read: bytes taken ahead of their callback would be lost to a socket that is passed on.
#pragma once

#include <linux/io_uring.h>
#include <sys/uio.h>

#include <cstdint>
#include <span>

namespace rondo::net {

// For the thread that first uses it.
class SocketRing {
 public:
  static constexpr size_t kMostAtOnce = 64;
  // Fewer are quicker one by one.
  static constexpr size_t kLeastAtOnce = 4;

  struct Send {
    int socket;
    iovec bytes;
    // A count, or a negative error. -EAGAIN also stands for one that was not tried.
    int result;
  };

  SocketRing() = default;
  SocketRing(SocketRing&&) = delete;
  ~SocketRing();

  // At most kMostAtOnce. The first call sets the ring up.
  void send(std::span<Send> sends);

 private:
  enum class State : uint8_t { kUntried, kOpen, kUnavailable };

  bool is_available();
  bool open();
  [[nodiscard]] int enter(size_t to_submit, size_t to_complete) const;
  [[nodiscard]] uint32_t& field(uint32_t offset) const { return *reinterpret_cast<uint32_t*>(&rings_[offset]); }

  State state_ = State::kUntried;
  uint32_t index_ = 0;  // among the thread's registered rings
  io_uring_params layout_{};
  std::span<uint8_t> rings_;
  std::span<uint8_t> entries_;
};

}  // namespace rondo::net
