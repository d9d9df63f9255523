#include "runtime/workers/thread.h"

#include <algorithm>

#include "loop/steering.h"

namespace rondo::workers {
namespace {

constexpr std::string_view kEntry = "runtime/workers/start";
constexpr int kTerminated = 1;
// Below V8's limit, for the C++ that runs when JavaScript has used up its stack.
constexpr size_t kStackReserve = size_t{1} << 20;
// Enough to load the library and report an error.
constexpr size_t kSmallestStack = size_t{192} << 10;

struct OwnThread final : ModuleState {
  Thread* thread = nullptr;
};

size_t script_stack_bytes(const Limits& limits) { return std::max(to_bytes(limits.stack_mb), kSmallestStack); }

}  // namespace

Result<std::unique_ptr<Thread>> Thread::start(Realm& parent, Plan plan) {
  std::unique_ptr<Loop> loop = TRY(Loop::create());
  std::unique_ptr<Thread> thread(new Thread(Runtime::of(parent).host(), std::move(plan), std::move(loop)));

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, script_stack_bytes(thread->plan_.limits) + kStackReserve);
  auto run = [](void* self) -> void* {
    pthread_setname_np(pthread_self(), "rondo-worker");
    static_cast<Thread*>(self)->run();
    return nullptr;
  };
  pthread_t id{};
  const int error = pthread_create(&id, &attributes, run, thread.get());
  pthread_attr_destroy(&attributes);
  if (error != 0) return fail_system(-error, {.syscall = "pthread_create"});
  thread->thread_ = id;
  if (Steering* steering = parent.loop().steering()) steering->worker_began();
  return thread;
}

Thread* Thread::of(Realm& realm) { return realm.state<OwnThread>().thread; }

Thread::~Thread() {
  if (!thread_) return;
  stop(kTerminated);
  pthread_join(*thread_, nullptr);
}

void Thread::run() {
  {
    Runtime runtime(host_, *loop_, plan_.launch, plan_.limits);
    v8::Isolate* isolate = runtime.realm().isolate();
    isolate->SetStackLimit(reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - script_stack_bytes(plan_.limits));
    isolate->AddNearHeapLimitCallback(on_heap_exhausted, this);
    runtime.realm().state<OwnThread>().thread = this;
    runtime.realm().state<Environment>().variables = plan_.variables;
    run_program(runtime);
  }
  loop_.reset();
  plan_.to_parent.reset();
  plan_.on_end(*ending_);  // NOLINT(bugprone-unchecked-optional-access): run_program has set it
}

void Thread::run_program(Runtime& runtime) {
  runtime.allow_stopping(kEntry);
  std::unique_lock lock(mutex_);
  if (ending_) return;
  runtime_ = &runtime;
  lock.unlock();
  const int exit_code = runtime.run(kEntry);
  lock.lock();
  runtime_ = nullptr;
  if (!ending_) ending_ = {.exit_code = exit_code};
}

void Thread::stop(int exit_code) {
  const std::scoped_lock lock(mutex_);
  if (!ending_) ending_ = {.exit_code = exit_code};
  if (runtime_ != nullptr) runtime_->stop();
}

// V8 aborts the process unless it gets room, and the allocation in progress may be of any size.
size_t Thread::on_heap_exhausted(void* self, size_t limit, size_t /*initial_limit*/) {
  auto& thread = *static_cast<Thread*>(self);
  if (const std::scoped_lock lock(thread.mutex_); !thread.ending_) {
    thread.ending_ = {.exit_code = kTerminated, .ran_out_of_memory = true};
  }
  thread.stop(kTerminated);
  constexpr size_t kLargestAllocation = size_t{1} << 30;
  return limit + kLargestAllocation;
}

// V8 serves an interrupt only while JavaScript runs, and the loop a task only while none does.
bool Thread::interrupt(std::move_only_function<void(Realm&)> job) {
  const std::scoped_lock lock(mutex_);
  if (ending_) return false;
  interrupts_.push_back(std::move(job));
  loop_->inbox()->post([this] { run_interrupts(Realm::of(v8::Isolate::GetCurrent())); });
  if (runtime_ != nullptr) {
    runtime_->realm().isolate()->RequestInterrupt(
        [](v8::Isolate* isolate, void* self) { static_cast<Thread*>(self)->run_interrupts(Realm::of(isolate)); }, this);
  }
  return true;
}

void Thread::run_interrupts(Realm& realm) {
  std::unique_lock lock(mutex_);
  auto jobs = std::exchange(interrupts_, {});
  lock.unlock();
  for (auto& job : jobs) job(realm);
}

uint64_t Thread::idle_ns() {
  const std::scoped_lock lock(mutex_);
  return runtime_ != nullptr ? loop_->total_sleep_ns() : 0;
}

}  // namespace rondo::workers
