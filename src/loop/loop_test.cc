#include "loop/loop.h"

#include <gtest/gtest.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>

#include <thread>

#include "loop/handle.h"
#include "loop/request.h"

namespace rondo {
namespace {

class LoopTest : public testing::Test, public Agenda {
 protected:
  LoopTest() { loop_->set_agenda(this); }

  Task note(std::string word) {
    return [this, word = std::move(word)] { log_ += word + " "; };
  }

  [[nodiscard]] std::optional<int64_t> next_deadline_ms() const override { return deadline_ms_; }
  [[nodiscard]] bool has_referenced_timers() const override { return deadline_ms_.has_value(); }
  [[nodiscard]] bool has_immediates() const override { return !immediates_.empty(); }
  [[nodiscard]] bool has_referenced_immediates() const override { return has_immediates(); }
  void run_timers() override {
    deadline_ms_.reset();
    note("timer")();
  }
  void run_immediates() override {
    for (Task& task : std::exchange(immediates_, {})) task();
  }

  std::unique_ptr<Loop> loop_ = Loop::create().value();
  std::optional<int64_t> deadline_ms_;
  std::vector<Task> immediates_;
  std::string log_;
};

TEST_F(LoopTest, phases_run_in_order) {
  loop_->post(note("close"), Phase::kClose);
  immediates_.push_back(note("check"));
  loop_->post(note("poll"));
  loop_->post(note("pending"), Phase::kPending);
  deadline_ms_ = 0;
  loop_->run();
  EXPECT_EQ(log_, "timer pending poll check close ");
}

TEST_F(LoopTest, a_task_posted_in_its_own_phase_waits_a_turn) {
  loop_->post([&] {
    loop_->post(note("second"));
    immediates_.push_back(note("check"));
  });
  loop_->run();
  EXPECT_EQ(log_, "check second ");
}

TEST_F(LoopTest, an_answer_never_overtakes_an_immediate_of_the_asking_turn) {
  immediates_.emplace_back([&] {
    Request::answer_at_once(*loop_, note("answer"));
    immediates_.push_back(note("immediate"));
  });
  loop_->run();
  EXPECT_EQ(log_, "immediate answer ");
}

TEST_F(LoopTest, endless_immediates_do_not_starve_an_answer) {
  std::function<void()> again = [&] {
    if (log_.empty()) immediates_.emplace_back(again);
  };
  again();
  Request::answer_at_once(*loop_, note("answer"));
  loop_->run();
  EXPECT_LE(loop_->turn(), 3);
}

TEST_F(LoopTest, it_sleeps_until_the_deadline_instead_of_turning) {
  const int64_t deadline_ms = loop_->clock().elapsed_ms() + 30;
  deadline_ms_ = deadline_ms;
  // The kernel interrupts this thread's sleeps as it closes the io_uring rings of earlier tests' loops.
  std::jthread([this] { loop_->run(); }).join();
  EXPECT_EQ(log_, "timer ");
  EXPECT_GE(loop_->clock().elapsed_ms(), deadline_ms);
  EXPECT_LE(loop_->turn(), 4);
}

TEST_F(LoopTest, answers_from_many_threads_all_arrive_in_each_threads_order) {
  constexpr int kEach = 2000;
  std::array<int, 4> seen{};
  std::vector<std::jthread> threads;
  for (int& count : seen) {
    std::vector<Request> requests;
    requests.reserve(kEach);
    for (int i = 0; i < kEach; ++i) requests.emplace_back(*loop_);
    threads.emplace_back([&count, requests = std::move(requests)]() mutable {
      for (int i = 0; i < kEach; ++i) std::move(requests[i]).answer([&count, i] { EXPECT_EQ(count++, i); });
    });
  }
  loop_->run();
  EXPECT_EQ(seen, (std::array{kEach, kEach, kEach, kEach}));
}

TEST_F(LoopTest, mail_and_delayed_tasks_do_not_keep_it_alive) {
  loop_->inbox()->post(note("mail"));
  loop_->post_at(0, note("delayed"));
  loop_->run();
  EXPECT_EQ(log_, "");
}

TEST_F(LoopTest, a_handle_keeps_it_alive_until_closed) {
  Handle<uv_idle_t> idle = open_handle<uv_idle_t>(*loop_, &idle, "uv_idle_init", uv_idle_init).value();
  uv_idle_start(idle.get(), [](uv_idle_t* raw) { static_cast<Handle<uv_idle_t>*>(raw->data)->reset(); });
  EXPECT_TRUE(loop_->alive());
  loop_->run();
  EXPECT_EQ(HandleCount::of(loop_->uv()), 0);
}

TEST_F(LoopTest, a_descriptor_and_a_libuv_timer_both_end_a_sleep) {
  struct Listener final : ReadySet::Listener {
    explicit Listener(Loop& owner) : loop(owner) {}
    void descriptor_is_ready(uint64_t token, uint32_t /*events*/) override {
      heard = token;
      loop.ready_set().change(bell.get(), token, EPOLLIN, 0);
      loop.count_keeper(false);
    }
    Loop& loop;
    Fd bell{eventfd(0, EFD_CLOEXEC)};
    uint64_t heard = 0;
  } listener(*loop_);
  constexpr uint64_t kToken = 7;
  loop_->ready_set().set_listener(&listener);
  ASSERT_EQ(loop_->ready_set().change(listener.bell.get(), kToken, 0, EPOLLIN), 0);
  loop_->count_keeper(true);
  const auto timer = open_handle<uv_timer_t>(*loop_, &listener, "uv_timer_init", uv_timer_init).value();
  uv_timer_start(
      timer.get(), [](uv_timer_t* raw) { eventfd_write(static_cast<Listener*>(raw->data)->bell.get(), 1); }, 5, 0);
  loop_->run();
  EXPECT_EQ(listener.heard, kToken);
  EXPECT_FALSE(loop_->ready_set().has_descriptors());
  EXPECT_LT(loop_->turn(), 10);
  loop_->ready_set().set_listener(nullptr);
}

TEST(Clock, whole_milliseconds_are_never_stale) {
  const Clock clock;
  while (clock.elapsed_ns() < 20 * kNanosecondsPerMs) {
    const int64_t before_ms = clock.elapsed_ns() / kNanosecondsPerMs;
    const int64_t reading_ms = clock.elapsed_ms();
    ASSERT_GE(reading_ms, before_ms);
    ASSERT_LE(reading_ms, clock.elapsed_ns() / kNanosecondsPerMs);
  }
}

}  // namespace
}  // namespace rondo
