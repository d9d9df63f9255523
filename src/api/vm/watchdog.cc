#include "api/vm/watchdog.h"

#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <climits>

namespace rondo::vm {
namespace {

// An eventfd adds up what is written to it, so the stop request is a bit that no number of signals reaches.
constexpr eventfd_t kSigint = 1;
constexpr eventfd_t kStop = eventfd_t{1} << 48;
constexpr int kRepeatMs = 5;

// Process-wide, as the signal is: a handler can reach nothing else.
std::atomic<int> sigint_listener = -1;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

void forward_sigint(int /*signal*/) {
  const int saved = errno;
  ::eventfd_write(sigint_listener.load(), kSigint);
  errno = saved;
}

}  // namespace

Result<std::unique_ptr<Watchdog>> Watchdog::start(Limits limits, std::function<void()> interrupt) {
  std::unique_ptr<Watchdog> self(new Watchdog);
  self->limits_ = limits;
  self->interrupt_ = std::move(interrupt);
  self->events_ = Fd(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
  if (!self->events_) return fail_errno({.syscall = "eventfd"});

  pthread_t thread{};
  auto run = [](void* watchdog) -> void* {
    static_cast<Watchdog*>(watchdog)->watch();
    return nullptr;
  };
  if (const int error = ::pthread_create(&thread, nullptr, run, self.get()); error != 0) {
    return fail_system(-error, {.syscall = "pthread_create"});
  }
  self->thread_ = thread;

  if (limits.breaks_on_sigint) {
    self->replaced_listener_ = sigint_listener.exchange(self->events_.get());
    struct sigaction action{};
    action.sa_handler = forward_sigint;
    action.sa_flags = SA_RESTART;
    ::sigaction(SIGINT, &action, &self->replaced_action_.emplace());
  }
  return self;
}

Interruption Watchdog::stop() {
  if (replaced_action_) {
    ::sigaction(SIGINT, &*replaced_action_, nullptr);
    sigint_listener = replaced_listener_;
    replaced_action_.reset();
  }
  if (thread_) {
    ::eventfd_write(events_.get(), kStop);
    ::pthread_join(*thread_, nullptr);
    thread_.reset();
  }
  return outcome_;
}

void Watchdog::watch() {
  using std::chrono::milliseconds;
  using std::chrono::steady_clock;
  const auto deadline =
      limits_.timeout_ms ? steady_clock::now() + milliseconds(*limits_.timeout_ms) : steady_clock::time_point::max();
  for (eventfd_t events = 0; events < kStop;) {
    const int64_t left_ms = std::chrono::ceil<milliseconds>(deadline - steady_clock::now()).count();
    if (outcome_ == Interruption::kNone && left_ms <= 0) outcome_ = Interruption::kTimeout;
    if (outcome_ != Interruption::kNone) interrupt_();

    pollfd wanted{.fd = events_.get(), .events = POLLIN};
    const int wait_ms =
        outcome_ != Interruption::kNone ? kRepeatMs : static_cast<int>(std::min<int64_t>(left_ms, INT_MAX));
    if (::poll(&wanted, 1, wait_ms) <= 0 || ::eventfd_read(events_.get(), &events) != 0) continue;
    if (outcome_ == Interruption::kNone && events % kStop != 0) outcome_ = Interruption::kSigint;
  }
}

}  // namespace rondo::vm
