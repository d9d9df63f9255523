// What is known of one stall, and how samples become a verdict.
#pragma once

#include <map>

#include "observe/lookout.h"

namespace rondo::observe {

enum class Cause : uint8_t { kComputation, kRegExp, kJson, kGarbageCollection, kChain, kSyncCall, kPoolWait };

// What the loop's thread was doing at one moment.
struct Sample {
  Cause cause = Cause::kComputation;
  // For kJson and kSyncCall, such as "fs.readFileSync". For kPoolWait, the lane.
  std::string call;
  Stack stack;
  // V8 could be interrupted only after the work, so the stack is that of the next thing done.
  bool is_late = false;
  Kind kind = Kind::kRuntime;
  SiteId site = 0;
};

struct Stall {
  Sample culprit;
  int64_t duration_ns = 0;
  bool is_ongoing = false;
  // For kPoolWait.
  uint32_t jobs_ahead = 0;
  std::vector<SiteId> oldest_ahead;
};

// A callback may do several slow things. The cause that took the most time wins, and then its costliest line.
class Tally {
 public:
  void add(Sample sample, int64_t weight_ns);
  void add_garbage_collection(int64_t duration_ns) { by_cause_[Cause::kGarbageCollection] += duration_ns; }
  // `fallback` stands in where no sample was taken.
  [[nodiscard]] Sample verdict(Sample fallback) const;
  [[nodiscard]] bool empty() const { return by_cause_.empty(); }

 private:
  static constexpr size_t kMostLines = 256;

  struct Line {
    Sample sample;
    int64_t total_ns = 0;
  };

  std::map<Cause, int64_t> by_cause_;
  std::map<std::string, Line> lines_;
};

// The same for every stall with one cause on one line.
std::string identity_of(const Sample& sample);

}  // namespace rondo::observe
