// The trace in Chrome's trace-event format, which Perfetto opens. Times are in microseconds.
#include <set>

#include "base/json_writer.h"
#include "observe/trace/recording.h"

namespace rondo::observe {
namespace {

using Type = Event::Type;

constexpr int kLoopTrack = 1;
constexpr int kTracksForEachLane = 10'000;
constexpr std::array kCategories{"turn", "phase", "sleep", "callback", "cancelled", "job", "helper", "output"};

double to_us(int64_t ns) { return static_cast<double>(ns) / 1000; }

int track_of(const Event& event) {
  const bool is_on_pool = event.type == Type::kJob || event.type == Type::kHelper;
  return is_on_pool ? ((event.variety + 1) * kTracksForEachLane) + event.row : kLoopTrack;
}

class ChromeTrace {
 public:
  explicit ChromeTrace(const Recorded& recorded) : recorded_(recorded) {
    for (const Event& event : recorded.events) {
      if (event.type == Type::kCallback) runs_[event.run] = &event;
      if (event.type == Type::kJob && event.ticket != 0) jobs_[event.ticket] = &event;
    }
  }

  std::string write() && {
    json_.open('{').field("displayTimeUnit", "ms");
    json_.key("otherData").open('{').field("droppedEvents", recorded_.dropped).close('}');
    json_.key("traceEvents").open('[');
    name("process_name", kLoopTrack, recorded_.title);
    name("thread_name", kLoopTrack, "event loop");
    std::set<int> named{kLoopTrack};
    for (const Event& event : recorded_.events) {
      if (named.insert(track_of(event)).second) {
        name("thread_name", track_of(event), name_of(event.lane()) + (" pool " + std::to_string(event.row)));
      }
      slice(event);
      if (event.type == Type::kCallback || event.type == Type::kJob) arrow_to(event);
    }
    return json_.close(']').close('}').take();
  }

 private:
  JsonWriter& begin(const char* letter, std::string_view title, int track) {
    return json_.open('{').field("ph", letter).field("name", title).field("pid", pid_).field("tid", track);
  }

  void name(const char* what, int track, const std::string& text) {
    begin("M", what, track).key("args").open('{').field("name", text).close('}').close('}');
  }

  void slice(const Event& event) {
    const bool is_instant = event.type == Type::kOutput || event.type == Type::kCancelled;
    const std::string site = recorded_.sites.describe(event.site);
    begin(is_instant ? "i" : "X", event.title() + (site.empty() ? "" : ": " + site), track_of(event));
    json_.field("cat", kCategories[static_cast<size_t>(event.type)]).field("ts", to_us(event.start_ns));
    if (!is_instant) json_.field("dur", to_us(event.duration_ns()));
    json_.key("args").open('{');
    recorded_.sites.write(event.site, json_);
    if (event.queued_ns != 0) json_.field("waitedUs", to_us(event.start_ns - event.queued_ns));
    if (event.type == Type::kOutput) json_.field("text", event.text);
    json_.close('}').close('}');
  }

  void arrow_to(const Event& event) {
    const Event* from = nullptr;
    if (const auto run = runs_.find(event.cause); run != runs_.end()) from = run->second;
    if (const auto job = jobs_.find(event.ticket); job != jobs_.end() && job->second != &event) from = job->second;
    if (from == nullptr) return;
    // Each end has to lie strictly inside its slice.
    const int64_t leaves_ns = std::max(from->start_ns, std::min(event.queued_ns, from->end_ns - 1));
    ++last_arrow_;
    begin("s", "causes", track_of(*from)).field("cat", "flow").field("id", last_arrow_);
    json_.field("ts", to_us(leaves_ns + 1)).close('}');
    begin("f", "causes", track_of(event)).field("cat", "flow").field("id", last_arrow_).field("bp", "e");
    json_.field("ts", to_us(event.start_ns + 1)).close('}');
  }

  const Recorded& recorded_;
  const int pid_ = getpid();
  JsonWriter json_;
  std::unordered_map<int32_t, const Event*> runs_;
  std::unordered_map<int32_t, const Event*> jobs_;
  uint64_t last_arrow_ = 0;
};

}  // namespace

std::string to_chrome_json(const Recorded& recorded) { return ChromeTrace(recorded).write(); }

}  // namespace rondo::observe
