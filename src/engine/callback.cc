#include "engine/callback.h"

#include "engine/door.h"

namespace rondo {

Callback::Callback(Realm& realm, v8::Local<v8::Function> function) {
  v8::Isolate* isolate = realm.isolate();
  target_ = std::make_unique<Target>(realm, v8::Global<v8::Function>(isolate, function));
  const auto context = isolate->GetContinuationPreservedEmbedderDataV2().As<v8::Value>();
  if (!context->IsUndefined()) target_->context.Reset(isolate, context);
}

void Callback::enter(std::span<v8::Local<v8::Value>> values) const {
  Realm& realm = target_->realm;
  v8::Isolate* isolate = realm.isolate();
  values[0] = target_->context.IsEmpty() ? v8::Undefined(isolate).As<v8::Value>() : target_->context.Get(isolate);
  values[1] = target_->function.Get(isolate);
  realm.state<Door>().run_callback(values);
}

void Callback::fail_conversion(const v8::TryCatch& conversion) const {
  if (!conversion.HasCaught() || conversion.HasTerminated()) return;
  std::array<v8::Local<v8::Value>, kReserved + 1> values;
  values.back() = conversion.Exception();
  enter(values);
}

bool Param<Callback>::load(const Argument& argument) {
  if (!argument.value->IsFunction()) return argument.reject("function");
  Realm& realm = argument.realm;
  value = Callback(realm, argument.value.As<v8::Function>());
  auto& door = realm.state<Door>();
  if (!door.is_tracked()) return true;
  v8::Local<v8::Value> ticket;
  if (!door.issue_ticket().ToLocal(&ticket)) return false;
  value.target_->context.Reset(realm.isolate(), ticket);
  return true;
}

}  // namespace rondo
