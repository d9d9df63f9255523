#include "api/fetch/wasm_streaming.h"

#include <v8-wasm.h>

#include "engine/library.h"
#include "engine/param.h"

namespace rondo {
namespace {

void call_with_body(const v8::FunctionCallbackInfo<v8::Value>& info) {
  v8::Local<v8::Value> promise;
  if (call_library(Realm::of(info.GetIsolate()), "api/fetch/wasm_streaming", "callWithBody", info.Data(), info[0],
                   info[1], info[2])
          .ToLocal(&promise)) {
    info.GetReturnValue().Set(promise);
  }
}

}  // namespace

// The argument is the object that callWithBody makes.
void feed_wasm_compilation(const v8::FunctionCallbackInfo<v8::Value>& info) {
  Realm& realm = Realm::of(info.GetIsolate());
  const auto load = [&](auto& param, const char* name) {
    v8::Local<v8::Value> value;
    return info[0].As<v8::Object>()->Get(realm.context(), intern(realm.isolate(), name)).ToLocal(&value) &&
           param.load({realm, value, name});
  };
  const auto streaming = v8::WasmStreaming::Unpack(realm.isolate(), info.Data());
  Param<std::string> url;
  Param<ByteView> bytes;
  if (!load(url, "url") || !load(bytes, "bytes")) return streaming->Abort({});
  if (const std::string name = url.get(); !name.empty()) streaming->SetUrl(name.data(), name.size());
  streaming->OnBytesReceived(bytes.get().data(), bytes.get().size());
  streaming->Finish({});
}

Result<void> let_wasm_read_responses(v8::Local<v8::Context> context) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  const auto owner = TRY(checked(context->Global()->Get(context, intern(isolate, "WebAssembly"))));
  if (!owner->IsObject()) return {};  // as under --jitless
  for (const char* name : {"compileStreaming", "instantiateStreaming"}) {
    const v8::Local<v8::String> key = intern(isolate, name);
    const auto original = TRY(checked(owner.As<v8::Object>()->Get(context, key)));
    const auto wrapper =
        TRY(checked(v8::Function::New(context, call_with_body, original, 1, v8::ConstructorBehavior::kThrow)));
    wrapper->SetName(key);
    TRY(checked(owner.As<v8::Object>()->Set(context, key, wrapper)));
  }
  return {};
}

}  // namespace rondo
