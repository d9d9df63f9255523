// WebAssembly.compileStreaming and instantiateStreaming. V8 counts a compilation as work under way from the moment of
// the call, which would keep the process alive for a Response that never comes. So it is called once the body is read.
#pragma once

#include <v8-context.h>
#include <v8-function-callback.h>

#include "base/result.h"

namespace rondo {

// V8 defines the functions only if the isolate is given this before it has a context.
void feed_wasm_compilation(const v8::FunctionCallbackInfo<v8::Value>& info);

Result<void> let_wasm_read_responses(v8::Local<v8::Context> context);

}  // namespace rondo
