// Prints stalls as text or JSON lines. A server that stalls on every request must not drown its log,
// so each line of the program is reported once in a while, and counted for the summary.
#pragma once

#include "observe/stalls/stall.h"

namespace rondo::observe {

class Reporter {
 public:
  Reporter(const Sites& sites, bool as_json) : sites_(sites), as_json_(as_json) {}

  void report(const Stall& stall, int64_t now_ns);
  void summarize() const;
  // One object, without a line break.
  [[nodiscard]] std::string to_json(const Stall& stall, size_t unreported) const;

 private:
  static constexpr int64_t kQuietNs = 10'000 * kNanosecondsPerMs;
  static constexpr size_t kMostReportsInQuietTime = 20;
  static constexpr size_t kMostGroups = 1000;
  static constexpr size_t kGroupsInSummary = 20;

  struct Group {
    Sample culprit;
    size_t count = 0;
    size_t unreported = 0;
    int64_t total_ns = 0;
    int64_t longest_ns = 0;
    int64_t quiet_until_ns = 0;
  };

  bool may_print(int64_t now_ns);
  void print(const Stall& stall, size_t unreported) const;
  void write_culprit(const Sample& culprit, JsonWriter& json) const;
  [[nodiscard]] std::string to_text(const Stall& stall, size_t unreported) const;
  [[nodiscard]] std::string jobs_ahead_text(const Stall& stall) const;

  const Sites& sites_;
  bool as_json_;
  const int thread_ = gettid();
  std::map<std::string, Group> groups_;
  size_t count_ = 0;
  int64_t window_ends_ns_ = 0;
  size_t printed_in_window_ = 0;
};

}  // namespace rondo::observe
