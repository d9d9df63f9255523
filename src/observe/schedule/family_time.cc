#include "observe/schedule/family_time.h"

#include <algorithm>
#include <chrono>

namespace rondo::schedule {
namespace {

template <class SystemClock>
int64_t read_ns() {
  return std::chrono::nanoseconds(SystemClock::now().time_since_epoch()).count();
}

// Real time, plus what the family has skipped.
class SkippingTime final : public TimeSource {
 public:
  SkippingTime(const Clock& clock, const Family& family)
      : family_(family), origin_ns_(clock.origin_ns() + skipped_ns()) {}

  int64_t elapsed_ms() override { return elapsed_ns() / kNanosecondsPerMs; }
  int64_t elapsed_ns() override { return read_ns<std::chrono::steady_clock>() + skipped_ns() - origin_ns_; }
  int64_t wall_ns() override { return read_ns<std::chrono::system_clock>() + skipped_ns(); }

 private:
  [[nodiscard]] int64_t skipped_ns() const { return family_.skipped_us() * 1000; }

  const Family& family_;
  int64_t origin_ns_;
};

// Computing takes no time, so no order depends on how fast or how busy the machine is. The program sees whole
// milliseconds and a fraction that only ever grows: readings differ, and a timer never looks early.
class LogicalTime final : public TimeSource {
 public:
  LogicalTime(Loop& loop, Family& family, bool late_first_turn)
      : loop_(loop),
        family_(family),
        origin_ms_((family.now_us() / kUsPerMs) - loop.clock().elapsed_ms() - 1),
        late_first_turn_(late_first_turn) {}

  int64_t elapsed_ms() override {
    if (loop_.turn() > 0 && std::exchange(late_first_turn_, false)) pass_millisecond();
    return (family_.now_us() / kUsPerMs) - origin_ms_;
  }

  int64_t elapsed_ns() override {
    if (const int64_t now_us = family_.now_us(); std::exchange(read_at_us_, now_us) != now_us) readings_ = 0;
    if (++readings_ == kReadingsPerMs) pass_millisecond();
    fraction_ns_ = std::min(fraction_ns_ + 1, kNanosecondsPerMs - 1);
    return (elapsed_ms() * kNanosecondsPerMs) + fraction_ns_;
  }

  int64_t wall_ns() override { return (family_.epoch_us() * 1000) + (origin_ms_ * kNanosecondsPerMs) + elapsed_ns(); }

 private:
  // So that a loop which waits by watching the clock comes to an end.
  static constexpr int kReadingsPerMs = 1000;

  void pass_millisecond() { family_.jump_to(family_.now_us() + kUsPerMs); }

  Loop& loop_;
  Family& family_;
  int64_t origin_ms_;
  bool late_first_turn_;
  int64_t read_at_us_ = 0;
  int readings_ = 0;
  int64_t fraction_ns_ = 0;
};

}  // namespace

std::unique_ptr<TimeSource> make_time_source(Loop& loop, Family& family, bool late_first_turn) {
  if (family.is_logical()) return std::make_unique<LogicalTime>(loop, family, late_first_turn);
  return std::make_unique<SkippingTime>(loop.clock(), family);
}

}  // namespace rondo::schedule
