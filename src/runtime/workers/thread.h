// A worker: another runtime, from the same snapshot, on a thread of its own.
#pragma once

#include <pthread.h>

#include <mutex>

#include "api/messaging/mailbox.h"
#include "api/process/environment.h"
#include "runtime/runtime.h"

namespace rondo::workers {

struct Ending {
  int exit_code = 0;
  bool ran_out_of_memory = false;
};

// The parent's thread makes, starts and destroys it. The other methods are safe on any thread.
class Thread {
 public:
  struct Plan {
    Launch launch;
    Limits limits;
    std::shared_ptr<Variables> variables;
    // What the worker's first call of takeParentLink() gets.
    std::unique_ptr<messaging::Mailbox> to_parent;
    // Called on the worker's thread, once everything there has been released.
    std::move_only_function<void(Ending)> on_end;
  };

  // Fails if the process is out of descriptors or threads.
  static Result<std::unique_ptr<Thread>> start(Realm& parent, Plan plan);
  // The thread that runs this realm; null on the main thread.
  static Thread* of(Realm& realm);

  Thread(Thread&&) = delete;
  // Stops the worker and waits for it.
  ~Thread();

  // Ends the worker wherever it is, with no further JavaScript. The first exit code given counts.
  void stop(int exit_code);
  // Runs `job` on the worker's thread, even in the middle of its JavaScript, which the job must not call.
  // False if the worker is not running. A job may also be dropped because the worker ends first.
  bool interrupt(std::move_only_function<void(Realm&)> job);
  // How long the loop has slept so far.
  uint64_t idle_ns();

  // From the worker's thread.
  std::unique_ptr<messaging::Mailbox> take_parent_link() { return std::move(plan_.to_parent); }

 private:
  Thread(Host host, Plan plan, std::unique_ptr<Loop> loop)
      : host_(host), plan_(std::move(plan)), loop_(std::move(loop)) {}

  void run();
  void run_program(Runtime& runtime);
  void run_interrupts(Realm& realm);
  static size_t on_heap_exhausted(void* self, size_t limit, size_t initial_limit);

  Host host_;
  Plan plan_;
  std::unique_ptr<Loop> loop_;
  std::optional<pthread_t> thread_;

  std::mutex mutex_;
  Runtime* runtime_ = nullptr;  // set while the program runs
  std::optional<Ending> ending_;
  std::vector<std::move_only_function<void(Realm&)>> interrupts_;
};

}  // namespace rondo::workers
