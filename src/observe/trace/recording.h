// The trace as a file. The newest events are kept in memory, and written when the run ends.
#pragma once

#include <deque>

#include "base/fd.h"
#include "observe/trace/event.h"

namespace rondo::observe {

struct Recorded {
  const Sites& sites;
  // The command that was run.
  std::string title;
  std::deque<Event> events;
  uint64_t dropped = 0;
};

// Chrome's trace-event format.
std::string to_chrome_json(const Recorded& recorded);
// A page that needs nothing else.
std::string to_page(const Recorded& recorded);

class Recording final : public Sink {
 public:
  static constexpr size_t kMostEvents = 250'000;

  // The name ends in .json or .html. The file is opened now, so that a bad path does not cost a whole run.
  static Result<std::unique_ptr<Sink>> open(std::string path, const Sites& sites, std::string title);

  void add(Event event) override;
  void finish() override;

 private:
  Recording(std::string path, Fd file, Recorded recorded)
      : path_(std::move(path)), file_(std::move(file)), recorded_(std::move(recorded)) {}

  std::string path_;
  Fd file_;
  Recorded recorded_;
};

}  // namespace rondo::observe
