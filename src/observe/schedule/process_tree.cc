#include "observe/schedule/process_tree.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <memory>
#include <set>

namespace rondo::schedule {
namespace {

// Empty if the thread has gone.
std::string read_entry(const std::string& path) {
  const Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  std::array<char, 4096> part;  // NOLINT(*-member-init): the kernel fills what is used
  for (ssize_t count = 0; (count = read(file.get(), part.data(), part.size())) > 0;) text.append(part.data(), count);
  return text;
}

// It follows the thread's name, which may hold any character.
char state_in(const std::string& stat) {
  const size_t name_end = stat.rfind(") ");
  return name_end == std::string::npos ? 'X' : stat[name_end + 2];
}

class Survey {
 public:
  explicit Survey(std::vector<Member> members) : members_(std::move(members)) {}

  // Returns whether the process is alive.
  bool visit(pid_t process) {
    if (const auto known = alive_.find(process); known != alive_.end()) return known->second;
    const std::string tasks = "/proc/" + std::to_string(process) + "/task/";
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(tasks.c_str()), closedir);
    bool alive = false;
    bool has_loop = false;
    bool has_blocked_loop = false;
    bool has_children = false;
    while (const dirent* entry = listing && activity_ != Activity::kRunning ? readdir(listing.get()) : nullptr) {
      const auto thread = static_cast<pid_t>(std::strtol(entry->d_name, nullptr, 10));
      const std::string stat = thread == 0 ? "" : read_entry(tasks + entry->d_name + "/stat");
      const char state = state_in(stat);
      if (state == 'X' || state == 'Z') continue;
      alive = true;
      const auto member = std::ranges::find(members_, thread, &Member::thread);
      const bool is_member = member != members_.end();
      const bool polls = is_member && member->polling;
      if (is_member) seen_.insert(thread);
      has_loop |= is_member;
      // A worker that was given options of its own is no member, and keeps real time.
      const bool is_away = is_member ? !polls : stat.contains("(rondo-worker)");
      has_blocked_loop |= is_away;
      // V8 waits for a contended lock by napping.
      const bool naps =
          (is_away || stat.contains("(V8 ")) && read_entry(tasks + entry->d_name + "/wchan").contains("nanosleep");
      if (!polls && (state == 'R' || state == 'D' || naps)) activity_ = Activity::kRunning;
      // A thread of rondo's that is no loop starts no child.
      if (is_member || !is_rondo(process)) has_children |= visit_all(read_entry(tasks + entry->d_name + "/children"));
    }
    // A sleeper that has children is taken to be waiting for them.
    if (alive && (!has_loop || has_blocked_loop) && !has_children) activity_ = std::max(activity_, Activity::kSleeping);
    return alive_[process] = alive;
  }

  [[nodiscard]] Activity activity() const { return activity_; }
  [[nodiscard]] bool saw(pid_t thread) const { return seen_.contains(thread); }

 private:
  [[nodiscard]] bool is_rondo(pid_t process) const {
    return std::ranges::contains(members_, process, &Member::process);
  }

  bool visit_all(const std::string& processes) {
    bool any_alive = false;
    char* rest = nullptr;
    for (long next = std::strtol(processes.c_str(), &rest, 10); next > 0; next = std::strtol(rest, &rest, 10)) {
      any_alive |= visit(static_cast<pid_t>(next));
    }
    return any_alive;
  }

  std::vector<Member> members_;
  std::map<pid_t, bool> alive_;
  std::set<pid_t> seen_;
  Activity activity_ = Activity::kSettled;
};

}  // namespace

Activity survey(Family& family) {
  const std::vector<Member> members = family.members();
  Survey survey(members);
  for (const Member& member : members) survey.visit(member.process);
  if (survey.activity() == Activity::kRunning) return Activity::kRunning;
  for (const Member& member : members) {
    // Without /proc nobody is seen, and everybody is there.
    if (!survey.saw(member.thread) && survey.saw(gettid())) family.forget(member.thread);
  }
  return survey.activity();
}

size_t count_own_threads() {
  struct stat tasks{};
  return stat("/proc/self/task", &tasks) == 0 ? tasks.st_nlink - 2 : 0;
}

}  // namespace rondo::schedule
