#include "api/net/socket_ring.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <string_view>
#include <tuple>

#include "base/fd.h"

namespace rondo::net {
namespace {

std::span<uint8_t> map(int ring, size_t size, off_t part) {
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, ring, part);
  return start == MAP_FAILED ? std::span<uint8_t>() : std::span(static_cast<uint8_t*>(start), size);
}

bool is_switched_off() {
  const char* setting = std::getenv("UV_USE_IO_URING");  // NOLINT(concurrency-mt-unsafe)
  return setting != nullptr && std::string_view(setting) == "0";
}

}  // namespace

SocketRing::~SocketRing() {
  for (const std::span<uint8_t> mapping : {rings_, entries_}) {
    if (!mapping.empty()) munmap(mapping.data(), mapping.size());
  }
}

bool SocketRing::is_available() {
  if (state_ == State::kUntried) state_ = !is_switched_off() && open() ? State::kOpen : State::kUnavailable;
  return state_ == State::kOpen;
}

bool SocketRing::open() {
  layout_.flags = IORING_SETUP_SUBMIT_ALL;
  const Fd ring(static_cast<int>(syscall(SYS_io_uring_setup, kMostAtOnce, &layout_)));
  if (!ring) return false;
  const size_t submissions_end = layout_.sq_off.array + (layout_.sq_entries * sizeof(uint32_t));
  const size_t completions_end = layout_.cq_off.cqes + (layout_.cq_entries * sizeof(io_uring_cqe));
  rings_ = map(ring.get(), std::max(submissions_end, completions_end), IORING_OFF_SQ_RING);
  entries_ = map(ring.get(), layout_.sq_entries * sizeof(io_uring_sqe), IORING_OFF_SQES);
  if (rings_.empty() || entries_.empty()) return false;
  // Once it is registered it needs no descriptor, and lasts until the thread ends.
  io_uring_rsrc_update update{.offset = UINT32_MAX, .resv = 0, .data = static_cast<uint64_t>(ring.get())};
  if (syscall(SYS_io_uring_register, ring.get(), IORING_REGISTER_RING_FDS, &update, 1) != 1) return false;
  index_ = update.offset;
  return true;
}

int SocketRing::enter(size_t to_submit, size_t to_complete) const {
  constexpr uint32_t kFlags = IORING_ENTER_GETEVENTS | IORING_ENTER_REGISTERED_RING;
  return static_cast<int>(syscall(SYS_io_uring_enter, index_, to_submit, to_complete, kFlags, nullptr, 0));
}

void SocketRing::send(std::span<Send> sends) {
  for (Send& each : sends) each.result = -EAGAIN;
  if (sends.empty() || !is_available()) return;

  // The kernel looks at the submissions only during enter().
  const uint32_t first = field(layout_.sq_off.tail);
  const std::span order(&field(layout_.sq_off.array), layout_.sq_entries);
  for (uint32_t i = 0; i < sends.size(); ++i) {
    io_uring_sqe& entry = reinterpret_cast<io_uring_sqe*>(entries_.data())[i];
    entry = {};
    entry.opcode = IORING_OP_SEND;
    entry.fd = sends[i].socket;
    entry.addr = reinterpret_cast<uintptr_t>(sends[i].bytes.iov_base);
    entry.len = static_cast<uint32_t>(sends[i].bytes.iov_len);
    entry.msg_flags = MSG_DONTWAIT | MSG_NOSIGNAL;
    entry.user_data = i;
    order[(first + i) & (layout_.sq_entries - 1)] = i;
  }
  field(layout_.sq_off.tail) = first + static_cast<uint32_t>(sends.size());
  const int submitted = std::max(enter(sends.size(), 0), 0);
  field(layout_.sq_off.tail) = first + submitted;  // takes back any that it had no memory for
  if (submitted == 0) state_ = State::kUnavailable;

  const auto* completions = reinterpret_cast<const io_uring_cqe*>(&rings_[layout_.cq_off.cqes]);
  const std::atomic_ref head(field(layout_.cq_off.head));
  const std::atomic_ref tail(field(layout_.cq_off.tail));
  const uint32_t start = head.load(std::memory_order_relaxed);
  while (tail.load(std::memory_order_acquire) != start + submitted) std::ignore = enter(0, submitted);
  for (int i = 0; i < submitted; ++i) {
    const io_uring_cqe& completion = completions[(start + i) & (layout_.cq_entries - 1)];
    sends[completion.user_data].result = completion.res;
  }
  head.store(start + submitted, std::memory_order_release);
}

}  // namespace rondo::net
