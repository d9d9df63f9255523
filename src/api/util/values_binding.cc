// What V8 knows about a value and JavaScript cannot ask. One call classifies a value, so that inspect
// and deep equality cross the boundary once for each object rather than once for each type they try.
#include <v8-external.h>
#include <v8-proxy.h>

#include "engine/binding.h"

namespace rondo {
namespace {

using Value = v8::Local<v8::Value>;
using Object = v8::Local<v8::Object>;

// The same numbers as Kind in kinds.ts.
enum class Kind : uint8_t {
  kOrdinary,
  kProxy,
  kFunction,
  kAsyncFunction,
  kGeneratorFunction,
  kAsyncGeneratorFunction,
  kArray,
  kTypedArray,
  kDataView,
  kArrayBuffer,
  kSharedArrayBuffer,
  kMap,
  kSet,
  kMapIterator,
  kSetIterator,
  kWeakMap,
  kWeakSet,
  kDate,
  kRegExp,
  kError,
  kPromise,
  kArguments,
  kGenerator,
  kNamespace,
  kExternal,
  kNumber,
  kString,
  kBoolean,
  kBigInt,
  kSymbol,
};

Kind function_kind(Value function) {
  if (function->IsGeneratorFunction()) {
    return function->IsAsyncFunction() ? Kind::kAsyncGeneratorFunction : Kind::kGeneratorFunction;
  }
  return function->IsAsyncFunction() ? Kind::kAsyncFunction : Kind::kFunction;
}

Kind classify(Value value) {
  if (value->IsArray()) return Kind::kArray;
  if (value->IsProxy()) return Kind::kProxy;
  if (value->IsFunction()) return function_kind(value);
  if (value->IsArrayBufferView()) return value->IsDataView() ? Kind::kDataView : Kind::kTypedArray;
  if (value->IsMap()) return Kind::kMap;
  if (value->IsSet()) return Kind::kSet;
  if (value->IsDate()) return Kind::kDate;
  if (value->IsRegExp()) return Kind::kRegExp;
  if (value->IsNativeError()) return Kind::kError;
  if (value->IsPromise()) return Kind::kPromise;
  if (value->IsArrayBuffer()) return Kind::kArrayBuffer;
  if (value->IsSharedArrayBuffer()) return Kind::kSharedArrayBuffer;
  if (value->IsMapIterator()) return Kind::kMapIterator;
  if (value->IsSetIterator()) return Kind::kSetIterator;
  if (value->IsWeakMap()) return Kind::kWeakMap;
  if (value->IsWeakSet()) return Kind::kWeakSet;
  if (value->IsArgumentsObject()) return Kind::kArguments;
  if (value->IsGeneratorObject()) return Kind::kGenerator;
  if (value->IsModuleNamespaceObject()) return Kind::kNamespace;
  if (value->IsExternal()) return Kind::kExternal;
  if (value->IsNumberObject()) return Kind::kNumber;
  if (value->IsStringObject()) return Kind::kString;
  if (value->IsBooleanObject()) return Kind::kBoolean;
  if (value->IsBigIntObject()) return Kind::kBigInt;
  if (value->IsSymbolObject()) return Kind::kSymbol;
  return Kind::kOrdinary;
}

int32_t kind_of(Value value) { return static_cast<int32_t>(classify(value)); }

bool is_proxy(Value value) { return value->IsProxy(); }

v8::MaybeLocal<v8::Array> named_keys(Realm& realm, Object object, bool hidden) {
  return object->GetPropertyNames(realm.context(), v8::KeyCollectionMode::kOwnOnly,
                                  hidden ? v8::ALL_PROPERTIES : v8::ONLY_ENUMERABLE, v8::IndexFilter::kSkipIndices);
}

std::optional<std::pair<Value, Value>> proxy_parts(Value value) {
  if (!value->IsProxy()) return std::nullopt;
  const auto proxy = value.As<v8::Proxy>();
  return std::pair{proxy->GetTarget(), proxy->GetHandler()};
}

std::optional<std::pair<bool, Value>> promise_outcome(v8::Local<v8::Promise> promise) {
  if (promise->State() == v8::Promise::kPending) return std::nullopt;
  return std::pair{promise->State() == v8::Promise::kRejected, promise->Result()};
}

void mark_handled(v8::Local<v8::Promise> promise) { promise->MarkAsHandled(); }

std::pair<v8::Local<v8::Array>, bool> preview_entries(v8::Isolate* isolate, Object object) {
  bool paired = false;
  v8::Local<v8::Array> entries;
  if (!object->PreviewEntries(&paired).ToLocal(&entries)) entries = v8::Array::New(isolate);
  return {entries, paired};
}

v8::Local<v8::String> constructor_name(Object object) { return object->GetConstructorName(); }

Value external_address(v8::Isolate* isolate, Value value) {
  const void* pointer =
      value->IsExternal() ? value.As<v8::External>()->Value(v8::kExternalPointerTypeTagDefault) : nullptr;
  return v8::BigInt::NewFromUnsigned(isolate, reinterpret_cast<uintptr_t>(pointer));
}

bool same_bytes(ByteView left, ByteView right) { return std::ranges::equal(left, right); }

constexpr std::array kBindings{
    expose<kind_of, "kindOf", "value">,
    expose<is_proxy, "isProxy", "value">,
    expose<named_keys, "namedKeys", "object", "hidden">,
    expose<proxy_parts, "proxyParts", "value">,
    expose<promise_outcome, "promiseOutcome", "promise">,
    expose<mark_handled, "markHandled", "promise">,
    expose<preview_entries, "previewEntries", "object">,
    expose<constructor_name, "constructorName", "object">,
    expose<external_address, "externalAddress", "value">,
    expose<same_bytes, "sameBytes", "left", "right">,
};

}  // namespace

BindingTable values_binding() { return kBindings; }

}  // namespace rondo
