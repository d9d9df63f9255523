// V8's view of the host. Its background work runs on V8's own default threads, and the tasks that it
// posts for an isolate run from that isolate's loop: WebAssembly, Atomics.waitAsync and finalizers need them.
#pragma once

#include <v8-platform.h>

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/result.h"
#include "engine/heap_pages.h"
#include "loop/loop.h"

namespace rondo {

// One for the process: it starts and stops V8.
class Platform final : public v8::Platform {
 public:
  // Sets rondo's V8 flags and then these. Call it first. It returns the flags that V8 does not know.
  static std::vector<std::string> set_flags(const std::vector<std::string>& flags);

  // With no threads given, it takes all cores but one, up to four.
  explicit Platform(int threads = 0);
  ~Platform() override;

  // Between Isolate::Allocate and Isolate::Initialize.
  void attach(v8::Isolate* isolate, Loop& loop);
  void detach(v8::Isolate* isolate);

  std::shared_ptr<v8::TaskRunner> GetForegroundTaskRunner(v8::Isolate* isolate, v8::TaskPriority priority) override;
  v8::PageAllocator* GetPageAllocator() override { return &pages_; }
  int NumberOfWorkerThreads() override { return background_->NumberOfWorkerThreads(); }
  double MonotonicallyIncreasingTime() override { return background_->MonotonicallyIncreasingTime(); }
  double CurrentClockTimeMillis() override;
  v8::TracingController* GetTracingController() override { return background_->GetTracingController(); }

 private:
  std::unique_ptr<v8::JobHandle> CreateJobImpl(v8::TaskPriority priority, std::unique_ptr<v8::JobTask> job,
                                               const v8::SourceLocation& location) override;
  void PostTaskOnWorkerThreadImpl(v8::TaskPriority priority, std::unique_ptr<v8::Task> task,
                                  const v8::SourceLocation& location) override;
  void PostDelayedTaskOnWorkerThreadImpl(v8::TaskPriority priority, std::unique_ptr<v8::Task> task,
                                         double delay_in_seconds, const v8::SourceLocation& location) override;

  std::unique_ptr<v8::Platform> background_;
  HeapPages pages_;
  std::mutex mutex_;
  std::map<v8::Isolate*, std::shared_ptr<v8::TaskRunner>> runners_;
};

}  // namespace rondo
