// A worker as its parent holds it, and what a worker asks about itself.
#include "api/messaging/port.h"
#include "api/process/engine_flags.h"
#include "api/v8/heap_figures.h"
#include "engine/binding.h"
#include "runtime/options.h"
#include "runtime/workers/thread.h"

namespace rondo::workers {
namespace {

using Words = std::vector<std::string>;
using messaging::Port;

enum class Question : uint8_t { kCpuUsage, kHeapStatistics };

Figures figures_for(Question question, Realm& realm) {
  if (question == Question::kHeapStatistics) return heap_statistics(realm.isolate());
  uv_rusage_t use{};
  uv_getrusage_thread(&use);
  auto microseconds = [](uv_timeval_t time) { return static_cast<uint64_t>((time.tv_sec * 1'000'000) + time.tv_usec); };
  return {{"user", microseconds(use.ru_utime)}, {"system", microseconds(use.ru_stime)}};
}

Failure bad_options(std::string_view source, const std::string& problem) {
  return fail(ErrorClass::kError, "ERR_WORKER_INVALID_EXEC_ARGV",
              "Initiated Worker with invalid " + std::string(source) + ": " + problem);
}

// V8's flags and the title belong to the process. A worker's NODE_OPTIONS may hold the usual ones, to no effect.
Result<Launch> launch_for(const Launch& parent, const std::optional<Words>& exec_argv,
                          const std::optional<std::string>& node_options) {
  if (!exec_argv && !node_options) return parent;
  const std::string inherited = Variables::real()->get("NODE_OPTIONS").value_or("");
  const std::string from_env = node_options.value_or(inherited);
  const auto env_part = parse_command_line({}, from_env);
  constexpr std::string_view kEnvSource = "NODE_OPTIONS env variable";
  if (!env_part) return bad_options(kEnvSource, env_part.error()->message);
  for (const std::string& flag : env_part->engine_flags) {
    std::string name = flag.substr(0, flag.find('='));
    std::ranges::replace(name, '_', '-');
    if (from_env != inherited && !std::ranges::contains(kInheritableEngineFlags, name)) {
      return bad_options(kEnvSource, flag + " is not allowed in NODE_OPTIONS");
    }
  }

  Words words{parent.argv0};
  words.append_range(exec_argv.value_or(parent.exec_argv));
  auto command = parse_command_line(words, from_env);
  if (!command) return bad_options("execArgv flags", command.error()->message);
  std::string refused;
  for (const std::string& word : exec_argv.value_or(Words())) {
    if (!std::ranges::contains(command->engine_flags, word) && !word.starts_with("--title")) continue;
    refused.append(refused.empty() ? "" : ", ").append(word);
  }
  if (!refused.empty()) return bad_options("execArgv flags", refused);
  return std::move(command->launch);
}

class Worker final : public Native {
 public:
  Worker(Realm& realm, Thread::Plan plan) : board_(realm.state<messaging::Switchboard>()), plan_(std::move(plan)) {}
  ~Worker() override { board_.hold_loop(referenced_, false); }

  // Without `env`, the worker shares its parent's variables.
  static Result<std::unique_ptr<Worker>> plan(Realm& realm, const std::optional<Words>& exec_argv,
                                              const std::optional<std::string>& node_options, std::optional<Words> env,
                                              Limits limits) {
    Thread::Plan plan{.launch = TRY(launch_for(realm.launch(), exec_argv, node_options)), .limits = limits};
    plan.variables = env ? std::make_shared<Variables>(std::move(env)) : share_variables(realm);
    return std::make_unique<Worker>(realm, std::move(plan));
  }

  // The callbacks keep the handle, and so this object, alive until the worker has ended.
  Result<void> start(Realm& realm, Port& to_parent, Callback on_end, Callback on_answer) {
    inbox_ = realm.loop().inbox();
    plan_.to_parent = to_parent.take_mailbox();
    plan_.on_end = [this](Ending ending) { inbox_->post([this, ending] { finish(ending); }); };
    thread_ = TRY(Thread::start(realm, std::move(plan_)));
    on_end_ = std::move(on_end);
    on_answer_ = std::move(on_answer);
    set_referenced(true);
    return {};
  }

  void stop(int exit_code) {
    if (thread_) thread_->stop(exit_code);
  }

  void set_referenced(bool referenced) { board_.hold_loop(referenced_, referenced && thread_); }

  bool ask(Question question, uint32_t id) {
    return thread_ && thread_->interrupt([this, question, id](Realm& realm) {
      inbox_->post([this, id, figures = figures_for(question, realm)] { on_answer_(id, figures); });
    });
  }

  double idle_ms() { return thread_ ? static_cast<double>(thread_->idle_ns()) / kNanosecondsPerMs : 0; }

 private:
  void finish(Ending ending) {
    thread_.reset();
    set_referenced(false);
    on_answer_.reset();
    const Callback on_end = std::move(on_end_);
    on_end(ending.exit_code, ending.ran_out_of_memory);
  }

  messaging::Switchboard& board_;
  Thread::Plan plan_;
  std::shared_ptr<Inbox> inbox_;
  Callback on_end_;
  Callback on_answer_;
  bool referenced_ = false;
  std::unique_ptr<Thread> thread_;  // last, so that it is joined first
};

uint32_t next_thread_id() {
  static std::atomic<uint32_t> last = 0;
  return ++last;
}

Words variable_pairs(Environment& environment) { return environment.variables->pairs(); }

std::unique_ptr<Port> take_parent_link(Realm& realm) {
  return std::make_unique<Port>(realm, Thread::of(realm)->take_parent_link());
}

void stop_own_thread(Realm& realm, int exit_code) { Thread::of(realm)->stop(exit_code); }

Limits own_limits(Realm& realm) { return Runtime::of(realm).limits(); }

constexpr std::array kBindings{
    expose<&Worker::plan, "planWorker", "execArgv", "nodeOptions", "env", "limits">,
    expose<&Worker::start, "startWorker", "worker", "toParent", "onEnd", "onAnswer">,
    expose<&Worker::stop, "stopWorker", "worker", "exitCode">,
    expose<&Worker::set_referenced, "setWorkerReferenced", "worker", "referenced">,
    expose<&Worker::ask, "askWorker", "worker", "question", "id">,
    expose<&Worker::idle_ms, "workerIdleMs", "worker">,
    expose<next_thread_id, "nextThreadId">,
    expose<variable_pairs, "variablePairs">,
    expose<take_parent_link, "takeParentLink">,
    expose<stop_own_thread, "stopOwnThread", "exitCode">,
    expose<own_limits, "ownLimits">,
};

}  // namespace
}  // namespace rondo::workers

namespace rondo {
BindingTable worker_binding() { return workers::kBindings; }
}  // namespace rondo
