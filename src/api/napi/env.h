// Node-API, version 10: the state of one loaded add-on, and the frame that every call goes through.
// The executable exports the functions, so an add-on binds to these and never to libnode's.
#pragma once

#define NAPI_VERSION 10
#include <node_api.h>  // the interface that add-ons are compiled against: declarations only
#include <v8.h>

#include <array>
#include <bit>
#include <list>
#include <memory>
#include <string>

#include "engine/callback.h"
#include "engine/teardown.h"

// Experimental in Node, whose header declares them only along with other types for the rest.
extern "C" {
NAPI_EXTERN napi_status node_api_post_finalizer(napi_env env, napi_finalize finalize_cb, void* finalize_data,
                                                void* finalize_hint);
NAPI_EXTERN napi_status node_api_set_prototype(napi_env env, napi_value object, napi_value value);
NAPI_EXTERN napi_status node_api_create_object_with_properties(napi_env env, napi_value prototype_or_null,
                                                               const napi_value* names, const napi_value* values,
                                                               size_t count, napi_value* result);
NAPI_EXTERN napi_status node_api_is_sharedarraybuffer(napi_env env, napi_value value, bool* result);
NAPI_EXTERN napi_status node_api_create_sharedarraybuffer(napi_env env, size_t byte_length, void** data,
                                                          napi_value* result);
NAPI_EXTERN napi_status node_api_create_external_sharedarraybuffer(napi_env env, void* data, size_t byte_length,
                                                                   void (*finalize_cb)(void* data, void* hint),
                                                                   void* finalize_hint, napi_value* result);
}

namespace rondo::napi {

struct Finalizer {
  napi_finalize call = nullptr;
  void* data = nullptr;
  void* hint = nullptr;
};

// What must be done if the runtime ends first.
using Cleanups = std::list<Task>;

// Add-ons name properties with the same few literals again and again, and V8 would hash each one every time.
class KeyCache {
 public:
  v8::MaybeLocal<v8::String> get(v8::Isolate* isolate, const char* name);

 private:
  struct Slot {
    std::string name;
    v8::Global<v8::String> key;
  };
  std::array<Slot, 127> slots_;  // by the name's address
};

// Memory for either kind of handle scope.
using ScopeRoom = std::array<void*, (sizeof(v8::EscapableHandleScope) / sizeof(void*)) + 1>;

// The library's functions that every add-on needs.
struct Helpers {
  v8::Local<v8::Function> run_entered_task;
  v8::Local<v8::Function> to_buffer;

  static constexpr auto fields() {
    return std::tuple{Field{"runEnteredTask", &Helpers::run_entered_task}, Field{"toBuffer", &Helpers::to_buffer}};
  }
};

}  // namespace rondo::napi

struct napi_env__ : std::enable_shared_from_this<napi_env__> {
  napi_env__(rondo::Realm& home, const rondo::napi::Helpers& helpers, std::string file_url, int32_t api_version);

  [[nodiscard]] v8::Local<v8::Context> context() const { return realm.context(); }
  // Hands V8 the exception that the add-on has left pending, if any.
  void rethrow();
  // A way into the add-on from the loop, in the async context that is current now.
  [[nodiscard]] rondo::Callback capture() const;
  // Only from a loop task. What the task leaves pending is an uncaught exception.
  void enter(const rondo::Callback& captured, rondo::Task task);
  // The same in a later phase, with no async context. Safe inside the garbage collector.
  void post(rondo::Task task);
  void finalize(const rondo::napi::Finalizer& finalizer);
  // Moves a cleanup to `due`, which one task runs in a later phase. Safe inside the garbage collector.
  void run_soon(rondo::napi::Cleanups::iterator cleanup);
  // Runs hooks and finalizers, newest first. JavaScript cannot be called from then on.
  void tear_down();

  rondo::Realm& realm;
  v8::Isolate* isolate;
  std::string url;
  int32_t version;
  napi_extended_error_info last_error{};
  v8::Global<v8::Value> pending;
  bool ending = false;
  size_t open_handle_scopes = 0;
  rondo::napi::Finalizer instance_data;
  struct Hook {
    napi_cleanup_hook call;
    void* argument;
  };
  std::vector<Hook> hooks;
  size_t unfinished_hooks = 0;
  rondo::napi::Cleanups cleanups;
  rondo::napi::Cleanups due;
  // Methods are usually called on one object many times, and comparing is quicker than reading its private property.
  napi_ref last_unwrapped = nullptr;
  std::vector<std::unique_ptr<rondo::napi::ScopeRoom>> scope_rooms;  // by depth
  rondo::napi::KeyCache keys;
  bool drain_is_posted = false;
  v8::Global<v8::Function> to_buffer;
  // Where an object keeps its wrapper and its type tag. All add-ons share them.
  v8::Global<v8::Private> wrapper_key;
  v8::Global<v8::Private> type_tag_key;

 private:
  void post_due();

  v8::Global<v8::Function> runner_;
  bool due_is_posted_ = false;
};

namespace rondo::napi {

// The add-ons of one runtime.
class Addons final : public EarlyReleaser {
 public:
  using EarlyReleaser::EarlyReleaser;
  void release_objects() override { tear_down(); }

  void tear_down();
  // Bound to the function that every napi_env__::enter calls through the door.
  void run_entered_task();

  std::vector<std::shared_ptr<napi_env__>> loaded;
  Task entered_task;
  // Wrappers finished at the end, whose objects live on and may still be unwrapped by a later finalizer.
  std::vector<std::shared_ptr<void>> finished_wrappers;
};

inline v8::Local<v8::Value> local(napi_value value) { return std::bit_cast<v8::Local<v8::Value>>(value); }
inline napi_value handle(v8::Local<v8::Value> value) { return std::bit_cast<napi_value>(value); }

template <class... Pointers>
bool missing(Pointers... pointers) {
  return ((pointers == nullptr) || ...);
}

// For a call that runs no JavaScript. `required` are the pointers that must not be null.
template <class Body, class... Pointers>
napi_status checked_call(napi_env env, Body body, Pointers... required) {
  if (env == nullptr) return napi_invalid_arg;
  return env->last_error.error_code = missing(required...) ? napi_invalid_arg : body();
}

// For one that may: it is refused while an exception is pending, and keeps any that it causes.
template <class Body, class... Pointers>
napi_status script_call(napi_env env, Body body, Pointers... required) {
  return checked_call(env, [&] {
    if (!env->pending.IsEmpty()) return napi_pending_exception;
    if (env->ending || env->isolate->IsExecutionTerminating()) {
      return env->version >= 10 ? napi_cannot_run_js : napi_pending_exception;
    }
    if (missing(required...)) return napi_invalid_arg;
    const v8::TryCatch thrown(env->isolate);
    const napi_status status = body();
    if (!thrown.HasCaught()) return status;
    if (!thrown.HasTerminated()) env->pending.Reset(env->isolate, thrown.Exception());
    return status == napi_ok || status == napi_generic_failure ? napi_pending_exception : status;
  });
}

// Stores a result where the add-on asked for it, if it did.
template <class Out, class T>
napi_status give(Out* out, T value) {
  if (out != nullptr) *out = static_cast<Out>(value);
  return napi_ok;
}
template <class T>
napi_status give(napi_value* out, v8::Local<T> value) {
  return give(out, handle(value));
}
template <class T>
napi_status give(napi_value* out, v8::MaybeLocal<T> value) {
  return value.IsEmpty() ? napi_generic_failure : give(out, value.ToLocalChecked());
}
inline napi_status give(bool* out, v8::Maybe<bool> value) {
  return value.IsNothing() ? napi_generic_failure : give(out, value.FromJust());
}

// For the many calls that only make or read a value.
template <class Out, class Make, class... Pointers>
napi_status produce(napi_env env, Out* out, Make make, Pointers... required) {
  return checked_call(env, [&] { return give(out, make()); }, out, required...);
}

v8::MaybeLocal<v8::String> utf8(napi_env env, const char* text, size_t length = NAPI_AUTO_LENGTH,
                                v8::NewStringType type = v8::NewStringType::kInternalized);
v8::MaybeLocal<v8::Function> make_function(napi_env env, napi_callback callback, void* data);
// For a class, or for a method that only instances of `receiver` may call.
v8::Local<v8::FunctionTemplate> make_template(napi_env env, napi_callback callback, void* data,
                                              v8::Local<v8::Signature> receiver = {});
// Runs the finalizer once the value has been collected, or the runtime ends.
void finalize_with(napi_env env, v8::Local<v8::Value> value, Finalizer finalizer);

}  // namespace rondo::napi
