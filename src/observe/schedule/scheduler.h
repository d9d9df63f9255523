// Gives every pool job and descriptor event a time on the logical clock, and releases them in that order.
//
// An event's name is a hash of its cause's name and of its place among that cause's events of the same kind.
// It stays the same when other events move, and when the source gains a line.
#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <variant>

#include "loop/loop.h"
#include "loop/pool.h"
#include "observe/schedule/descriptors.h"
#include "observe/schedule/journal.h"
#include "observe/schedule/strategy.h"

namespace rondo::schedule {

class Scheduler {
 public:
  enum class Kind : uint8_t { kJob, kDescriptor, kTimer, kImmediate, kChild };

  // What release() gives the loop: an answer, a task, or nothing if it only moved an event along.
  using Released = std::variant<std::monostate, Answer, Task>;

  Scheduler(Family& family, const Journal& journal, Strategy strategy, uint64_t name)
      : family_(family), journal_(journal), strategy_(std::move(strategy)), own_name_(name), cause_(name) {}

  uint64_t next_name(Kind kind) {
    return mix(mix(cause_, static_cast<uint64_t>(kind)), begun_[static_cast<size_t>(kind)]++);
  }
  // What begins from now on is an effect of this.
  void enter(uint64_t cause, std::string_view what, std::string_view site);
  // The line of the program on whose behalf the library is working.
  void set_site(std::string site) { site_ = std::move(site); }

  // A pool job. The number is its answer's name.
  uint64_t add_job();
  // Of the newest job. If `keeps_order`, it must not overtake an earlier one.
  void hold_start(std::string_view operation, Lane lane, Task start, bool keeps_order);
  void accept(Answer answer);
  void add_descriptor(int fd);
  void remove_descriptor(int fd);
  void add_readiness(int fd, Descriptors::Kind kind, Task resume);
  // The start of this process, if it is a child.
  void add_start(int64_t after_us, Task start);

  // Delays may use up half of such a timeout. It is known by the time that this returns.
  int64_t protect(int64_t duration_us);
  void unprotect(int64_t since_us, int64_t duration_us);

  // Gives a time to the events that have come in since the last call.
  void admit();
  [[nodiscard]] int64_t next_due_us() const { return first_due_us(queue_); }
  // Deals with the event that is due. `next_timer_us` is when the loop would next run without it.
  // `in_real_time` says that something outside is being waited for.
  Released release(int64_t next_timer_us, bool in_real_time);
  void let_go(std::vector<Answer>& answers);
  // Those that have not been given to the pool, or have answered, are not counted.
  [[nodiscard]] size_t running_jobs() const { return running_jobs_; }

 private:
  enum class Stage : uint8_t { kUndecided, kStart, kFinish, kAwaitsAnswer };

  struct Event {
    uint64_t name;
    Subject subject = Subject::kOther;
    Stage stage = Stage::kUndecided;
    // How long it takes when it is not delayed.
    int64_t usual_us;
    bool keeps_order = false;
    std::string what;
    std::string site;
    Task start;
    std::optional<Answer> answer;
    Task resume;
  };

  struct Source {
    uint64_t name;
    uint64_t serial;
    std::string site;
    uint64_t events = 0;
    uint64_t held = 0;
  };

  struct Slot {
    int64_t due_us;
    // Breaks ties: first queued, first due.
    uint64_t place;
    uint64_t number;

    auto operator<=>(const Slot&) const = default;
  };

  uint64_t add(Event event);
  Slot enqueue(int64_t due_us, uint64_t number);
  void decide(uint64_t number, Event& event, int64_t next_timer_us, bool in_real_time);
  Delay choose(const Event& event, int64_t next_timer_us, bool in_real_time);
  void start(Event& event);
  Released finish(uint64_t number, Event& event);
  std::set<Slot>& delayed_like(const Event& event);
  static int64_t first_due_us(const std::set<Slot>& slots) { return slots.empty() ? kNever : slots.begin()->due_us; }
  void publish_bounds();

  Family& family_;
  const Journal& journal_;
  Strategy strategy_;
  uint64_t own_name_;
  uint64_t cause_;
  std::array<uint64_t, static_cast<size_t>(Kind::kChild) + 1> begun_{};
  std::string site_;

  uint64_t last_place_ = 0;
  uint64_t last_number_ = 0;
  std::map<uint64_t, Event> events_;
  std::set<Slot> queue_;
  std::set<Slot> delayed_jobs_;
  std::set<Slot> delayed_connects_;
  std::set<Slot> delayed_others_;
  // A rank and a number. The rank gives the order in which to queue them, which must not be the kernel's.
  std::set<std::pair<uint64_t, uint64_t>> arrivals_;
  std::map<int, Source> sources_;
  // When delays must end, and when the timeout does.
  std::multiset<std::pair<int64_t, int64_t>> protected_;
  size_t running_jobs_ = 0;
  int64_t ordered_jobs_end_us_ = 0;
  // How much real time the delays have been given, and when the last of those ends.
  int64_t real_delay_us_ = 0;
  int64_t real_delay_end_us_ = 0;
};

}  // namespace rondo::schedule
