// The structured clone algorithm within one isolate, by way of V8's serializer.
#pragma once

#include <v8-array-buffer.h>
#include <v8-container.h>

#include <vector>

#include "engine/to_js.h"

namespace rondo {

// `transferred` buffers are detached. `replace` gives what another transferred object becomes, or undefined.
Result<v8::Local<v8::Value>> clone_value(Realm& realm, v8::Local<v8::Value> value,
                                         const std::vector<v8::Local<v8::ArrayBuffer>>& transferred,
                                         std::optional<v8::Local<v8::Function>> replace);

}  // namespace rondo
