// What a run tells --explore: one line for each fact, in a file that the whole family appends to.
// explore/journal.ts reads it.
#pragma once

#include <fcntl.h>

#include <string>
#include <string_view>

#include "base/fd.h"
#include "observe/schedule/strategy.h"

namespace rondo::schedule {

class Journal {
 public:
  // With no path, it keeps nothing.
  Journal(const std::string& path, bool lists_events)
      : file_(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)), lists_events_(lists_events) {}

  [[nodiscard]] bool is_kept() const { return static_cast<bool>(file_); }

  void delayed(uint64_t name, const Delay& delay, std::string_view what, std::string_view site) const {
    append(delay.before_start ? "starts" : "ends", name, delay.us, what, site);
  }
  void ran(uint64_t name, std::string_view what, std::string_view site) const {
    if (lists_events_) append("ran", name, 0, what, site);
  }
  void hung() const { append("hung", 0, 0, "", ""); }

 private:
  void append(std::string line, uint64_t name, int64_t us, std::string_view what, std::string_view site) const {
    if (!file_) return;
    line += '\t' + std::to_string(tag_of(name)) + '\t' + std::to_string(us) + '\t';
    line.append(what).append("\t").append(site).append("\n");
    std::ignore = write(file_.get(), line.data(), line.size());
  }

  Fd file_;
  bool lists_events_;
};

}  // namespace rondo::schedule
