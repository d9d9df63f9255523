// Turns what the loop, the pool and origins.ts report into events.
#include "engine/binding.h"
#include "observe/ending.h"
#include "observe/trace/account.h"
#include "observe/trace/recording.h"

namespace rondo {
namespace observe {
namespace {

using Type = Event::Type;

class Tracer final : public ModuleState, public Tool {
 public:
  explicit Tracer(Realm& realm) : lookout_(realm.state<Lookout>()) {}
  ~Tracer() override { lookout_.remove(this); }

  Result<void> start(std::string path, std::string title) {
    sink_ = path.empty() ? std::make_unique<Account>(lookout_.sites())
                         : TRY(Recording::open(std::move(path), lookout_.sites(), std::move(title)));
    lookout_.add(this);
    last_words_.emplace(LastWords::Needs::kNothing, [this] { finish(); });
    return {};
  }

  // The callback's kind, site and run are in Lookout::Running.
  void enter(int32_t cause, int32_t ticket, int32_t delay_ms, double queued_ms) {
    if (ticket != 0) lookout_.collect_jobs(ticket);
    const Lock lock(mutex_);
    if (!callbacks_.empty()) sink_->announce(callbacks_.back());
    Event callback =
        queued(Type::kCallback, lookout_.running_kind(), lookout_.running().site, cause, delay_ms, queued_ms);
    callback.row = callbacks_.size();
    callback.run = lookout_.running().run;
    callback.ticket = ticket;
    callbacks_.push_back(std::move(callback));
  }

  void leave() {
    const Lock lock(mutex_);
    if (!callbacks_.empty()) end_callback();
  }

  void leave_all() {
    const Lock lock(mutex_);
    while (!callbacks_.empty()) end_callback();
  }

  void cancel(Kind kind, SiteId site, int32_t cause, int32_t delay_ms, double queued_ms) {
    const Lock lock(mutex_);
    sink_->add(queued(Type::kCancelled, kind, site, cause, delay_ms, queued_ms));
  }

  void output(uint8_t fd, std::string text) {
    const Lock lock(mutex_);
    if (!callbacks_.empty()) sink_->announce(callbacks_.back());
    Event event = beginning(Type::kOutput);
    event.variety = fd;
    event.cause = lookout_.running().run;
    event.text = std::move(text);
    sink_->add(std::move(event));
  }

 private:
  // Another thread may have to finish the trace.
  using Lock = std::scoped_lock<std::mutex>;

  class Discard final : public Sink {
    void add(Event /*event*/) override {}
    void finish() override {}
  };

  void turn_began(uint64_t turn) override {
    const Lock lock(mutex_);
    end_turn();
    turn_number_ = turn;
    turn_ = beginning(Type::kTurn);
  }

  void phase_began(Phase phase) override {
    const Lock lock(mutex_);
    end_phase();
    phase_ = beginning(Type::kPhase);
    phase_->phase = static_cast<int8_t>(phase);
  }

  void slept(int64_t from_ns, int64_t to_ns) override {
    const Lock lock(mutex_);
    end_phase();
    Event sleep = beginning(Type::kSleep);
    sleep.phase = static_cast<int8_t>(Phase::kPoll);
    sleep.start_ns = from_ns;
    sleep.end_ns = to_ns;
    if (turn_) turn_->end_ns = to_ns;
    sink_->add(std::move(sleep));
    sink_->flush();
  }

  void callback_ended() override {
    leave_all();
    const Lock lock(mutex_);
    if (phase_) phase_->end_ns = lookout_.now_ns();
    sink_->flush();
  }

  void job_ended(const Job& job) override {
    const Lock lock(mutex_);
    add_job(job);
    sink_->flush();
  }

  void add_job(const Job& job) {
    Event event = beginning(job.borrowed ? Type::kHelper : Type::kJob);
    event.variety = static_cast<uint8_t>(job.lane);
    event.row = job.thread;
    event.site = job.origin.site;
    event.cause = job.origin.cause;
    event.ticket = job.origin.ticket;
    event.queued_ns = job.queued_ns;
    event.start_ns = job.started_ns;
    if (job.ended_ns != 0) event.end_ns = job.ended_ns;
    sink_->add(std::move(event));
  }

  [[nodiscard]] Event beginning(Type type) const {
    const int64_t now_ns = lookout_.now_ns();
    return {.type = type,
            .phase = phase_ ? phase_->phase : Event::kNoPhase,
            .turn = turn_number_,
            .start_ns = now_ns,
            .end_ns = now_ns};
  }

  [[nodiscard]] Event queued(Type type, Kind kind, SiteId site, int32_t cause, int32_t delay_ms,
                             double queued_ms) const {
    Event event = beginning(type);
    event.variety = static_cast<uint8_t>(kind);
    event.site = site;
    event.cause = cause;
    event.delay_ms = delay_ms;
    event.queued_ns = static_cast<int64_t>(queued_ms * kNanosecondsPerMs);
    return event;
  }

  void end_callback() {
    callbacks_.back().end_ns = lookout_.now_ns();
    if (phase_) phase_->end_ns = callbacks_.back().end_ns;
    sink_->add(std::move(callbacks_.back()));
    callbacks_.pop_back();
  }

  // The loop does not say when a phase or a turn ends: that is when the last thing in it did.
  void end_phase() {
    if (!phase_) return;
    if (turn_) turn_->end_ns = phase_->end_ns;
    if (phase_->duration_ns() > 0) sink_->add(*phase_);
    phase_.reset();
  }

  void end_turn() {
    end_phase();
    if (turn_ && turn_->duration_ns() > 0) sink_->add(*turn_);
    turn_.reset();
  }

  void finish() {
    const Lock lock(mutex_);
    while (!callbacks_.empty()) end_callback();
    for (const Job& job : lookout_.jobs().uncollected()) {
      if (job.thread != 0) add_job(job);
    }
    end_turn();
    std::exchange(sink_, std::make_unique<Discard>())->finish();
  }

  Lookout& lookout_;
  std::mutex mutex_;
  std::unique_ptr<Sink> sink_;
  uint64_t turn_number_ = 0;
  std::optional<Event> turn_;
  std::optional<Event> phase_;
  std::vector<Event> callbacks_;  // outermost first
  std::optional<LastWords> last_words_;
};

constexpr std::array kBindings{
    expose<&Tracer::start, "startTrace", "path", "title">,
    expose<&Tracer::enter, "enter", "cause", "ticket", "delay", "queued">,
    expose<&Tracer::leave, "leave">,
    expose<&Tracer::leave_all, "leaveAll">,
    expose<&Tracer::cancel, "cancel", "kind", "site", "cause", "delay", "queued">,
    expose<&Tracer::output, "output", "fd", "text">,
};

}  // namespace
}  // namespace observe

BindingTable trace_binding() { return observe::kBindings; }

}  // namespace rondo
