#include "api/v8/clone.h"

#include <v8-value-serializer.h>
#include <v8-wasm.h>

#include "engine/library.h"

namespace rondo {
namespace {

// What V8 cannot write as bytes goes into a list, and the bytes hold its index.
class Cloner final : public v8::ValueSerializer::Delegate, public v8::ValueDeserializer::Delegate {
 public:
  Cloner(Realm& realm, v8::Local<v8::Value> replace)
      : realm_(realm),
        replace_(replace),
        clone_method_(v8::Symbol::For(realm.isolate(), intern(realm.isolate(), "rondo.clone"))) {}

  Result<v8::Local<v8::Value>> clone(v8::Local<v8::Value> value,
                                     const std::vector<v8::Local<v8::ArrayBuffer>>& transferred) {
    v8::Isolate* isolate = realm_.isolate();
    v8::ValueSerializer writer(isolate, this);
    writer_ = &writer;
    for (uint32_t i = 0; i < transferred.size(); ++i) writer.TransferArrayBuffer(i, transferred[i]);
    writer.WriteHeader();
    TRY(checked(writer.WriteValue(realm_.context(), value)));
    const auto [data, size] = writer.Release();
    const std::unique_ptr<uint8_t, decltype(&std::free)> owned(data, &std::free);

    v8::ValueDeserializer reader(isolate, data, size, this);
    reader_ = &reader;
    for (uint32_t i = 0; i < transferred.size(); ++i) {
      const auto moved = TRY(checked(call_library(realm_, kHelpers, "moveBuffer", transferred[i])));
      reader.TransferArrayBuffer(i, moved.As<v8::ArrayBuffer>());
    }
    TRY(checked(reader.ReadHeader(realm_.context())));
    return checked(reader.ReadValue(realm_.context()));
  }

 private:
  static constexpr std::string_view kHelpers = "api/v8/structured_clone";

  uint32_t set_aside(v8::Local<v8::Value> value) {
    aside_.emplace_back(realm_.isolate(), value);
    return aside_.size() - 1;
  }
  template <class T>
  v8::Local<T> take(uint32_t index) {
    return aside_[index].Get(realm_.isolate()).As<T>();
  }

  void ThrowDataCloneError(v8::Local<v8::String> message) override {
    call_library(realm_, kHelpers, "refuse", message);
  }
  bool HasCustomHostObject(v8::Isolate* /*isolate*/) override { return true; }

  v8::Maybe<bool> IsHostObject(v8::Isolate* /*isolate*/, v8::Local<v8::Object> object) override {
    if (object->InternalFieldCount() > 0) return v8::Just(true);
    return object->Has(realm_.context(), clone_method_);
  }

  v8::Maybe<bool> WriteHostObject(v8::Isolate* /*isolate*/, v8::Local<v8::Object> object) override {
    v8::Local<v8::Value> copy;
    if (!call_library(realm_, kHelpers, "copyInstance", object, replace_).ToLocal(&copy)) return v8::Nothing<bool>();
    writer_->WriteUint32(set_aside(copy));
    return v8::Just(true);
  }

  v8::MaybeLocal<v8::Object> ReadHostObject(v8::Isolate* /*isolate*/) override {
    uint32_t index = 0;
    return reader_->ReadUint32(&index) ? take<v8::Object>(index) : v8::MaybeLocal<v8::Object>();
  }

  v8::Maybe<uint32_t> GetSharedArrayBufferId(v8::Isolate* isolate, v8::Local<v8::SharedArrayBuffer> buffer) override {
    return v8::Just(set_aside(v8::SharedArrayBuffer::New(isolate, buffer->GetBackingStore())));
  }
  v8::MaybeLocal<v8::SharedArrayBuffer> GetSharedArrayBufferFromId(v8::Isolate* /*isolate*/, uint32_t id) override {
    return take<v8::SharedArrayBuffer>(id);
  }

  v8::Maybe<uint32_t> GetWasmModuleTransferId(v8::Isolate* /*isolate*/,
                                              v8::Local<v8::WasmModuleObject> module) override {
    return v8::Just(set_aside(module));
  }
  v8::MaybeLocal<v8::WasmModuleObject> GetWasmModuleFromId(v8::Isolate* isolate, uint32_t id) override {
    return v8::WasmModuleObject::FromCompiledModule(isolate, take<v8::WasmModuleObject>(id)->GetCompiledModule());
  }

  Realm& realm_;
  v8::Local<v8::Value> replace_;
  v8::Local<v8::Symbol> clone_method_;
  std::vector<v8::Global<v8::Value>> aside_;
  v8::ValueSerializer* writer_ = nullptr;
  v8::ValueDeserializer* reader_ = nullptr;
};

}  // namespace

Result<v8::Local<v8::Value>> clone_value(Realm& realm, v8::Local<v8::Value> value,
                                         const std::vector<v8::Local<v8::ArrayBuffer>>& transferred,
                                         std::optional<v8::Local<v8::Function>> replace) {
  const v8::Local<v8::Value> none = v8::Undefined(realm.isolate());
  return Cloner(realm, replace ? replace->As<v8::Value>() : none).clone(value, transferred);
}

}  // namespace rondo
