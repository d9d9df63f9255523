// How long a seed delays each event. Every draw is a hash of the seed and the event's causal name, so it does
// not depend on which other draws came before. docs/finding-races.md gives the chance that each style has.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "observe/schedule/family.h"

namespace rondo::schedule {

uint64_t mix(uint64_t a, uint64_t b);

// The short form of a name, by which a plan knows an event.
inline uint32_t tag_of(uint64_t name) { return static_cast<uint32_t>(name); }

// What matters about an event when its delay is chosen.
enum class Subject : uint8_t {
  // A pool job that looks at a path. It is most harmful when what it saw is stale on arrival.
  kLook,
  // A pool job that changes something or uses a descriptor. It is most harmful when it starts late.
  kChange,
  // A pool job that cannot be kept from starting.
  kComputation,
  kConnect,
  kOther,
};

inline bool is_job(Subject subject) { return subject < Subject::kConnect; }

struct Delay {
  int64_t us = 0;
  // For a job: otherwise it runs at once, and its answer waits.
  bool before_start = false;
};

using Plan = std::map<uint32_t, Delay>;

// What an event that is about to happen could wait for.
struct Situation {
  int64_t now_us;
  Bounds bounds;
  // When the first of this loop's delayed connections is due.
  int64_t connect_release_us;
  // The first time at which anything else might happen.
  int64_t next_rival_us;
};

class Strategy {
 public:
  // With a plan, its delays are the only ones. Seed 0 has an empty plan.
  Strategy(uint64_t seed, std::optional<Plan> plan);

  [[nodiscard]] Delay choose(uint64_t name, Subject subject, const Situation& situation) const;
  [[nodiscard]] bool delays_first_turn(uint64_t name) const;

 private:
  enum class Style : uint8_t { kReverse, kStretch, kSparse };
  enum class Question : uint8_t { kWhether, kLength, kWhen };

  // From 0 up to 1.
  [[nodiscard]] double draw(uint64_t name, Question question) const;
  [[nodiscard]] double length_us(uint64_t name, Subject subject, const Situation& situation) const;

  uint64_t seed_;
  std::optional<Plan> plan_;
  Style style_;
  double longest_us_;
  double sparse_chance_;
  // Whether a pool job may be held long even while a socket's event is.
  bool frees_jobs_;
};

}  // namespace rondo::schedule
