// Modules and unbound scripts live in V8's heap but are not JavaScript values. A box is an object that holds one, so
// that TypeScript can keep it and the collector can trace it, which a C++ object with a persistent handle would
// prevent.
#pragma once

#include <v8-object.h>

#include <bit>

#include "engine/realm.h"

namespace rondo::modules {

// For the kinds of Data that V8 gives no Cast().
template <class T>
v8::Local<T> unchecked_cast(v8::Local<v8::Data> data) {
  return std::bit_cast<v8::Local<T>>(data);
}

class DataBox {
 public:
  enum class Kind : uint8_t { kModule, kScript };

  DataBox() = default;
  static v8::MaybeLocal<v8::Object> wrap(Realm& realm, Kind kind, v8::Local<v8::Data> data);
  // False unless the value is a box of that kind.
  bool open(v8::Local<v8::Value> value, Kind kind);

  [[nodiscard]] v8::Local<v8::Data> data() const { return object_->GetInternalField(kData); }
  // One more value, undefined at first.
  [[nodiscard]] v8::Local<v8::Value> companion() const { return object_->GetInternalField(kCompanion).As<v8::Value>(); }
  void set_companion(v8::Local<v8::Value> value) const { object_->SetInternalField(kCompanion, value); }

 private:
  enum Field : uint8_t { kKind, kData, kCompanion, kFieldCount };
  struct Template;

  v8::Local<v8::Object> object_;
};

}  // namespace rondo::modules
