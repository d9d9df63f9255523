// The source of every time reading in a runtime, so that a policy can shift all of them together.
#pragma once

#include <cstdint>
#include <ctime>

namespace rondo {

inline constexpr int64_t kNanosecondsPerMs = 1'000'000;

class Clock {
 public:
  // Monotonic, from an arbitrary point in the past.
  [[nodiscard]] int64_t now_ns() const { return read(CLOCK_MONOTONIC) + skipped_ns_; }
  // Since the Unix epoch.
  [[nodiscard]] int64_t wall_ns() const { return read(CLOCK_REALTIME) + skipped_ns_; }
  // When this clock was made: the zero of performance.now(), uptime and timer deadlines.
  [[nodiscard]] int64_t origin_ns() const { return origin_ns_; }
  [[nodiscard]] int64_t elapsed_ns() const { return now_ns() - origin_ns_; }
  [[nodiscard]] int64_t elapsed_ms() const;

  void skip(int64_t duration_ns) {
    skipped_ns_ += duration_ns;
    good_for_cycles_ = 0;
  }

 private:
  static int64_t read(clockid_t source) {
    timespec time{};
    clock_gettime(source, &time);
    return (time.tv_sec * 1000 * kNanosecondsPerMs) + time.tv_nsec;
  }

  mutable int64_t last_ms_ = 0;
  mutable uint64_t read_at_cycles_ = 0;
  mutable uint64_t good_for_cycles_ = 0;
  int64_t skipped_ns_ = 0;
  int64_t origin_ns_ = read(CLOCK_MONOTONIC);
};

}  // namespace rondo
