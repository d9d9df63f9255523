// What a tool can see of the loop. With no observer, each report costs one untaken branch.
#pragma once

#include <cstdint>

namespace rondo {

enum class Phase : uint8_t { kTimers, kPending, kPoll, kCheck, kClose };

class Observer {
 public:
  virtual ~Observer() = default;

  virtual void turn_began(uint64_t /*turn*/) {}
  // Reported only for a phase that has something to run.
  virtual void phase_began(Phase /*phase*/) {}
  virtual void slept(int64_t /*from_ns*/, int64_t /*to_ns*/) {}
  // Around each entry into JavaScript, with the ticks and microtasks that follow it.
  virtual void callback_began() {}
  virtual void callback_ended() {}
};

}  // namespace rondo
