#include "observe/stalls/reporter.h"

#include "base/json_writer.h"
#include "observe/text.h"

namespace rondo::observe {
namespace {

struct CauseNames {
  const char* code;
  const char* words;
};

constexpr std::array<CauseNames, 7> kCauses{{
    {"computation", "computation"},
    {"regexp", "a regular expression"},
    {"json", ""},
    {"gc", "garbage collection"},
    {"chain", "a chain of ticks or microtasks"},
    {"sync", ""},
    {"pool", ""},
}};

const CauseNames& names_of(Cause cause) { return kCauses[static_cast<size_t>(cause)]; }

// What does the same without blocking. Empty if nothing does.
std::string twin_of(const Sample& sample) {
  constexpr std::string_view kSync = "Sync";
  const std::string& call = sample.call;
  if (sample.cause != Cause::kSyncCall) return "";
  if (call == "fs.existsSync") return "fs.access";
  if (call.ends_with(kSync)) return call.substr(0, call.size() - kSync.size());
  if (call == "Atomics.wait") return "Atomics.waitAsync";
  if (call == "crypto.hash" || call == "crypto.update") return "crypto.subtle.digest";
  if (call == "crypto.randomBytes" || call == "crypto.sign" || call == "crypto.verify")
    return call + " with a callback";
  return "";
}

std::string cause_text(const Sample& sample) {
  if (sample.cause == Cause::kPoolWait) return "waiting in the " + sample.call + " lane";
  return *names_of(sample.cause).words != 0 ? names_of(sample.cause).words : printable(sample.call);
}

std::string stack_text(const Sample& sample) {
  std::string text;
  for (const Frame& frame : sample.stack.frames) {
    const std::string place = frame.place() + ":" + std::to_string(frame.column);
    const bool is_first = text.empty();
    text += is_first && sample.is_late ? "    shortly before " : "    at ";
    text += (frame.function.empty() ? place : printable(frame.function) + " (" + place + ")") + "\n";
    const std::string source = printable(sample.stack.source);
    if (const size_t start = source.find_first_not_of(' '); is_first && start != std::string::npos) {
      text += "       | " + source.substr(start) + "\n";
    }
  }
  return text;
}

}  // namespace

bool Reporter::may_print(int64_t now_ns) {
  if (now_ns >= window_ends_ns_) {
    window_ends_ns_ = now_ns + kQuietNs;
    printed_in_window_ = 0;
  }
  return printed_in_window_++ < kMostReportsInQuietTime;
}

void Reporter::report(const Stall& stall, int64_t now_ns) {
  if (stall.is_ongoing) return print(stall, 0);
  ++count_;
  const std::string identity = identity_of(stall.culprit);
  if (groups_.size() == kMostGroups && !groups_.contains(identity)) {
    groups_.erase(std::ranges::min_element(groups_, {}, [](const auto& entry) { return entry.second.total_ns; }));
  }
  Group& group = groups_.try_emplace(identity, stall.culprit).first->second;
  ++group.count;
  group.total_ns += stall.duration_ns;
  group.longest_ns = std::max(group.longest_ns, stall.duration_ns);
  if (now_ns < group.quiet_until_ns || !may_print(now_ns)) {
    ++group.unreported;
    return;
  }
  group.quiet_until_ns = now_ns + kQuietNs;
  print(stall, std::exchange(group.unreported, 0));
}

void Reporter::print(const Stall& stall, size_t unreported) const {
  write_fully(STDERR_FILENO, as_json_ ? to_json(stall, unreported) + "\n" : to_text(stall, unreported));
}

std::string Reporter::jobs_ahead_text(const Stall& stall) const {
  if (stall.jobs_ahead == 0) return "  behind the jobs of another thread\n";
  std::string text = "  behind " + counted(stall.jobs_ahead, "job") +
                     (stall.jobs_ahead > stall.oldest_ahead.size() ? ", the oldest" : "") + " from\n";
  for (auto site = stall.oldest_ahead.begin(); site != stall.oldest_ahead.end(); ++site) {
    if (std::find(stall.oldest_ahead.begin(), site, *site) != site) continue;
    text += "    " + (*site == 0 ? "an unknown line" : sites_.describe(*site)) + "\n";
  }
  return text;
}

std::string Reporter::to_text(const Stall& stall, size_t unreported) const {
  const Sample& culprit = stall.culprit;
  const std::string duration = duration_text(stall.duration_ns) + (stall.is_ongoing ? " so far" : "");
  const std::string site = sites_.describe(culprit.site);
  std::string text = thread_ == getpid() ? "rondo: " : "rondo, thread " + std::to_string(thread_) + ": ";
  if (culprit.cause == Cause::kPoolWait) {
    text += "a pool job waited " + duration + " for a thread of the " + culprit.call + " lane\n";
    if (!site.empty()) text += "  job: " + site + "\n";
    text += jobs_ahead_text(stall);
  } else {
    text += "the event loop was blocked for " + duration + " by " + cause_text(culprit) + "\n" + stack_text(culprit);
    if (const std::string twin = twin_of(culprit); !twin.empty()) text += "  asynchronous twin: " + twin + "\n";
    text += std::string("  callback: ") + name_of(culprit.kind) +
            (site.empty() ? "" : ", scheduled " + std::string(sites_[culprit.site].frame ? "by " : "") + site) + "\n";
  }
  if (unreported > 0) text += "  and " + std::to_string(unreported) + " more like it since the last report\n";
  return text;
}

void Reporter::write_culprit(const Sample& culprit, JsonWriter& json) const {
  json.field("cause", names_of(culprit.cause).code);
  if (!culprit.call.empty()) json.field(culprit.cause == Cause::kPoolWait ? "lane" : "call", culprit.call);
  if (const std::string twin = twin_of(culprit); !twin.empty()) json.field("twin", twin);
  json.key("stack").open('[');
  for (const Frame& frame : culprit.stack.frames) {
    frame.write(json.open('{'));
    json.close('}');
  }
  json.close(']').field("stackIsLate", culprit.is_late);
  sites_.write(culprit.site, json.key("scheduled").open('{').field("kind", name_of(culprit.kind)));
  json.close('}');
}

std::string Reporter::to_json(const Stall& stall, size_t unreported) const {
  uv_timespec64_t now{};
  uv_clock_gettime(UV_CLOCK_REALTIME, &now);
  JsonWriter json;
  json.open('{').field("type", "stall").field("time", (now.tv_sec * 1000) + (now.tv_nsec / kNanosecondsPerMs));
  json.field("pid", getpid()).field("thread", thread_).field("durationMs", to_ms(stall.duration_ns));
  json.field("ongoing", stall.is_ongoing).field("unreported", unreported);
  write_culprit(stall.culprit, json);
  if (stall.culprit.cause == Cause::kPoolWait) {
    json.field("jobsAhead", stall.jobs_ahead).key("behind").open('[');
    for (const SiteId site : stall.oldest_ahead) {
      sites_.write(site, json.open('{'));
      json.close('}');
    }
    json.close(']');
  }
  return json.close('}').take();
}

void Reporter::summarize() const {
  if (count_ == 0) return;
  std::vector<const Group*> ranked;
  ranked.reserve(groups_.size());
  for (const auto& [identity, group] : groups_) ranked.push_back(&group);
  std::ranges::sort(ranked, std::greater(), &Group::total_ns);
  ranked.resize(std::min(ranked.size(), kGroupsInSummary));

  std::string text = "rondo: " + counted(count_, "stall") + " in all\n";
  JsonWriter json;
  json.open('{').field("type", "summary").field("pid", getpid()).field("thread", thread_).field("count", count_);
  json.key("sites").open('[');
  for (const Group* group : ranked) {
    const std::vector<Frame>& frames = group->culprit.stack.frames;
    std::string place = frames.empty() ? sites_.describe(group->culprit.site) : frames[0].place();
    if (group->culprit.is_late) place.insert(0, "shortly before ");
    text += "  " + duration_text(group->total_ns) + " in " + counted(group->count, "stall") + ", the longest " +
            duration_text(group->longest_ns) + ": " + cause_text(group->culprit) + (place.empty() ? "" : ", " + place) +
            "\n";
    json.open('{').field("count", group->count).field("totalMs", to_ms(group->total_ns));
    write_culprit(group->culprit, json.field("longestMs", to_ms(group->longest_ns)));
    json.close('}');
  }
  write_fully(STDERR_FILENO, as_json_ ? json.close(']').close('}').take() + "\n" : text);
}

}  // namespace rondo::observe
