// Arguments, clocks, waiting, signals and random bytes.
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <uv.h>

#include <algorithm>
#include <csignal>

#include "api/wasi/host.h"

namespace rondo::wasi {
namespace {

using Status = Host::Status;

Status store_strings(const Memory& memory, const std::vector<std::string>& strings, uint64_t list, uint64_t text) {
  for (const std::string& string : strings) {
    std::memcpy(TRY(memory.view(text, string.size() + 1)).data(), string.c_str(), string.size() + 1);
    TRY(memory.store<Pointer>(list, text));
    list += sizeof(Pointer);
    text += string.size() + 1;
  }
  return {};
}

Status store_sizes(const Memory& memory, const std::vector<std::string>& strings, Pointer count, Pointer size) {
  size_t total = 0;
  for (const std::string& string : strings) total += string.size() + 1;
  TRY(memory.store<uint32_t>(count, strings.size()));
  return memory.store<uint32_t>(size, total);
}

// WASI numbers its four clocks as Linux does.
Result<uint64_t> read_clock(uint32_t clock, int (*read)(clockid_t, timespec*) = clock_gettime) {
  if (clock > CLOCK_THREAD_CPUTIME_ID) return refuse(EINVAL);
  timespec time{};
  TRY(succeeded(read(clock, &time)));
  return to_nanoseconds(time);
}

enum Kind : uint8_t { kClock, kReadable, kWritable };

struct Subscription {
  uint64_t data;
  Kind kind;
  alignas(8) uint32_t clock_or_fd;
  uint64_t timeout;
  uint64_t precision;
  uint16_t is_absolute;
};
static_assert(sizeof(Subscription) == 48);

struct Wait {
  uint64_t data;
  Kind kind;
  int error = 0;
  uint64_t delay = UINT64_MAX;
};

}  // namespace

Status Host::args_get(Pointer list, Pointer text) { return store_strings(memory, arguments, list, text); }

Status Host::args_sizes_get(Pointer count, Pointer size) { return store_sizes(memory, arguments, count, size); }

Status Host::environ_get(Pointer list, Pointer text) { return store_strings(memory, environment, list, text); }

Status Host::environ_sizes_get(Pointer count, Pointer size) { return store_sizes(memory, environment, count, size); }

Status Host::clock_res_get(uint32_t clock, Pointer out) {
  return memory.store(out, TRY(read_clock(clock, clock_getres)));
}

Status Host::clock_time_get(uint32_t clock, uint64_t /*precision*/, Pointer out) {
  return memory.store(out, TRY(read_clock(clock)));
}

Status Host::poll_oneoff(Pointer subscriptions, Pointer events, uint32_t count, Pointer out) {
  constexpr uint32_t kMostSubscriptions = 1 << 16;
  if (count == 0 || count > kMostSubscriptions) return refuse(EINVAL);
  std::vector<Wait> waits;
  std::vector<pollfd> polled;
  uint64_t soonest = UINT64_MAX;
  const uint64_t start = TRY(read_clock(CLOCK_MONOTONIC));
  for (uint64_t i = 0; i < count; ++i) {
    const auto wanted = TRY(memory.load<Subscription>(subscriptions + (i * sizeof(Subscription))));
    if (wanted.kind > kWritable) return refuse(EINVAL);
    Wait& wait = waits.emplace_back(wanted.data, wanted.kind);
    if (wanted.kind == kClock) {
      const uint64_t now = TRY(read_clock(wanted.clock_or_fd));
      wait.delay = wanted.timeout - ((wanted.is_absolute & 1) != 0 ? std::min(now, wanted.timeout) : 0);
    } else if (const Result<Descriptor*> found = find(wanted.clock_or_fd, kPoll)) {
      polled.push_back({(*found)->fd, static_cast<int16_t>(wanted.kind == kReadable ? POLLIN : POLLOUT)});
    } else {
      wait.error = found.error()->errnum;
      wait.delay = 0;
    }
    soonest = std::min(soonest, wait.delay);
  }
  auto elapsed = [&] { return read_clock(CLOCK_MONOTONIC).value_or(start) - start; };
  TRY(succeeded(retry_interrupted([&] {
    const timespec left = to_timespec(soonest - std::min(soonest, elapsed()));
    return ppoll(polled.data(), polled.size(), &left, nullptr);
  })));
  const uint64_t waited = elapsed();
  uint64_t happened = 0;
  auto next_polled = polled.begin();
  for (Wait& wait : waits) {
    int available = 0;
    bool has_hung_up = false;
    if (wait.kind != kClock && wait.error == 0) {
      const pollfd& result = *next_polled++;
      if (result.revents == 0) continue;
      if ((result.revents & POLLNVAL) != 0) wait.error = EBADF;
      if (wait.kind == kReadable) ioctl(result.fd, FIONREAD, &available);
      has_hung_up = (result.revents & (POLLHUP | POLLERR)) != 0;
    } else if (wait.delay > waited) {
      continue;
    }
    const std::array<uint64_t, 4> event{wait.data, wasi_errno(wait.error) | (uint64_t{wait.kind} << 16),
                                        static_cast<uint32_t>(available), has_hung_up ? 1U : 0U};
    TRY(memory.store(events + (happened++ * sizeof event), event));
  }
  return memory.store<uint32_t>(out, happened);
}

Status Host::proc_raise(uint32_t signal) {
  if (signal == 0 || signal >= SIGSYS) return refuse(ENOSYS);
  // WASI has Linux's signals in order, but for SIGSTKFLT.
  return succeeded(kill(getpid(), signal < SIGSTKFLT ? signal : signal + 1));
}

Status Host::random_get(Pointer buffer, uint32_t size) {
  const int status = uv_random(nullptr, nullptr, TRY(memory.view(buffer, size)).data(), size, 0, nullptr);
  return status == 0 ? Status() : refuse(-status);
}

Status Host::sched_yield() { return succeeded(::sched_yield()); }

}  // namespace rondo::wasi
