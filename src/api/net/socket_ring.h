// Sends or receives on many sockets in one system call, through io_uring. None of them ever waits, so nothing is in
// flight afterwards, and each ends as send() or recv() would have. Entering the kernel is a fifth of a short message's
// cost. It takes Linux 5.18, and sandboxes often forbid it, so every caller must be able to do without.
#pragma once

#include <linux/io_uring.h>
#include <sys/types.h>

#include <cstdint>
#include <span>

namespace rondo::net {

// For the thread that first uses it.
class SocketRing {
 public:
  static constexpr size_t kMostAtOnce = 64;
  // Fewer are quicker one by one.
  static constexpr size_t kLeastAtOnce = 4;

  enum class Direction : uint8_t { kSend, kReceive };
  struct Transfer {
    int socket;
    void* bytes;
    uint32_t size;
    // A count, or a negative error. -EAGAIN also stands for a transfer that was not tried.
    int result;
  };

  SocketRing() = default;
  SocketRing(SocketRing&&) = delete;
  ~SocketRing();

  // The first call sets it up.
  bool is_available();
  // At most kMostAtOnce.
  void run(Direction direction, std::span<Transfer> transfers);

 private:
  enum class State : uint8_t { kUntried, kOpen, kUnavailable };

  bool open();
  int enter(size_t to_submit, size_t to_complete) const;
  [[nodiscard]] uint32_t& field(uint32_t offset) const { return *reinterpret_cast<uint32_t*>(&rings_[offset]); }

  State state_ = State::kUntried;
  uint32_t index_ = 0;  // among the thread's registered rings
  io_uring_params layout_{};
  std::span<uint8_t> rings_;
  std::span<uint8_t> entries_;
};

}  // namespace rondo::net
