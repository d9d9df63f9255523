// The trace as text on stderr, written as it happens. A callback takes one line, printed when it ends so
// as to hold its duration; one that prints is named before its output, and timed after.
#pragma once

#include "observe/trace/event.h"

namespace rondo::observe {

class Account final : public Sink {
 public:
  explicit Account(const Sites& sites);

  void add(Event event) override;
  void announce(const Event& callback) override;
  void flush() override;
  void finish() override { flush(); }

 private:
  // Microtasks that ran one after another and printed nothing.
  struct Batch {
    Event first;
    size_t count = 0;
    int64_t total_ns = 0;
    std::vector<SiteId> sites;
  };

  void add_callback(const Event& callback);
  void add_output(const Event& output);
  void print_batch();
  void print_headings(const Event& event);
  void print_row(const Event& event, const std::string& title, const std::string& duration, const std::string& detail);
  void print_line(const std::string& line);

  const Sites& sites_;
  std::string prefix_;
  bool is_terminal_;
  // If so, the program's output is already in its place.
  bool stdout_is_stderr_;
  std::string unwritten_;
  uint64_t turn_ = 0;
  int8_t phase_ = Event::kNoPhase;
  std::vector<int32_t> announced_runs_;
  Batch batch_;
};

}  // namespace rondo::observe
