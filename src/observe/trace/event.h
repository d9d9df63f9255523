// One thing that happened, and where such things go.
#pragma once

#include <string>

#include "observe/lookout.h"

namespace rondo::observe {

struct Event {
  // In the order of page/model.js.
  enum class Type : uint8_t { kTurn, kPhase, kSleep, kCallback, kCancelled, kJob, kHelper, kOutput };
  // Where no phase is running: the main script, and the events at exit.
  static constexpr int8_t kNoPhase = -1;

  Type type;
  // A callback's Kind, a job's Lane, or the descriptor of output.
  uint8_t variety = 0;
  int8_t phase = kNoPhase;
  // A job's thread, or how many callbacks a callback is inside.
  uint16_t row = 0;
  SiteId site = 0;
  // Numbers the runs of callbacks from 1. `cause` is the run that queued this, or that printed it.
  int32_t run = 0;
  int32_t cause = 0;
  // A job and the callback that gets its result have the same one.
  int32_t ticket = 0;
  int32_t delay_ms = 0;
  uint64_t turn = 0;
  int64_t queued_ns = 0;
  int64_t start_ns = 0;
  int64_t end_ns = 0;
  std::string text;

  [[nodiscard]] Kind kind() const { return static_cast<Kind>(variety); }
  [[nodiscard]] Lane lane() const { return static_cast<Lane>(variety); }
  [[nodiscard]] int64_t duration_ns() const { return end_ns - start_ns; }
  // "timer 10 ms", "tick" or "file job".
  [[nodiscard]] std::string title() const;
};

class Sink {
 public:
  virtual ~Sink() = default;

  // An event comes when it is over.
  virtual void add(Event event) = 0;
  // Something is about to happen inside a callback that is not.
  virtual void announce(const Event& /*callback*/) {}
  // The loop is about to do what may take a while.
  virtual void flush() {}
  virtual void finish() = 0;
};

}  // namespace rondo::observe
