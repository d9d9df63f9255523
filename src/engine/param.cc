#include "engine/param.h"

#include "engine/library.h"

namespace rondo {
namespace {

bool throw_value(Realm& realm, MaybeValue error) {
  if (v8::Local<v8::Value> value; error.ToLocal(&value)) realm.isolate()->ThrowException(value);
  return false;
}

std::shared_ptr<v8::BackingStore> backing_store(v8::Local<v8::Value> buffer) {
  if (buffer->IsArrayBufferView()) return buffer.As<v8::ArrayBufferView>()->Buffer()->GetBackingStore();
  if (buffer->IsArrayBuffer()) return buffer.As<v8::ArrayBuffer>()->GetBackingStore();
  return buffer.As<v8::SharedArrayBuffer>()->GetBackingStore();
}

}  // namespace

// The messages come from the TypeScript checks, so that both languages word them alike.
bool Argument::reject(const char* expected) const {
  return throw_value(realm, call_library(realm, "engine/errors", "invalidArgType", name, expected, value));
}

bool Argument::load_integer(int64_t min, int64_t max, int64_t& out) const {
  if (value->IsNumber()) {
    const double number = value.As<v8::Number>()->Value();
    if (number >= static_cast<double>(min) && number <= static_cast<double>(max)) {
      out = static_cast<int64_t>(number);
      if (static_cast<double>(out) == number) return true;
    }
  }
  call_library(realm, "engine/validate", "validateInteger", value, name, min, max);
  return false;
}

bool Param<std::string_view>::load(const Argument& argument) {
  if (!argument.value->IsString()) return argument.reject("string");
  v8::Isolate* isolate = argument.realm.isolate();
  const auto string = argument.value.As<v8::String>();
  std::span<char> room = inline_;
  if (static_cast<size_t>(string->Length()) * 3 >= room.size()) {
    if (const size_t needed = string->Utf8LengthV2(isolate) + 1; needed > room.size()) {
      if (Result<void> grown = spilled_.resize(needed); !grown) {
        throw_error(argument.realm, grown.error());
        return false;
      }
      room = {reinterpret_cast<char*>(spilled_.data()), needed};
    }
  }
  size_ = string->WriteUtf8V2(isolate, room.data(), room.size(), v8::String::WriteFlags::kReplaceInvalidUtf8);
  room[size_] = '\0';
  return true;
}

bool Param<Path>::load(const Argument& argument) {
  if (argument.value->IsUint8Array()) {
    Param<ByteView> bytes;
    if (!bytes.load(argument)) return false;
    value.text = as_text(bytes.get());
  } else {
    Param<std::string_view> text;
    if (!text.load(argument)) return false;
    value.text = text.get();
  }
  if (!value.text.contains('\0')) return true;
  return throw_value(argument.realm,
                     call_library(argument.realm, "engine/errors", "invalidArgValue", argument.name, argument.value,
                                  "must be a string, Uint8Array, or URL without null bytes"));
}

bool BufferParam::load(const Argument& argument) {
  buffer_ = argument.value;
  return buffer_->IsArrayBufferView() || buffer_->IsArrayBuffer() || buffer_->IsSharedArrayBuffer() ||
         argument.reject("ArrayBufferView");
}

MutableByteView BufferParam::bytes() const {
  auto span_of = [](void* data, size_t offset, size_t size) {
    return size == 0 ? MutableByteView() : MutableByteView(static_cast<uint8_t*>(data) + offset, size);
  };
  if (buffer_->IsArrayBufferView()) {
    const auto view = buffer_.As<v8::ArrayBufferView>();
    // One call instead of three, unless the array is inside V8's heap: that is copied to the probe, and must move out.
    std::array<uint8_t, 64> probe;
    const v8::MemorySpan<uint8_t> contents = view->GetContents(probe);
    if (contents.data() != probe.data()) return {contents.data(), contents.size()};
    return span_of(view->Buffer()->Data(), view->ByteOffset(), view->ByteLength());
  }
  if (buffer_->IsArrayBuffer()) {
    return span_of(buffer_.As<v8::ArrayBuffer>()->Data(), 0, buffer_.As<v8::ArrayBuffer>()->ByteLength());
  }
  return span_of(buffer_.As<v8::SharedArrayBuffer>()->Data(), 0, buffer_.As<v8::SharedArrayBuffer>()->ByteLength());
}

HeldMutableBytes BufferParam::hold() const { return {.view = bytes(), .owner = backing_store(buffer_)}; }

ByteView Param<ByteView>::get() {
  if (!buffer_->IsArrayBufferView()) return bytes();
  const v8::MemorySpan<uint8_t> contents = buffer_.As<v8::ArrayBufferView>()->GetContents(small_);
  return {contents.data(), contents.size()};
}

HeldBytes Param<HeldBytes>::get() const {
  const MutableByteView view = bytes();
  std::shared_ptr<v8::BackingStore> store = backing_store(buffer_);
  if (!store->IsResizableByUserJavaScript() || store->IsShared()) return {.view = view, .owner = std::move(store)};
  // Shrinking a resizable buffer unmaps its pages, even while it is held.
  auto copy = std::make_shared<std::vector<uint8_t>>(view.begin(), view.end());
  return {.view = *copy, .owner = copy};
}

}  // namespace rondo
