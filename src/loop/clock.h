// The source of every time reading in a runtime, so that a policy can shift all of them together.
#pragma once

#include <atomic>
#include <cstdint>
#include <ctime>

#include "loop/time_source.h"

namespace rondo {

inline constexpr int64_t kNanosecondsPerMs = 1'000'000;

class Clock {
 public:
  // Monotonic, from an arbitrary point in the past.
  [[nodiscard]] int64_t now_ns() const { return origin_ns_ + elapsed_ns(); }
  // Since the Unix epoch.
  [[nodiscard]] int64_t wall_ns() const { return source_ != nullptr ? source_->wall_ns() : read(CLOCK_REALTIME); }
  // When this clock was made: the zero of performance.now(), uptime and timer deadlines.
  [[nodiscard]] int64_t origin_ns() const { return origin_ns_; }
  [[nodiscard]] int64_t elapsed_ns() const { return source_ != nullptr ? source_->elapsed_ns() : stopwatch_ns(); }
  [[nodiscard]] int64_t elapsed_ms() const;
  // For timing work: the same as elapsed_ns(), except that it keeps running where a source stands still.
  // Any thread may read it, and the program cannot tell that it was read.
  [[nodiscard]] int64_t stopwatch_ns() const {
    return read(CLOCK_MONOTONIC) - origin_ns_ + skipped_ns_.load(std::memory_order_relaxed);
  }

  // Tells the stopwatch that the source has jumped.
  void skip(int64_t duration_ns) { skipped_ns_.fetch_add(duration_ns, std::memory_order_relaxed); }
  void set_source(TimeSource* source) {
    source_ = source;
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
  TimeSource* source_ = nullptr;
  std::atomic<int64_t> skipped_ns_ = 0;
  int64_t origin_ns_ = read(CLOCK_MONOTONIC);
};

}  // namespace rondo
