// Takes the place of the system's clocks in a Clock.
#pragma once

#include <cstdint>

namespace rondo {

class TimeSource {
 public:
  virtual ~TimeSource() = default;

  // As in Clock. The first is read by the loop and its timers, the other two by the program.
  virtual int64_t elapsed_ms() = 0;
  virtual int64_t elapsed_ns() = 0;
  virtual int64_t wall_ns() = 0;
};

}  // namespace rondo
