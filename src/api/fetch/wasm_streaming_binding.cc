// A compilation that waits for the body of a Response (wasm_streaming.ts).
#include <v8-wasm.h>

#include "api/fetch/wasm_streaming.h"
#include "engine/binding.h"
#include "engine/library.h"

namespace rondo {
namespace {

struct Compilation final : Native {
  std::shared_ptr<v8::WasmStreaming> streaming;
};

void finish(Compilation& compilation, std::string_view url, ByteView bytes) {
  const auto streaming = std::exchange(compilation.streaming, nullptr);
  if (!streaming) return;
  if (!url.empty()) streaming->SetUrl(url.data(), url.size());
  streaming->OnBytesReceived(bytes.data(), bytes.size());
  streaming->Finish({});
}

void reject(Compilation& compilation, v8::Local<v8::Value> reason) {
  if (const auto streaming = std::exchange(compilation.streaming, nullptr)) streaming->Abort(reason);
}

constexpr std::array kBindings{
    expose<finish, "finish", "compilation", "url", "bytes">,
    expose<reject, "reject", "compilation", "reason">,
};

}  // namespace

void read_wasm_response(const v8::FunctionCallbackInfo<v8::Value>& info) {
  auto compilation = std::make_unique<Compilation>();
  compilation->streaming = v8::WasmStreaming::Unpack(info.GetIsolate(), info.Data());
  std::ignore =
      call_library(Realm::of(info.GetIsolate()), "api/fetch/wasm_streaming", "feed", std::move(compilation), info[0]);
}

BindingTable wasm_streaming_binding() { return kBindings; }

}  // namespace rondo
