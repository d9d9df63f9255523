// An add-on's life cycle, and the calls about its environment.
#include "api/napi/env.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "base/version.h"
#include "engine/library.h"

using namespace rondo;
using namespace rondo::napi;

v8::MaybeLocal<v8::String> KeyCache::get(v8::Isolate* isolate, const char* name) {
  Slot& slot = slots_[std::bit_cast<uintptr_t>(name) % slots_.size()];
  if (!slot.key.IsEmpty() && std::strcmp(slot.name.c_str(), name) == 0) return slot.key.Get(isolate);
  v8::Local<v8::String> key;
  if (!v8::String::NewFromUtf8(isolate, name, v8::NewStringType::kInternalized).ToLocal(&key)) return {};
  slot.name = name;
  slot.key.Reset(isolate, key);
  return key;
}

napi_env__::napi_env__(Realm& home, const Helpers& helpers, std::string file_url, int32_t api_version)
    : realm(home),
      isolate(home.isolate()),
      url(std::move(file_url)),
      version(api_version),
      to_buffer(isolate, helpers.to_buffer),
      wrapper_key(isolate, v8::Private::ForApi(isolate, intern(isolate, "napi.wrapper"))),
      type_tag_key(isolate, v8::Private::ForApi(isolate, intern(isolate, "napi.typeTag"))),
      runner_(isolate, helpers.run_entered_task) {}

void napi_env__::rethrow() {
  if (pending.IsEmpty()) return;
  if (!isolate->IsExecutionTerminating()) isolate->ThrowException(pending.Get(isolate));
  pending.Reset();
}

Callback napi_env__::capture() const { return {realm, runner_.Get(isolate)}; }

void napi_env__::enter(const Callback& captured, Task task) {
  realm.state<Addons>().entered_task = [this, task = std::move(task)]() mutable {
    task();
    rethrow();
  };
  captured();
}

void napi_env__::post(Task task) {
  realm.loop().post([alive = weak_from_this(), task = std::move(task)]() mutable {
    const std::shared_ptr<napi_env__> env = alive.lock();
    if (env == nullptr) return;
    const v8::HandleScope scope(env->isolate);
    env->enter(env->capture(), std::move(task));
  });
}

void napi_env__::finalize(const Finalizer& finalizer) {
  if (finalizer.call == nullptr) return;
  const v8::HandleScope scope(isolate);
  finalizer.call(this, finalizer.data, finalizer.hint);
}

void napi_env__::run_soon(Cleanups::iterator cleanup) {
  due.splice(due.end(), cleanups, cleanup);
  post_due();
}

// A batch ends at an exception, so that each is reported.
void napi_env__::post_due() {
  if (std::exchange(due_is_posted_, true)) return;
  post([this] {
    for (size_t left = due.size(); left > 0 && !due.empty() && pending.IsEmpty(); --left) {
      std::exchange(due.front(), nullptr)();
    }
    due_is_posted_ = false;
    if (!due.empty()) post_due();
  });
}

void napi_env__::tear_down() {
  ending = true;
  const v8::HandleScope scope(isolate);
  while (!hooks.empty()) {
    const Hook hook = hooks.back();
    hooks.pop_back();
    hook.call(hook.argument);
  }
  // Such a hook waits for its own libuv handles or requests.
  while (unfinished_hooks > 0 && uv_run(realm.loop().uv(), UV_RUN_ONCE) != 0) {
  }
  // Each cleanup takes itself off the list.
  while (!due.empty() || !cleanups.empty()) std::exchange(due.empty() ? cleanups.back() : due.front(), nullptr)();
  finalize(std::exchange(instance_data, {}));
}

void Addons::tear_down() {
  for (; !loaded.empty(); loaded.pop_back()) loaded.back()->tear_down();
  finished_wrappers.clear();
}

void Addons::run_entered_task() {
  if (entered_task) std::exchange(entered_task, nullptr)();
}

struct napi_async_cleanup_hook_handle__ {
  napi_env env;
  napi_async_cleanup_hook call;
  void* argument;
  bool started = false;

  static void start(void* data) {
    auto* hook = static_cast<napi_async_cleanup_hook_handle>(data);
    hook->started = true;
    ++hook->env->unfinished_hooks;
    hook->call(hook, hook->argument);
  }
};

napi_status napi_get_last_error_info(napi_env env, const napi_extended_error_info** result) {
  // In the order of napi_status.
  static constexpr auto kMessages = std::to_array<const char*>({nullptr,
                                                                "Invalid argument",
                                                                "An object was expected",
                                                                "A string was expected",
                                                                "A string or symbol was expected",
                                                                "A function was expected",
                                                                "A number was expected",
                                                                "A boolean was expected",
                                                                "An array was expected",
                                                                "Unknown failure",
                                                                "An exception is pending",
                                                                "The async work item was cancelled",
                                                                "napi_escape_handle already called on scope",
                                                                "Invalid handle scope usage",
                                                                "Invalid callback scope usage",
                                                                "Thread-safe function queue is full",
                                                                "Thread-safe function handle is closing",
                                                                "A bigint was expected",
                                                                "A date was expected",
                                                                "An arraybuffer was expected",
                                                                "A detachable arraybuffer was expected",
                                                                "Main thread would deadlock",
                                                                "External buffers are not allowed",
                                                                "Cannot run JavaScript"});
  static_assert(kMessages.size() == napi_cannot_run_js + 1);
  if (missing(env, result)) return napi_invalid_arg;
  env->last_error.error_message = kMessages[env->last_error.error_code];
  return give(result, &env->last_error);
}

napi_status napi_get_version(napi_env env, uint32_t* result) {
  return produce(env, result, [] { return NAPI_VERSION; });
}

napi_status napi_get_node_version(napi_env env, const napi_node_version** version) {
  static const napi_node_version parsed = [] {
    char* rest = nullptr;
    auto number = [&](const char* text) { return static_cast<uint32_t>(std::strtoul(text, &rest, 10)); };
    return napi_node_version{number(kNodeVersion), number(rest + 1), number(rest + 1), "node"};
  }();
  return produce(env, version, [] { return &parsed; });
}

napi_status node_api_get_module_file_name(napi_env env, const char** result) {
  return produce(env, result, [&] { return env->url.c_str(); });
}

napi_status napi_get_uv_event_loop(napi_env env, uv_loop_s** loop) {
  return produce(env, loop, [&] {
    // Its timers count from its clock, which has stood still while nothing used it.
    uv_update_time(env->realm.loop().uv());
    return env->realm.loop().lend_uv();
  });
}

napi_status napi_adjust_external_memory(napi_env env, int64_t change_in_bytes, int64_t* adjusted_value) {
  return produce(env, adjusted_value,
                 [&] { return env->isolate->AdjustAmountOfExternalAllocatedMemory(change_in_bytes); });
}

// As a cleanup, so that it runs even if the runtime ends first.
napi_status node_api_post_finalizer(napi_env env, napi_finalize finalize_cb, void* finalize_data, void* finalize_hint) {
  return checked_call(env, [&] {
    const Finalizer finalizer{finalize_cb, finalize_data, finalize_hint};
    const auto place = env->cleanups.emplace(env->cleanups.end());
    *place = [env, finalizer, place] {
      env->due.erase(place);
      env->finalize(finalizer);
    };
    env->run_soon(place);
    return napi_ok;
  });
}

napi_status napi_set_instance_data(napi_env env, void* data, napi_finalize finalize_cb, void* finalize_hint) {
  return checked_call(env, [&] { return give(&env->instance_data, Finalizer{finalize_cb, data, finalize_hint}); });
}

napi_status napi_get_instance_data(napi_env env, void** data) {
  return produce(env, data, [&] { return env->instance_data.data; });
}

napi_status napi_add_env_cleanup_hook(napi_env env, napi_cleanup_hook fun, void* arg) {
  return checked_call(env, [&] { return env->hooks.push_back({fun, arg}), napi_ok; }, fun);
}

napi_status napi_remove_env_cleanup_hook(napi_env env, napi_cleanup_hook fun, void* arg) {
  auto matches = [&](const napi_env__::Hook& hook) { return hook.call == fun && hook.argument == arg; };
  return checked_call(env, [&] { return std::erase_if(env->hooks, matches), napi_ok; }, fun);
}

napi_status napi_add_async_cleanup_hook(napi_env env, napi_async_cleanup_hook hook, void* arg,
                                        napi_async_cleanup_hook_handle* remove_handle) {
  auto add = [&] {
    auto* added = new napi_async_cleanup_hook_handle__{.env = env, .call = hook, .argument = arg};
    env->hooks.push_back({added->start, added});
    return give(remove_handle, added);
  };
  return checked_call(env, add, hook);
}

napi_status napi_remove_async_cleanup_hook(napi_async_cleanup_hook_handle remove_handle) {
  const std::unique_ptr<napi_async_cleanup_hook_handle__> hook(remove_handle);
  if (hook == nullptr) return napi_invalid_arg;
  if (hook->started) --hook->env->unfinished_hooks;
  return napi_remove_env_cleanup_hook(hook->env, hook->start, hook.get());
}

void napi_fatal_error(const char* location, size_t location_len, const char* message, size_t message_len) {
  auto text = [](const char* start, size_t length) {
    if (start == nullptr) return std::string();
    return length == NAPI_AUTO_LENGTH ? std::string(start) : std::string(start, length);
  };
  std::fprintf(stderr, "FATAL ERROR: %s %s\n", text(location, location_len).c_str(),
               text(message, message_len).c_str());
  std::abort();
}

napi_status napi_fatal_exception(napi_env env, napi_value err) {
  auto report = [&] { return call_library(env->realm, "engine/door", "reportUncaught", local(err), ""), napi_ok; };
  return script_call(env, report, err);
}
