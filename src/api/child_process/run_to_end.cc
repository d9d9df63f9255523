#include "api/child_process/run_to_end.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cmath>

#include "api/net/descriptor.h"
#include "loop/clock.h"

namespace rondo::child {
namespace {

constexpr size_t kReadSize = size_t{64} * 1024;
constexpr size_t kLargestRead = size_t{1024} * 1024;
// A child that prints line by line spends longer waking its reader than writing. The nap ends before a socket fills.
constexpr ssize_t kSmallRead = 4096;
constexpr int kSmallReadsBeforeNap = 16;
constexpr useconds_t kNapUs = 20;

struct Pipe {
  Fd fd;
  size_t index = 0;
  ByteView unsent;
  bool sending = true;
  bool receiving = true;
  Bytes received;
  size_t received_size = 0;

  [[nodiscard]] pollfd interest() const {
    const auto events = static_cast<int16_t>((receiving ? POLLIN : 0) | (sending ? POLLOUT : 0));
    return {.fd = events == 0 ? -1 : fd.get(), .events = events, .revents = 0};
  }

  int send() {
    iovec part{.iov_base = const_cast<uint8_t*>(unsent.data()), .iov_len = unsent.size()};  // NOLINT(*-const-cast)
    const ssize_t count = unsent.empty() ? 0 : net::write_some(fd.get(), net::Kind::kUnix, {&part, 1});
    if (count == -EAGAIN) return 0;
    if (count > 0) unsent = unsent.subspan(static_cast<size_t>(count));
    sending = count >= 0 && !unsent.empty();
    if (!sending) shutdown(fd.get(), SHUT_WR);
    return count < 0 ? static_cast<int>(count) : 0;
  }

  ssize_t receive(size_t most) {
    if (received.size() - received_size < kReadSize && !received.resize((received.size() * 2) + kReadSize)) {
      return -ENOMEM;
    }
    const MutableByteView room = received.view().subspan(received_size);
    const ssize_t count = net::read_some(fd.get(), net::Kind::kUnix, room.first(std::min(room.size(), most)));
    if (count == -EAGAIN) return 0;
    receiving = count > 0;
    if (receiving) received_size += static_cast<size_t>(count);
    return count;
  }
};

class Run {
 public:
  Run(Child child, const std::vector<std::optional<HeldBytes>>& input, const Limits& limits)
      : child_(std::move(child)), limits_(limits) {
    for (size_t i = 0; i < child_.pipes.size(); ++i) {
      if (!child_.pipes[i]) continue;
      Pipe& pipe = pipes_.emplace_back();
      pipe.fd = std::move(child_.pipes[i]);
      pipe.index = i;
      pipe.receiving = i != STDIN_FILENO;
      if (i < input.size()) pipe.unsent = input[i].value_or(HeldBytes{}).view;
    }
  }

  Outcome finish() {
    while (!cut_short_ && step()) {
    }
    Outcome outcome{.pid = child_.pid, .error = error_, .ending = {}, .output = {}};
    outcome.output.resize(child_.pipes.size());
    for (Pipe& pipe : pipes_) {
      pipe.fd = Fd();
      if (pipe.index == STDIN_FILENO || !pipe.received.resize(pipe.received_size)) continue;
      outcome.output[pipe.index] = std::move(pipe.received);
    }
    outcome.ending = reap(child_.pid);
    return outcome;
  }

 private:
  // False once the child has ended and its pipes are done.
  bool step() {
    std::vector<pollfd> watched;
    watched.reserve(pipes_.size() + 1);
    for (const Pipe& pipe : pipes_) watched.push_back(pipe.interest());
    watched.push_back({.fd = child_.pidfd.get(), .events = POLLIN, .revents = 0});
    if (std::ranges::all_of(watched, [](const pollfd& entry) { return entry.fd < 0; })) return false;

    if (small_reads_ >= kSmallReadsBeforeNap) usleep(kNapUs);
    const int wait_ms = remaining_ms();
    if (wait_ms == 0) {
      cut_short(-ETIMEDOUT);
    } else if (poll(watched.data(), watched.size(), wait_ms) < 0 && errno != EINTR) {
      cut_short(-errno);
    }
    if (watched.back().revents != 0) child_.pidfd = Fd();
    for (size_t i = 0; i < pipes_.size() && !cut_short_; ++i) {
      if (watched[i].revents != 0) serve(pipes_[i]);
    }
    return true;
  }

  void serve(Pipe& pipe) {
    if (const int status = pipe.sending ? pipe.send() : 0; error_ == 0) error_ = status;
    const bool is_near_limit = limits_.max_output > 0 && output_size_ + kLargestRead > limits_.max_output;
    const ssize_t count = pipe.receiving ? pipe.receive(is_near_limit ? kReadSize : kLargestRead) : 0;
    if (count < 0) return cut_short(static_cast<int>(count));
    small_reads_ = count > 0 && count < kSmallRead ? std::min(small_reads_ + 1, kSmallReadsBeforeNap) : 0;
    output_size_ += static_cast<double>(count);
    if (limits_.max_output > 0 && output_size_ > limits_.max_output) cut_short(-ENOBUFS);
  }

  [[nodiscard]] int remaining_ms() const {
    if (limits_.timeout_ms <= 0) return -1;
    const double elapsed_ms = static_cast<double>(clock_.elapsed_ns()) / kNanosecondsPerMs;
    return static_cast<int>(std::clamp<double>(std::ceil(limits_.timeout_ms - elapsed_ms), 0, INT_MAX));
  }

  void cut_short(int error) {
    cut_short_ = true;
    error_ = error;
    if (kill(child_.pid, limits_.kill_signal) < 0) kill(child_.pid, SIGKILL);
  }

  Child child_;
  Limits limits_;
  Clock clock_;  // the child lives in real time, whatever the loop's clock does
  std::vector<Pipe> pipes_;
  double output_size_ = 0;
  int small_reads_ = 0;  // in a row
  int error_ = 0;
  bool cut_short_ = false;
};

}  // namespace

Outcome run_to_end(const Command& command, const std::vector<std::optional<HeldBytes>>& input, const Limits& limits) {
  auto child = launch(command);
  if (!child) return {.pid = 0, .error = child.error(), .ending = {}, .output = {}};
  return Run(std::move(*child), input, limits).finish();
}

}  // namespace rondo::child
