#include "engine/platform.h"

#include <libplatform/libplatform.h>
#include <v8-initialization.h>

#include <algorithm>
#include <cmath>

#include "base/cores.h"
#include "engine/door.h"

namespace rondo {
namespace {

constexpr const char* kDefaultFlags =
    "--js-source-phase-imports "
    // For v8.setFlagsFromString.
    "--no-freeze-flags-after-init "
    // A thread that frees buffers fights the loop for malloc's lock.
    "--no-concurrent-array-buffer-sweeping "
    // While V8 omits them, it never inlines a super() whose class has fields.
    "--no-omit-default-ctors";

class LoopTaskRunner final : public v8::TaskRunner {
 public:
  LoopTaskRunner(v8::Isolate* isolate, Loop& loop) : isolate_(isolate), loop_(loop), inbox_(loop.inbox()) {}

  bool IdleTasksEnabled() override { return false; }
  // A task from the loop is never nested in another.
  [[nodiscard]] bool NonNestableTasksEnabled() const override { return true; }
  [[nodiscard]] bool NonNestableDelayedTasksEnabled() const override { return true; }

 private:
  using V8Task = std::unique_ptr<v8::Task>;

  // The task may settle promises, so the queues are drained after it.
  Task from_loop(V8Task task) {
    return [isolate = isolate_, task = std::move(task)] {
      const v8::HandleScope scope(isolate);
      task->Run();
      Realm::of(isolate).state<Door>().run_export("engine/door", "drain");
    };
  }

  void PostTaskImpl(V8Task task, const v8::SourceLocation& /*location*/) override {
    inbox_->post_chore(from_loop(std::move(task)));
  }
  void PostDelayedTaskImpl(V8Task task, double delay_in_seconds, const v8::SourceLocation& /*location*/) override {
    // One more, because the loop's clock rounds down.
    const auto delay_ms = static_cast<int64_t>(std::min(std::ceil(delay_in_seconds * 1000), 1e15)) + 1;
    inbox_->post_chore([&loop = loop_, delay_ms, task = from_loop(std::move(task))]() mutable {
      loop.post_at(loop.clock().elapsed_ms() + delay_ms, std::move(task));
    });
  }
  void PostNonNestableTaskImpl(V8Task task, const v8::SourceLocation& location) override {
    PostTaskImpl(std::move(task), location);
  }
  void PostNonNestableDelayedTaskImpl(V8Task task, double delay_in_seconds,
                                      const v8::SourceLocation& location) override {
    PostDelayedTaskImpl(std::move(task), delay_in_seconds, location);
  }

  v8::Isolate* isolate_;
  Loop& loop_;
  std::shared_ptr<Inbox> inbox_;
};

}  // namespace

std::vector<std::string> Platform::set_flags(const std::vector<std::string>& flags) {
  v8::V8::SetFlagsFromString(kDefaultFlags);
  if (flags.empty()) return {};
  std::vector<std::string> words{"rondo"};
  words.append_range(flags);
  std::vector<char*> argv(words.size());
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  auto count = static_cast<int>(argv.size());
  v8::V8::SetFlagsFromCommandLine(&count, argv.data(), /*remove_flags=*/true);
  return {argv.begin() + 1, argv.begin() + count};
}

Platform::Platform(int threads)
    : background_(v8::platform::NewDefaultPlatform(threads > 0 ? threads
                                                               : std::clamp(static_cast<int>(core_count()) - 1, 1, 4))),
      pages_(*background_) {
  v8::V8::InitializePlatform(this);
  v8::V8::Initialize();
}

Platform::~Platform() {
  v8::V8::Dispose();
  v8::V8::DisposePlatform();
}

void Platform::attach(v8::Isolate* isolate, Loop& loop) {
  const std::scoped_lock lock(mutex_);
  runners_[isolate] = std::make_shared<LoopTaskRunner>(isolate, loop);
}

void Platform::detach(v8::Isolate* isolate) {
  const std::scoped_lock lock(mutex_);
  runners_.erase(isolate);
}

std::shared_ptr<v8::TaskRunner> Platform::GetForegroundTaskRunner(v8::Isolate* isolate, v8::TaskPriority /*priority*/) {
  const std::scoped_lock lock(mutex_);
  return runners_.at(isolate);
}

// This is Date.now(). V8 also asks from threads and at times that have no runtime.
double Platform::CurrentClockTimeMillis() {
  v8::Isolate* isolate = v8::Isolate::TryGetCurrent();
  Realm* realm = isolate != nullptr ? Realm::find(isolate) : nullptr;
  if (realm == nullptr) return SystemClockTimeMillis();
  const int64_t whole_ms = realm->loop().clock().wall_ns() / kNanosecondsPerMs;
  return static_cast<double>(whole_ms);
}

std::unique_ptr<v8::JobHandle> Platform::CreateJobImpl(v8::TaskPriority priority, std::unique_ptr<v8::JobTask> job,
                                                       const v8::SourceLocation& location) {
  return background_->CreateJob(priority, std::move(job), location);
}

void Platform::PostTaskOnWorkerThreadImpl(v8::TaskPriority priority, std::unique_ptr<v8::Task> task,
                                          const v8::SourceLocation& location) {
  background_->PostTaskOnWorkerThread(priority, std::move(task), location);
}

void Platform::PostDelayedTaskOnWorkerThreadImpl(v8::TaskPriority priority, std::unique_ptr<v8::Task> task,
                                                 double delay_in_seconds, const v8::SourceLocation& location) {
  background_->PostDelayedTaskOnWorkerThread(priority, std::move(task), delay_in_seconds, location);
}

}  // namespace rondo
