// C++ values as JavaScript values. Add a type by specialising ToJs.
//
//   bool, integers, enums, double         boolean, number
//   std::string, string_view, Path        string, decoded as UTF-8
//   Bytes                                 ArrayBuffer, without a copy
//   std::optional<T>, std::nullptr_t      T or undefined, null
//   std::vector, array, pair, tuple       Array
//   std::variant                          whichever it holds
//   Record                                object
//   std::unique_ptr<Native>               opaque handle
//   Error                                 an Error, as a value
//   Result<T>, v8::MaybeLocal<T>          T, or the exception
#pragma once

#include <v8-container.h>
#include <v8-primitive.h>

#include <array>
#include <concepts>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/bytes.h"
#include "base/fd.h"
#include "base/record.h"
#include "engine/native.h"
#include "engine/realm.h"

namespace rondo {

using MaybeValue = v8::MaybeLocal<v8::Value>;

template <class T>
struct ToJs;

// Empty if an exception was thrown.
template <class T>
MaybeValue to_js(Realm& realm, T&& value) {
  return ToJs<std::decay_t<T>>::convert(realm, std::forward<T>(value));
}

// A property name, from ASCII.
v8::Local<v8::String> intern(v8::Isolate* isolate, std::string_view name);
// Throws ERR_STRING_TOO_LONG past V8's limit.
v8::MaybeLocal<v8::String> new_string(Realm& realm, std::string_view utf8);
Failure string_too_long();
void throw_error(Realm& realm, const Error& error);

// The value of a V8 MaybeLocal or Maybe as a Result, for use with TRY.
template <class T>
Result<v8::Local<T>> checked(v8::MaybeLocal<T> maybe) {
  if (maybe.IsEmpty()) return fail_thrown();
  return maybe.ToLocalChecked();
}
template <class T>
Result<T> checked(v8::Maybe<T> maybe) {
  if (maybe.IsNothing()) return fail_thrown();
  if constexpr (std::is_void_v<T>) {
    return {};
  } else {
    return maybe.FromJust();
  }
}

// Converts left to right, and stops at the first exception.
template <class... Values>
bool all_to_js(Realm& realm, [[maybe_unused]] v8::Local<v8::Value>* out, Values&&... values) {
  return (to_js(realm, std::forward<Values>(values)).ToLocal(out++) && ...);
}

template <>
struct ToJs<bool> {
  static MaybeValue convert(Realm& realm, bool value) { return v8::Boolean::New(realm.isolate(), value); }
};

template <class T>
  requires(std::is_arithmetic_v<T> || std::is_enum_v<T>)
struct ToJs<T> {
  static MaybeValue convert(Realm& realm, T value) {
    return v8::Number::New(realm.isolate(), static_cast<double>(value));
  }
};

template <class T>
  requires(std::same_as<T, std::string> || std::same_as<T, std::string_view> || std::same_as<T, const char*>)
struct ToJs<T> {
  static MaybeValue convert(Realm& realm, std::string_view text) { return new_string(realm, text); }
};

template <>
struct ToJs<Path> {
  static MaybeValue convert(Realm& realm, const Path& path) { return new_string(realm, path.text); }
};

template <>
struct ToJs<Bytes> {
  static MaybeValue convert(Realm& realm, Bytes bytes);
};

template <>
struct ToJs<Error> {
  static MaybeValue convert(Realm& realm, const Error& error);
};

template <>
struct ToJs<std::nullptr_t> {
  static MaybeValue convert(Realm& realm, std::nullptr_t) { return v8::Null(realm.isolate()); }
};

template <class T>
struct ToJs<v8::Local<T>> {
  static MaybeValue convert(Realm& /*realm*/, v8::Local<T> value) { return value; }
};

template <class T>
struct ToJs<v8::MaybeLocal<T>> {
  static MaybeValue convert(Realm& /*realm*/, v8::MaybeLocal<T> value) { return value; }
};

template <std::derived_from<Native> T>
struct ToJs<std::unique_ptr<T>> {
  static MaybeValue convert(Realm& realm, std::unique_ptr<T> native) { return Native::wrap(realm, std::move(native)); }
};

template <class T>
struct ToJs<std::optional<T>> {
  static MaybeValue convert(Realm& realm, std::optional<T> value) {
    if (!value) return v8::Undefined(realm.isolate());
    return to_js(realm, std::move(*value));
  }
};

template <class... Ts>
struct ToJs<std::variant<Ts...>> {
  static MaybeValue convert(Realm& realm, std::variant<Ts...> value) {
    return std::visit([&](auto& held) { return to_js(realm, std::move(held)); }, value);
  }
};

template <class T>
struct ToJs<Result<T>> {
  static MaybeValue convert(Realm& realm, Result<T> result) {
    if (!result) {
      throw_error(realm, result.error());
      return {};
    }
    if constexpr (std::is_void_v<T>) {
      return v8::Undefined(realm.isolate());
    } else {
      return to_js(realm, std::move(*result));
    }
  }
};

template <class T>
struct ToJs<std::vector<T>> {
  static MaybeValue convert(Realm& realm, std::vector<T> items) {
    v8::LocalVector<v8::Value> elements(realm.isolate(), items.size());
    for (size_t i = 0; i < items.size(); ++i) {
      if (!to_js(realm, std::move(items[i])).ToLocal(&elements[i])) return {};
    }
    return v8::Array::New(realm.isolate(), elements.data(), elements.size());
  }
};

template <class T>
  requires requires { std::tuple_size<T>::value; }
struct ToJs<T> {
  static MaybeValue convert(Realm& realm, T tuple) {
    std::array<v8::Local<v8::Value>, std::tuple_size_v<T>> elements;
    auto convert_all = [&](auto&... items) { return all_to_js(realm, elements.data(), std::move(items)...); };
    if (!std::apply(convert_all, tuple)) return {};
    return v8::Array::New(realm.isolate(), elements.data(), elements.size());
  }
};

template <Record T>
struct ToJs<T> {
  static MaybeValue convert(Realm& realm, T record) {
    v8::Local<v8::Object> object = v8::Object::New(realm.isolate());
    auto define = [&](auto field) {
      v8::Local<v8::Value> value;
      return to_js(realm, std::move(record.*field.member)).ToLocal(&value) &&
             object->CreateDataProperty(realm.context(), intern(realm.isolate(), field.name), value).IsJust();
    };
    if (!std::apply([&](auto... field) { return (define(field) && ...); }, T::fields())) return {};
    return object;
  }
};

}  // namespace rondo
