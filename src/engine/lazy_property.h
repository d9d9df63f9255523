// The getter behind lazy.ts's defineLazy. V8 replaces it with its result on the first read.
#pragma once

#include <v8-function-callback.h>

namespace rondo {

void read_lazy_property(v8::Local<v8::Name> name, const v8::PropertyCallbackInfo<v8::Value>& info);

}  // namespace rondo
