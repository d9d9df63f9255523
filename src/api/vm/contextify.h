// A context whose global object mirrors another object, the sandbox.
#pragma once

#include <v8-context.h>
#include <v8-microtask-queue.h>

#include "engine/to_js.h"

namespace rondo::vm {

struct ContextOptions {
  bool allows_eval = true;
  bool allows_wasm = true;
  bool owns_microtasks = false;

  static constexpr auto fields() {
    return std::tuple{Field{"strings", &ContextOptions::allows_eval}, Field{"wasm", &ContextOptions::allows_wasm},
                      Field{"ownsMicrotasks", &ContextOptions::owns_microtasks}};
  }
};

// Returns the global object, which keeps the context alive. Without a sandbox, that object is an ordinary one.
Result<v8::Local<v8::Object>> create_context(Realm& realm, std::optional<v8::Local<v8::Object>> sandbox,
                                             ContextOptions options);

// Null unless the context has a queue of its own.
v8::MicrotaskQueue* own_microtasks(v8::Local<v8::Context> context);

}  // namespace rondo::vm
