#include "runtime/runtime.h"

#include <v8-exception.h>
#include <v8-snapshot.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "api/fetch/wasm_streaming.h"
#include "api/process/out_of_memory.h"
#include "base/check.h"
#include "engine/buffer_allocator.h"
#include "engine/door.h"

namespace rondo {
namespace {

// V8 aborts the process if the snapshot does not fit, or if a jump cannot cross the code range.
constexpr double kSmallestHeapMb = 4;
constexpr double kLargestCodeRangeMb = 128;
// A third of this is the nursery. V8 starts with 1 MB, and the fixed cost of collecting it then takes up to a tenth of
// the time of code that makes only short-lived objects.
constexpr double kFirstYoungMb = 12;

struct Owner final : ModuleState {
  Runtime* runtime = nullptr;
};

// Also fills in the defaults.
v8::ResourceConstraints constraints_for(Limits& limits) {
  v8::ResourceConstraints heap;
  heap.ConfigureDefaults(usable_memory_bytes(), 0);
  if (limits.young_mb > 0) heap.set_max_young_generation_size_in_bytes(to_bytes(limits.young_mb));
  if (limits.old_mb > 0) heap.set_max_old_generation_size_in_bytes(to_bytes(std::max(limits.old_mb, kSmallestHeapMb)));
  if (limits.code_mb > 0) heap.set_code_range_size_in_bytes(to_bytes(std::min(limits.code_mb, kLargestCodeRangeMb)));
  heap.set_initial_young_generation_size_in_bytes(
      std::min(to_bytes(kFirstYoungMb), heap.max_young_generation_size_in_bytes()));
  limits.young_mb = static_cast<double>(heap.max_young_generation_size_in_bytes()) / kBytesPerMb;
  limits.old_mb = static_cast<double>(heap.max_old_generation_size_in_bytes()) / kBytesPerMb;
  limits.code_mb = static_cast<double>(heap.code_range_size_in_bytes()) / kBytesPerMb;
  return heap;
}

MaybeValue format_stack(v8::Local<v8::Context> context, v8::Local<v8::Value> error, v8::Local<v8::Array> sites) {
  Realm& realm = Realm::of(v8::Isolate::GetCurrent());
  return call_library(realm, "engine/stack_trace", "formatStack", context->Global(), error, sites);
}

}  // namespace

Runtime::Runtime(Host host, Loop& loop, const Launch& launch, Limits limits)
    : host_(host),
      limits_(limits),
      snapshot_{.data = host.image.snapshot().data(), .raw_size = static_cast<int>(host.image.snapshot().size())},
      isolate_(v8::Isolate::Allocate()) {
  v8::Isolate::CreateParams params;
  params.array_buffer_allocator_shared = std::make_shared<BufferAllocator>();
  params.constraints = constraints_for(limits_);
  params.oom_error_callback = die_without_memory;
  params.snapshot_blob = &snapshot_;
  params.external_references = host.image.external_references();
  host.platform.attach(isolate_, loop);
  v8::Isolate::Initialize(isolate_, params);
  isolate_->Enter();
  isolate_->SetPrepareStackTraceCallback(format_stack);
  isolate_->SetWasmStreamingCallback(feed_wasm_compilation);

  const v8::HandleScope scope(isolate_);
  const v8::Local<v8::Context> context = v8::Context::FromSnapshot(isolate_, 0).ToLocalChecked();
  context->Enter();
  library_ = std::make_unique<Library>(context, host.image);
  realm_ = std::make_unique<Realm>(context, loop, host.pool, *library_, launch);
  realm_->state<Owner>().runtime = this;
  check(let_wasm_read_responses(context).has_value(), "a new context can be written to");
  isolate_->SetCaptureStackTraceForUncaughtExceptions(launch.has("--trace-uncaught"));
}

Runtime& Runtime::of(Realm& realm) { return *realm.state<Owner>().runtime; }

Runtime::~Runtime() {
  isolate_->RemoveBeforeCallEnteredCallback(keep_stopped);
  {
    const v8::HandleScope scope(isolate_);
    const v8::Local<v8::Context> context = realm_->context();
    realm_.reset();
    library_.reset();
    context->Exit();
  }
  isolate_->Exit();
  // In three steps, so that no other thread is given this address while the platform still knows it.
  isolate_->Deinitialize();
  host_.platform.detach(isolate_);
  v8::Isolate::Free(isolate_);
}

void Runtime::allow_stopping(std::string_view entry) {
  const v8::HandleScope scope(isolate_);
  realm_->state<Door>();
  check(!library_->load(entry).IsEmpty(), "the library loads");
  isolate_->AddBeforeCallEnteredCallback(keep_stopped);
}

// V8 forgets a termination once the stack has unwound, and the loop may have more tasks in hand.
void Runtime::keep_stopped(v8::Isolate* isolate) {
  if (of(Realm::of(isolate)).stopped_.load(std::memory_order_relaxed)) isolate->TerminateExecution();
}

void Runtime::stop() {
  stopped_ = true;
  isolate_->TerminateExecution();
  realm_->loop().inbox()->post([&loop = realm_->loop()] { loop.stop(); });
}

int Runtime::run(std::string_view entry) {
  // With one handle in it, this keeps a block of them that each callback would otherwise take and give back.
  const v8::HandleScope scope(isolate_);
  std::ignore = realm_->context();
  auto& door = realm_->state<Door>();
  door.run_export(entry, "start");
  do {
    run_loop();
    door.run_export("api/process/exit", "emitBeforeExit");
  } while (!stopped_ && (realm_->loop().alive() || isolate_->HasPendingBackgroundTasks()));
  door.run_export("api/process/exit", "emitNaturalExit");

  const v8::TryCatch termination(isolate_);
  v8::Local<v8::Value> code;
  return call_library(*realm_, "api/process/exit", "finishExit").ToLocal(&code) ? code.As<v8::Int32>()->Value() : 1;
}

void Runtime::run_loop() {
  Loop& loop = realm_->loop();
  do {
    if (!stopped_) loop.run();
    // WebAssembly that is still compiling has a promise to settle.
    while (!stopped_ && isolate_->HasPendingBackgroundTasks()) {
      loop.await_event();
      loop.run();
    }
    if (stopped_) return;
    // So may a task that V8 has posted. They run outside a turn, which would also run what is unreferenced.
    std::vector<Task> tasks;
    std::vector<Answer> none;  // no request is in flight
    loop.inbox()->take_into(tasks, none, /*chores=*/tasks);
    for (Task& task : tasks) task();
  } while (loop.alive());
}

}  // namespace rondo
