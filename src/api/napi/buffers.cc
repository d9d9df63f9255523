// Node-API: ArrayBuffers, their views, and Buffers.
#include <cstring>

#include "api/napi/env.h"

using namespace rondo;
using namespace rondo::napi;

namespace {

struct ViewKind {
  const char* name;
  size_t width;
  bool (v8::Value::*matches)() const;
  v8::Local<v8::Value> (*make)(v8::Local<v8::Value> buffer, size_t offset, size_t length);
};

#define RONDO_VIEW(Type, width)                                                                            \
  ViewKind {                                                                                               \
    #Type, width, &v8::Value::Is##Type,                                                                    \
        [](v8::Local<v8::Value> buffer, size_t offset, size_t length) -> v8::Local<v8::Value> {            \
          if (buffer->IsArrayBuffer()) return v8::Type::New(buffer.As<v8::ArrayBuffer>(), offset, length); \
          return v8::Type::New(buffer.As<v8::SharedArrayBuffer>(), offset, length);                        \
        }                                                                                                  \
  }

// In the order of napi_typedarray_type.
constexpr std::array kTypedArrays{
    RONDO_VIEW(Int8Array, 1),     RONDO_VIEW(Uint8Array, 1),     RONDO_VIEW(Uint8ClampedArray, 1),
    RONDO_VIEW(Int16Array, 2),    RONDO_VIEW(Uint16Array, 2),    RONDO_VIEW(Int32Array, 4),
    RONDO_VIEW(Uint32Array, 4),   RONDO_VIEW(Float32Array, 4),   RONDO_VIEW(Float64Array, 8),
    RONDO_VIEW(BigInt64Array, 8), RONDO_VIEW(BigUint64Array, 8), RONDO_VIEW(Float16Array, 2)};
constexpr ViewKind kDataView = RONDO_VIEW(DataView, 1);

napi_status refuse_range(napi_env env, const char* code, const std::string& message) {
  napi_throw_range_error(env, code, message.c_str());
  return napi_pending_exception;
}

bool fits(napi_value buffer, size_t offset, size_t length, size_t width) {
  const v8::Local<v8::Value> memory = local(buffer);
  const size_t size = memory->IsArrayBuffer() ? memory.As<v8::ArrayBuffer>()->ByteLength()
                                              : memory.As<v8::SharedArrayBuffer>()->ByteLength();
  return offset <= size && length <= (size - offset) / width;
}

napi_status create_view(napi_env env, const ViewKind* kind, size_t length, napi_value buffer, size_t offset,
                        napi_value* result) {
  auto body = [&] {
    if (!local(buffer)->IsArrayBuffer() && !local(buffer)->IsSharedArrayBuffer()) return napi_invalid_arg;
    if (offset % kind->width != 0) {
      return refuse_range(
          env, "ERR_NAPI_INVALID_TYPEDARRAY_ALIGNMENT",
          std::string("start offset of ") + kind->name + " should be a multiple of " + std::to_string(kind->width));
    }
    if (fits(buffer, offset, length, kind->width)) return give(result, kind->make(local(buffer), offset, length));
    if (kind != &kDataView)
      return refuse_range(env, "ERR_NAPI_INVALID_TYPEDARRAY_LENGTH", "Invalid typed array length");
    return refuse_range(
        env, "ERR_NAPI_INVALID_DATAVIEW_ARGS",
        "byte_offset + byte_length should be less than or equal to the size in bytes of the array passed in");
  };
  return script_call(env, body, kind, buffer, result);
}

napi_status describe_view(napi_value value, void** data, napi_value* buffer, size_t* offset) {
  const auto view = local(value).As<v8::ArrayBufferView>();
  const size_t start = view->ByteOffset();
  give(offset, start);
  if (buffer == nullptr && data == nullptr) return napi_ok;
  const v8::Local<v8::ArrayBuffer> memory = view->Buffer();
  give(buffer, memory);
  return give(data, static_cast<char*>(memory->Data()) + start);
}

// Replaces the ArrayBuffer that a successful call has left in `result` with a Buffer over it.
napi_status as_buffer(napi_status status, napi_env env, size_t length, napi_value* result) {
  return status != napi_ok ? status : node_api_create_buffer_from_arraybuffer(env, *result, 0, length, result);
}

// V8 lets go of the memory on any thread, and perhaps only after the add-on has been torn down.
class ExternalMemory {
 public:
  static std::unique_ptr<v8::BackingStore> lend(napi_env env, size_t length, Finalizer finalizer) {
    auto* memory = new ExternalMemory(env);
    if (finalizer.call != nullptr) memory->list(env, finalizer);
    auto release = [](void* /*data*/, size_t /*size*/, void* self) { delete static_cast<ExternalMemory*>(self); };
    return v8::ArrayBuffer::NewBackingStore(finalizer.data, length, release, memory);
  }

  ExternalMemory(ExternalMemory&&) = delete;
  ~ExternalMemory() {
    if (!cleanup_) return;
    inbox_->post_chore([alive = std::move(env_), cleanup = *cleanup_] {
      if (const auto env = alive.lock()) env->post([cleanup] { std::exchange(*cleanup, nullptr)(); });
    });
  }

 private:
  explicit ExternalMemory(napi_env env) : env_(env->weak_from_this()), inbox_(env->realm.loop().inbox()) {}

  void list(napi_env env, Finalizer finalizer) {
    cleanup_ = env->cleanups.emplace(env->cleanups.end());
    **cleanup_ = [env, finalizer, place = *cleanup_] {
      env->cleanups.erase(place);
      env->finalize(finalizer);
    };
  }

  std::weak_ptr<napi_env__> env_;
  std::shared_ptr<Inbox> inbox_;
  std::optional<Cleanups::iterator> cleanup_;
};

}  // namespace

napi_status napi_create_arraybuffer(napi_env env, size_t byte_length, void** data, napi_value* result) {
  auto body = [&] {
    v8::Local<v8::ArrayBuffer> buffer;
    if (byte_length > v8::ArrayBuffer::kMaxByteLength ||
        !v8::ArrayBuffer::MaybeNew(env->isolate, byte_length).ToLocal(&buffer)) {
      return refuse_range(env, "ERR_MEMORY_ALLOCATION_FAILED", "Array buffer allocation failed");
    }
    give(data, buffer->Data());
    return give(result, buffer);
  };
  return script_call(env, body, result);
}

napi_status napi_create_external_arraybuffer(napi_env env, void* external_data, size_t byte_length,
                                             napi_finalize finalize_cb, void* finalize_hint, napi_value* result) {
  auto body = [&] {
    if (byte_length > v8::ArrayBuffer::kMaxByteLength) return napi_invalid_arg;
    auto store = ExternalMemory::lend(env, byte_length, {finalize_cb, external_data, finalize_hint});
    return give(result, v8::ArrayBuffer::New(env->isolate, std::move(store)));
  };
  return script_call(env, body, result);
}

napi_status node_api_is_sharedarraybuffer(napi_env env, napi_value value, bool* result) {
  return produce(env, result, [&] { return local(value)->IsSharedArrayBuffer(); }, value);
}

napi_status node_api_create_sharedarraybuffer(napi_env env, size_t byte_length, void** data, napi_value* result) {
  auto body = [&] {
    v8::Local<v8::SharedArrayBuffer> buffer;
    if (byte_length > v8::ArrayBuffer::kMaxByteLength ||
        !v8::SharedArrayBuffer::MaybeNew(env->isolate, byte_length).ToLocal(&buffer)) {
      return refuse_range(env, "ERR_MEMORY_ALLOCATION_FAILED", "Array buffer allocation failed");
    }
    give(data, buffer->Data());
    return give(result, buffer);
  };
  return script_call(env, body, result);
}

// The finalizer has no environment, and runs on whichever thread lets go last.
napi_status node_api_create_external_sharedarraybuffer(napi_env env, void* data, size_t byte_length,
                                                       void (*finalize_cb)(void* data, void* hint), void* finalize_hint,
                                                       napi_value* result) {
  auto body = [&] {
    if (byte_length > v8::ArrayBuffer::kMaxByteLength) return napi_invalid_arg;
    auto release = [](void* /*data*/, size_t /*size*/, void* task) {
      (*std::unique_ptr<Task>(static_cast<Task*>(task)))();
    };
    auto* finish = new Task([=] {
      if (finalize_cb != nullptr) finalize_cb(data, finalize_hint);
    });
    return give(result, v8::SharedArrayBuffer::New(
                            env->isolate, v8::SharedArrayBuffer::NewBackingStore(data, byte_length, release, finish)));
  };
  return script_call(env, body, result);
}

napi_status napi_get_arraybuffer_info(napi_env env, napi_value arraybuffer, void** data, size_t* byte_length) {
  auto describe = [&](auto buffer) { return give(data, buffer->Data()), give(byte_length, buffer->ByteLength()); };
  auto body = [&] {
    if (local(arraybuffer)->IsSharedArrayBuffer()) return describe(local(arraybuffer).As<v8::SharedArrayBuffer>());
    return local(arraybuffer)->IsArrayBuffer() ? describe(local(arraybuffer).As<v8::ArrayBuffer>()) : napi_invalid_arg;
  };
  return checked_call(env, body, arraybuffer);
}

napi_status napi_detach_arraybuffer(napi_env env, napi_value arraybuffer) {
  auto body = [&] {
    if (!local(arraybuffer)->IsArrayBuffer()) return napi_arraybuffer_expected;
    const auto buffer = local(arraybuffer).As<v8::ArrayBuffer>();
    const v8::TryCatch keyed(env->isolate);
    return buffer->IsDetachable() && buffer->Detach({}).IsJust() ? napi_ok : napi_detachable_arraybuffer_expected;
  };
  return checked_call(env, body, arraybuffer);
}

napi_status napi_is_detached_arraybuffer(napi_env env, napi_value value, bool* result) {
  auto test = [&] { return local(value)->IsArrayBuffer() && local(value).As<v8::ArrayBuffer>()->WasDetached(); };
  return produce(env, result, test, value);
}

napi_status napi_create_typedarray(napi_env env, napi_typedarray_type type, size_t length, napi_value arraybuffer,
                                   size_t byte_offset, napi_value* result) {
  const auto index = static_cast<size_t>(type);
  return create_view(env, index < kTypedArrays.size() ? &kTypedArrays[index] : nullptr, length, arraybuffer,
                     byte_offset, result);
}

napi_status napi_create_dataview(napi_env env, size_t length, napi_value arraybuffer, size_t byte_offset,
                                 napi_value* result) {
  return create_view(env, &kDataView, length, arraybuffer, byte_offset, result);
}

napi_status napi_get_typedarray_info(napi_env env, napi_value typedarray, napi_typedarray_type* type, size_t* length,
                                     void** data, napi_value* arraybuffer, size_t* byte_offset) {
  auto body = [&] {
    auto matches = [&](const ViewKind& kind) { return ((*local(typedarray))->*kind.matches)(); };
    if (!local(typedarray)->IsTypedArray()) return napi_invalid_arg;
    if (type != nullptr) give(type, std::ranges::find_if(kTypedArrays, matches) - kTypedArrays.begin());
    give(length, local(typedarray).As<v8::TypedArray>()->Length());
    return describe_view(typedarray, data, arraybuffer, byte_offset);
  };
  return checked_call(env, body, typedarray);
}

napi_status napi_get_dataview_info(napi_env env, napi_value dataview, size_t* bytelength, void** data,
                                   napi_value* arraybuffer, size_t* byte_offset) {
  auto body = [&] {
    if (!local(dataview)->IsDataView()) return napi_invalid_arg;
    give(bytelength, local(dataview).As<v8::DataView>()->ByteLength());
    return describe_view(dataview, data, arraybuffer, byte_offset);
  };
  return checked_call(env, body, dataview);
}

napi_status napi_get_buffer_info(napi_env env, napi_value value, void** data, size_t* length) {
  auto body = [&] {
    if (!local(value)->IsArrayBufferView()) return napi_invalid_arg;
    give(length, local(value).As<v8::ArrayBufferView>()->ByteLength());
    return describe_view(value, data, nullptr, nullptr);
  };
  return checked_call(env, body, value);
}

napi_status node_api_create_buffer_from_arraybuffer(napi_env env, napi_value arraybuffer, size_t byte_offset,
                                                    size_t byte_length, napi_value* result) {
  auto body = [&] {
    if (!local(arraybuffer)->IsArrayBuffer()) return napi_arraybuffer_expected;
    if (!fits(arraybuffer, byte_offset, byte_length, 1)) {
      return refuse_range(env, "ERR_OUT_OF_RANGE", "The byte offset + length is out of range");
    }
    std::array<v8::Local<v8::Value>, 3> arguments;
    all_to_js(env->realm, arguments.data(), local(arraybuffer), byte_offset, byte_length);
    const v8::Local<v8::Function> to_buffer = env->to_buffer.Get(env->isolate);
    return give(result, to_buffer->Call(env->context(), to_buffer, arguments.size(), arguments.data()));
  };
  return script_call(env, body, arraybuffer, result);
}

napi_status napi_create_buffer(napi_env env, size_t length, void** data, napi_value* result) {
  return as_buffer(napi_create_arraybuffer(env, length, data, result), env, length, result);
}

napi_status napi_create_external_buffer(napi_env env, size_t length, void* data, napi_finalize finalize_cb,
                                        void* finalize_hint, napi_value* result) {
  return as_buffer(napi_create_external_arraybuffer(env, data, length, finalize_cb, finalize_hint, result), env, length,
                   result);
}

napi_status napi_create_buffer_copy(napi_env env, size_t length, const void* data, void** result_data,
                                    napi_value* result) {
  void* copy = nullptr;
  const napi_status status = napi_create_buffer(env, length, &copy, result);
  if (status != napi_ok) return status;
  if (length > 0) std::memcpy(copy, data, length);
  return give(result_data, copy);
}
