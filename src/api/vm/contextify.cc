// The sandbox is consulted first, and the real global object, which holds the language's builtins, after it. What is
// declared goes to both: V8 decides from the real one whether a declaration clashes and whether it can be deleted.
#include "api/vm/contextify.h"

#include <v8-template.h>

#include "api/fetch/wasm_streaming.h"
#include "engine/library.h"

namespace rondo::vm {
namespace {

using v8::Intercepted;
using Key = v8::Local<v8::Name>;
using Value = v8::Local<v8::Value>;
template <class T>
using Info = v8::PropertyCallbackInfo<T>;

// Slot 0 is V8's.
enum Slot : uint8_t { kSandboxSlot = 1, kMicrotasksSlot, kAllowsWasmSlot };

Value slot_of(v8::Local<v8::Context> context, Slot slot) {
  if (context->GetNumberOfEmbedderDataFields() <= slot) return v8::Undefined(v8::Isolate::GetCurrent());
  return context->GetEmbedderDataV2(slot).As<v8::Value>();
}

// A queue must outlive its context, so the context holds the handle.
struct Microtasks : Native {
  std::unique_ptr<v8::MicrotaskQueue> queue;
};

struct Mirror {
  v8::Isolate* isolate;
  v8::Local<v8::Context> context;
  v8::Local<v8::Object> sandbox;  // empty while V8 is still setting the context up

  template <class T>
  explicit Mirror(const Info<T>& info)
      : isolate(info.GetIsolate()), context(info.HolderV2()->GetCreationContextChecked(isolate)) {
    if (const Value held = slot_of(context, kSandboxSlot); held->IsObject()) sandbox = held.As<v8::Object>();
  }

  explicit operator bool() const { return !sandbox.IsEmpty(); }
  // An interceptor that has thrown must say that it took the operation.
  [[nodiscard]] Intercepted pass_on() const {
    return isolate->HasPendingException() ? Intercepted::kYes : Intercepted::kNo;
  }

  [[nodiscard]] bool has(v8::Local<v8::Object> object, Key key, v8::PropertyAttribute attribute) const {
    return (object->GetRealNamedPropertyAttributes(context, key).FromMaybe(v8::None) & attribute) != 0;
  }
};

Intercepted get(Key key, const Info<v8::Value>& info) {
  const Mirror mirror(info);
  Value value;
  if (!mirror || !mirror.sandbox->GetRealNamedProperty(mirror.context, key).ToLocal(&value)) return mirror.pass_on();
  info.GetReturnValue().Set(value == mirror.sandbox ? mirror.context->Global().As<v8::Value>() : value);
  return Intercepted::kYes;
}

Intercepted set(Key key, Value value, const Info<void>& info) {
  const Mirror mirror(info);
  if (!mirror) return Intercepted::kNo;
  const auto real = mirror.context->Global()->GetRealNamedPropertyAttributes(mirror.context, key);
  if ((real.FromMaybe(v8::None) & v8::ReadOnly) != 0) return mirror.pass_on();
  const auto held = mirror.sandbox->GetRealNamedPropertyAttributes(mirror.context, key);
  if ((held.FromMaybe(v8::None) & v8::ReadOnly) != 0 || mirror.isolate->HasPendingException()) return mirror.pass_on();
  // As in Node, a symbol that the sandbox lacks stays inside the context.
  if (key->IsSymbol() && !mirror.sandbox->Has(mirror.context, key).FromMaybe(false)) return mirror.pass_on();
  if (mirror.sandbox->Set(mirror.context, key, value).IsNothing()) return mirror.pass_on();

  // A function may be a declaration, which V8 stores like any other value.
  const bool is_declared = real.IsJust() || value->IsFunction();
  // A setter has done all there is to do. A sandbox that is closed to new properties leaves them to the real object.
  const bool is_done = is_declared ? mirror.sandbox->HasRealNamedCallbackProperty(mirror.context, key).FromMaybe(false)
                                   : held.IsJust() || mirror.sandbox->IsProxy() ||
                                         mirror.sandbox->Has(mirror.context, key).FromMaybe(false);
  return is_done ? Intercepted::kYes : mirror.pass_on();
}

Intercepted query(Key key, const Info<v8::Integer>& info) {
  const Mirror mirror(info);
  v8::PropertyAttribute attributes = v8::None;
  if (!mirror) return Intercepted::kNo;
  const bool is_present = mirror.sandbox->HasOwnProperty(mirror.context, key).FromMaybe(false);
  if (!is_present || !mirror.sandbox->GetPropertyAttributes(mirror.context, key).To(&attributes))
    return mirror.pass_on();
  info.GetReturnValue().Set(static_cast<int32_t>(attributes));
  return Intercepted::kYes;
}

Intercepted describe(Key key, const Info<v8::Value>& info) {
  const Mirror mirror(info);
  Value descriptor;
  if (!mirror || !mirror.sandbox->GetOwnPropertyDescriptor(mirror.context, key).ToLocal(&descriptor) ||
      !descriptor->IsObject())
    return mirror.pass_on();
  info.GetReturnValue().Set(descriptor);
  return Intercepted::kYes;
}

Intercepted define(Key key, const v8::PropertyDescriptor& given, const Info<void>& info) {
  const Mirror mirror(info);
  const v8::Local<v8::Object> global = mirror.context->Global();
  if (!mirror || (mirror.has(global, key, v8::ReadOnly) && mirror.has(global, key, v8::DontDelete)))
    return mirror.pass_on();

  // V8 takes a descriptor by mutable reference and cannot copy one. An empty handle stands for an absent field.
  auto define_as = [&](v8::PropertyDescriptor&& copy) {
    if (given.has_enumerable()) copy.set_enumerable(given.enumerable());
    if (given.has_configurable()) copy.set_configurable(given.configurable());
    std::ignore = mirror.sandbox->DefineProperty(mirror.context, key, copy);
  };
  const Value value = given.has_value() ? given.value() : Value();
  if (given.has_get() || given.has_set()) {
    define_as({given.has_get() ? given.get() : Value(), given.has_set() ? given.set() : Value()});
  } else if (given.has_writable()) {
    define_as({value, given.writable()});
  } else if (given.has_value()) {
    define_as(v8::PropertyDescriptor(value));
  } else {
    define_as({});
  }
  return mirror.pass_on();
}

Intercepted remove(Key key, const Info<v8::Boolean>& info) {
  const Mirror mirror(info);
  if (!mirror || mirror.sandbox->Delete(mirror.context, key).FromMaybe(true)) return mirror.pass_on();
  info.GetReturnValue().Set(false);
  return Intercepted::kYes;
}

// V8 asks for indices and names separately, and drops the keys that are not enumerable by itself.
template <bool Indices>
void enumerate(const Info<v8::Array>& info) {
  const Mirror mirror(info);
  v8::Local<v8::Array> keys;
  if (!mirror || !mirror.sandbox->GetOwnPropertyNames(mirror.context, v8::ALL_PROPERTIES).ToLocal(&keys)) return;
  v8::LocalVector<v8::Value> wanted(mirror.isolate);
  for (uint32_t i = 0; i < keys->Length(); ++i) {
    Value key;
    if (!keys->Get(mirror.context, i).ToLocal(&key)) return;
    if (key->IsNumber() == Indices) wanted.push_back(key);
  }
  info.GetReturnValue().Set(v8::Array::New(mirror.isolate, wanted.data(), wanted.size()));
}

template <auto Named, class... Rest>
Intercepted by_index(uint32_t index, Rest... rest) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  return Named(intern(isolate, std::to_string(index)), rest...);
}

struct MirrorTemplate : ModuleState {
  explicit MirrorTemplate(Realm& realm) {
    const v8::Local<v8::ObjectTemplate> made = v8::ObjectTemplate::New(realm.isolate());
    made->SetHandler(v8::NamedPropertyHandlerConfiguration(get, set, query, remove, enumerate<false>, define, describe,
                                                           {}, v8::PropertyHandlerFlags::kHasDontDeleteProperty));
    made->SetHandler(v8::IndexedPropertyHandlerConfiguration(
        by_index<get, const Info<v8::Value>&>, by_index<set, Value, const Info<void>&>,
        by_index<query, const Info<v8::Integer>&>, by_index<remove, const Info<v8::Boolean>&>, enumerate<true>,
        by_index<define, const v8::PropertyDescriptor&, const Info<void>&>,
        by_index<describe, const Info<v8::Value>&>));
    shape.Reset(realm.isolate(), made);
  }
  v8::Global<v8::ObjectTemplate> shape;
};

bool allows_wasm(v8::Local<v8::Context> context, v8::Local<v8::String> /*source*/) {
  return !slot_of(context, kAllowsWasmSlot)->IsFalse();
}

}  // namespace

Result<v8::Local<v8::Object>> create_context(Realm& realm, std::optional<v8::Local<v8::Object>> sandbox,
                                             ContextOptions options) {
  v8::Isolate* isolate = realm.isolate();
  v8::MicrotaskQueue* queue = nullptr;
  Value queue_owner = v8::Undefined(isolate);
  if (options.owns_microtasks) {
    auto microtasks = std::make_unique<Microtasks>();
    microtasks->queue = v8::MicrotaskQueue::New(isolate, v8::MicrotasksPolicy::kExplicit);
    queue = microtasks->queue.get();
    queue_owner = TRY(checked(Native::wrap(realm, std::move(microtasks))));
  }
  const auto shape = sandbox ? realm.state<MirrorTemplate>().shape.Get(isolate) : v8::Local<v8::ObjectTemplate>();
  const v8::Local<v8::Context> context = v8::Context::New(isolate, nullptr, shape, {}, {}, queue);
  if (context.IsEmpty()) {
    return isolate->HasPendingException() ? fail_thrown()
                                          : fail(ErrorClass::kRangeError, "", "Could not create a context");
  }
  context->SetSecurityToken(realm.context()->GetSecurityToken());
  // Before it has a sandbox, which could answer for the builtins.
  TRY(checked(call_library(realm, "engine/json_parse", "mendJsonParse", context->Global())));
  TRY(let_wasm_read_responses(context));
  context->AllowCodeGenerationFromStrings(options.allows_eval);
  context->SetEmbedderDataV2(kSandboxSlot, sandbox ? sandbox->As<v8::Value>() : v8::Undefined(isolate).As<v8::Value>());
  context->SetEmbedderDataV2(kMicrotasksSlot, queue_owner);
  context->SetEmbedderDataV2(kAllowsWasmSlot, v8::Boolean::New(isolate, options.allows_wasm));
  if (!options.allows_wasm) isolate->SetAllowWasmCodeGenerationCallback(allows_wasm);
  return context->Global();
}

v8::MicrotaskQueue* own_microtasks(v8::Local<v8::Context> context) {
  return slot_of(context, kMicrotasksSlot)->IsObject() ? context->GetMicrotaskQueue() : nullptr;
}

}  // namespace rondo::vm
