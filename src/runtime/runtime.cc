#include "runtime/runtime.h"

#include <v8-snapshot.h>

#include <algorithm>

#include "engine/buffer_allocator.h"
#include "engine/door.h"

namespace rondo {
namespace {

v8::ResourceConstraints heap_limits() {
  const uint64_t container_limit = uv_get_constrained_memory();
  const uint64_t total = uv_get_total_memory();
  v8::ResourceConstraints limits;
  limits.ConfigureDefaults(container_limit > 0 ? std::min(container_limit, total) : total, 0);
  return limits;
}

MaybeValue format_stack(v8::Local<v8::Context> context, v8::Local<v8::Value> error, v8::Local<v8::Array> sites) {
  Realm& realm = Realm::of(v8::Isolate::GetCurrent());
  return call_library(realm, "engine/stack_trace", "formatStack", context->Global(), error, sites);
}

}  // namespace

Runtime::Runtime(Host host, Loop& loop, const Launch& launch)
    : platform_(host.platform),
      snapshot_{.data = host.image.snapshot().data(), .raw_size = static_cast<int>(host.image.snapshot().size())},
      isolate_(v8::Isolate::Allocate()) {
  v8::Isolate::CreateParams params;
  params.array_buffer_allocator_shared = std::make_shared<BufferAllocator>();
  params.constraints = heap_limits();
  params.snapshot_blob = &snapshot_;
  params.external_references = host.image.external_references();
  platform_.attach(isolate_, loop);
  v8::Isolate::Initialize(isolate_, params);
  isolate_->Enter();
  isolate_->SetPrepareStackTraceCallback(format_stack);

  const v8::HandleScope scope(isolate_);
  const v8::Local<v8::Context> context = v8::Context::FromSnapshot(isolate_, 0).ToLocalChecked();
  context->Enter();
  library_ = std::make_unique<Library>(context, host.image);
  realm_ = std::make_unique<Realm>(context, loop, host.pool, *library_, launch);
}

Runtime::~Runtime() {
  {
    const v8::HandleScope scope(isolate_);
    const v8::Local<v8::Context> context = realm_->context();
    realm_.reset();
    library_.reset();
    context->Exit();
  }
  isolate_->Exit();
  isolate_->Dispose();
  platform_.detach(isolate_);
}

int Runtime::run() {
  auto& door = realm_->state<Door>();
  door.run_export("runtime/main", "start");
  do {
    run_loop();
    door.run_export("api/process/exit", "emitBeforeExit");
  } while (realm_->loop().alive() || isolate_->HasPendingBackgroundTasks());
  door.run_export("api/process/exit", "emitNaturalExit");

  const v8::HandleScope scope(isolate_);
  return call_library(*realm_, "api/process/exit", "finishExit").ToLocalChecked().As<v8::Int32>()->Value();
}

void Runtime::run_loop() {
  Loop& loop = realm_->loop();
  loop.run();
  // WebAssembly that is still compiling has a promise to settle.
  while (isolate_->HasPendingBackgroundTasks()) {
    loop.await_event();
    loop.run();
  }
}

}  // namespace rondo
