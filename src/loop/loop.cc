#include "loop/loop.h"

#include <sys/eventfd.h>

#include <algorithm>
#include <climits>

#include "base/check.h"
#include "loop/handle.h"
#include "loop/steering.h"

namespace rondo {

Result<std::unique_ptr<Loop>> Loop::create() {
  std::unique_ptr<Loop> loop(new Loop());
  TRY(loop->open());
  return loop;
}

Result<void> Loop::open() {
  if (int status = uv_loop_init(&uv_); status < 0) return fail_system(status, {.syscall = "uv_loop_init"});
  uv_.data = this;
  // It cannot fail: libuv has opened its wake-up descriptor already.
  uv_async_init(&uv_, &anchor_, nullptr);
  uv_unref(as_handle(&anchor_));
  opened_ = true;
  Fd bell(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
  if (!bell) return fail_system(-errno, {.syscall = "eventfd"});
  TRY(ready_set_.open(uv_backend_fd(&uv_), bell.get()));
  inbox_ = std::make_shared<Inbox>(std::move(bell));
  return {};
}

Loop::~Loop() {
  if (!opened_) return;
  if (inbox_) {
    discard_tasks();
    inbox_->close();
  }
  uv_close(as_handle(&anchor_), nullptr);
  uv_run(&uv_, UV_RUN_NOWAIT);
  check(uv_loop_close(&uv_) == 0, "every handle is closed before its loop");
}

void Loop::discard_tasks() {
  if (steering_ != nullptr) steering_->let_go();
  do {
    wait_for_events(requests_in_flight_ > answers_.size() ? std::nullopt : std::optional<int64_t>(0));
    take_mail();
    requests_in_flight_ -= answers_.size();
    // Moved out first, because a task's destructor may queue another.
    auto discarded = std::tuple(std::exchange(answers_, {}), std::exchange(queues_, {}), std::exchange(corked_, {}),
                                std::exchange(chores_, {}));
  } while (requests_in_flight_ > 0 || has_queued_tasks());
}

// Like Node, this looks at what is left after the timers, so a last due timer runs even if unreferenced.
void Loop::run() {
  if (stopping_ || !alive()) return;
  begin_turn();
  do {
    finish_turn();
    begin_turn();
  } while (!stopping_ && alive());
}

void Loop::await_event() {
  awaiting_event_ = true;
  finish_turn();
  awaiting_event_ = false;
  begin_turn();
}

void Loop::begin_turn() {
  if (turn_++ == 0) first_turn_ns_ = clock_.elapsed_ns();
  if (observer_ != nullptr) observer_->turn_began(turn_);
  const auto deadline = agenda_ != nullptr ? agenda_->next_deadline_ms() : std::nullopt;
  if (deadline && *deadline <= clock_.elapsed_ms()) {
    report(Phase::kTimers);
    agenda_->run_timers();
    flush_corked();
  }
}

void Loop::finish_turn() {
  run_phase(Phase::kPending);
  poll();
  run_phase(Phase::kPoll);
  run_phase(Phase::kPending);  // as in Node, a write made by an I/O callback completes before the immediates
  if (agenda_ != nullptr && agenda_->has_immediates()) {
    report(Phase::kCheck);
    agenda_->run_immediates();
    flush_corked();
  }
  run_phase(Phase::kClose);
}

bool Loop::alive() const {
  if (agenda_ != nullptr && (agenda_->has_referenced_immediates() || agenda_->has_referenced_timers())) return true;
  return keepers_ > 0 || requests_in_flight_ > 0 || has_queued_tasks() || uv_loop_alive(&uv_) != 0;
}

bool Loop::has_queued_tasks() const {
  return std::ranges::any_of(queues_, [](const std::vector<Task>& tasks) { return !tasks.empty(); });
}

void Loop::post(Task task, Phase phase) { queue(phase).push_back(std::move(task)); }

void Loop::post_at(int64_t elapsed_ms, Task chore) { chores_.emplace(elapsed_ms, std::move(chore)); }

void Loop::poll() {
  flush_corked();
  if (steering_ != nullptr) [[unlikely]] {
    steering_->poll();
  } else {
    std::optional<int64_t> timeout_ms = poll_timeout_ms();
    if (!std::exchange(expects_answer_, false) || timeout_ms == 0 || !answer_comes_soon()) {
      if (timeout_ms != 0 && mail_comes_soon()) timeout_ms = 0;
      if (timeout_ms != 0 || ready_set_.has_descriptors() || uses_uv()) wait_for_events(timeout_ms);
    }
    take_mail();
  }
  collect_chores();
  collect_answers();
}

int64_t Loop::program_deadline_ms() const {
  const bool has_immediates = agenda_ != nullptr && agenda_->has_referenced_immediates();
  if (has_immediates || stopping_ || !answers_.empty() || has_queued_tasks()) return kAtOnce;
  if (!awaiting_event_ && !alive()) return kAtOnce;
  return agenda_ != nullptr ? agenda_->next_deadline_ms().value_or(kNoDeadline) : kNoDeadline;
}

// Empty means no limit.
std::optional<int64_t> Loop::poll_timeout_ms() const {
  const int64_t deadline_ms = std::min(program_deadline_ms(), chore_deadline_ms());
  if (deadline_ms == kAtOnce || inbox_->has_mail()) return 0;
  if (deadline_ms == kNoDeadline) return std::nullopt;
  return std::max<int64_t>(deadline_ms - clock_.elapsed_ms(), 0);
}

void Loop::wait_for_events(std::optional<int64_t> timeout_ms) {
  uv_ref(as_handle(&anchor_));
  int uv_timeout_ms = -1;
  if (uses_uv()) {
    uv_update_time(&uv_);
    // Zero too while libuv has descriptors that it has yet to put in its set.
    uv_timeout_ms = uv_backend_timeout(&uv_);
    if (uv_timeout_ms >= 0) timeout_ms = std::min<int64_t>(timeout_ms.value_or(INT_MAX), uv_timeout_ms);
  }
  bool uv_is_ready = false;
  if (timeout_ms == 0 || !inbox_->begin_sleep()) {
    uv_is_ready = ready_set_.wait(0);
  } else {
    const int64_t from_ns = clock_.stopwatch_ns();
    shown_sleep_ns_.store(total_sleep_ns_ - from_ns - 1, std::memory_order_relaxed);
    uv_is_ready = ready_set_.wait(static_cast<int>(std::min<int64_t>(timeout_ms.value_or(-1), INT_MAX)));
    inbox_->end_sleep();
    note_sleep(from_ns, clock_.stopwatch_ns());
  }
  if (uv_is_ready || uv_timeout_ms >= 0 || uv_is_lent_) uv_run(&uv_, UV_RUN_NOWAIT);
  uv_unref(as_handle(&anchor_));
}

void Loop::note_sleep(int64_t from_ns, int64_t to_ns) {
  total_sleep_ns_ += to_ns - from_ns;
  shown_sleep_ns_.store(total_sleep_ns_, std::memory_order_relaxed);
  if (observer_ != nullptr) observer_->slept(from_ns, to_ns);
}

int64_t Loop::total_sleep_ns() const {
  const int64_t shown = shown_sleep_ns_.load(std::memory_order_relaxed);
  return shown >= 0 ? shown : shown + clock_.stopwatch_ns() + 1;
}

// A job in flight may be nearly done, and a thread that has just sent a message often sends another.
bool Loop::mail_comes_soon() {
  if (requests_in_flight_ == 0 && !had_mail_) return false;
  const int64_t from_ns = clock_.stopwatch_ns();
  if (!inbox_->linger()) return false;
  note_sleep(from_ns, clock_.stopwatch_ns());
  return true;
}

bool Loop::answer_comes_soon() {
  if (!answer_spinner_.is_due()) return false;
  const int64_t from_ns = clock_.stopwatch_ns();
  const bool has_come = answer_spinner_.wait_until([this] {
    wait_for_events(0);
    return poll_timeout_ms() == 0;
  });
  if (has_come) note_sleep(from_ns, clock_.stopwatch_ns());
  return has_come;
}

void Loop::take_mail() {
  had_mail_ = inbox_->has_mail();
  if (!had_mail_) return;
  std::vector<Task> chores;
  inbox_->take_into(queue(Phase::kPoll), answers_, chores);
  for (Task& chore : chores) post_at(kAtOnce, std::move(chore));
}

void Loop::collect_chores() {
  while (!chores_.empty() && chore_deadline_ms() <= clock_.elapsed_ms()) {
    post(std::move(chores_.extract(chores_.begin()).mapped()));
  }
}

void Loop::collect_answers() {
  if (answers_.empty()) return;
  // An immediate queued in turn N runs in the check phase of N or, if it was queued there or later, of N + 1.
  const uint64_t turns_to_wait = agenda_ != nullptr && agenda_->has_immediates() ? 2 : 1;
  std::erase_if(answers_, [&](Answer& answer) {
    if (answer.asked_in_turn + turns_to_wait > turn_) return false;
    post(std::move(answer.task));
    --requests_in_flight_;
    return true;
  });
}

// What these tasks post waits for the next turn, so that no phase can starve the others.
void Loop::run_phase(Phase phase) {
  if (queue(phase).empty()) return;
  report(phase);
  running_.swap(queue(phase));
  for (Task& task : running_) std::exchange(task, nullptr)();
  running_.clear();
  flush_corked();
}

void Loop::report(Phase phase) {
  if (observer_ != nullptr) observer_->phase_began(phase);
}

void Loop::run_all(std::vector<Task>& tasks) {
  // By index: a flush may cork more.
  for (size_t i = 0; i < tasks.size(); ++i) std::exchange(tasks[i], nullptr)();  // NOLINT(modernize-loop-convert)
  tasks.clear();
}

}  // namespace rondo
