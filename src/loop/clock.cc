#include "loop/clock.h"

#include <x86gprintrin.h>

namespace rondo {

// Every timer reads this. While the cycle counter shows that the millisecond cannot have ended, the last
// reading stands: that counter costs a third as much, and ticks at least once in two nanoseconds.
int64_t Clock::elapsed_ms() const {
  const uint64_t cycles = __rdtsc();
  if (cycles - read_at_cycles_ >= good_for_cycles_) [[unlikely]] {
    if (source_ != nullptr) return source_->elapsed_ms();
    const int64_t elapsed = stopwatch_ns();
    last_ms_ = elapsed / kNanosecondsPerMs;
    read_at_cycles_ = cycles;
    good_for_cycles_ = (kNanosecondsPerMs - (elapsed % kNanosecondsPerMs)) / 2;
  }
  return last_ms_;
}

}  // namespace rondo
