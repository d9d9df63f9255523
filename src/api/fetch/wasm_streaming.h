// WebAssembly.compileStreaming and instantiateStreaming, which V8 defines only if it is told how to read a Response.
#pragma once

#include <v8-function-callback.h>

namespace rondo {

// Give this to the isolate before it has a context.
void read_wasm_response(const v8::FunctionCallbackInfo<v8::Value>& info);

}  // namespace rondo
