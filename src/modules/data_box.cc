#include "modules/data_box.h"

#include <v8-primitive.h>
#include <v8-template.h>

namespace rondo::modules {

struct DataBox::Template : ModuleState {
  explicit Template(Realm& realm) {
    const v8::Local<v8::ObjectTemplate> made = v8::ObjectTemplate::New(realm.isolate());
    made->SetInternalFieldCount(kFieldCount);
    shape.Reset(realm.isolate(), made);
  }
  v8::Global<v8::ObjectTemplate> shape;
};

v8::MaybeLocal<v8::Object> DataBox::wrap(Realm& realm, Kind kind, v8::Local<v8::Data> data) {
  v8::Local<v8::Object> box;
  if (!realm.state<Template>().shape.Get(realm.isolate())->NewInstance(realm.context()).ToLocal(&box)) return {};
  box->SetInternalField(kKind, v8::Integer::New(realm.isolate(), static_cast<int>(kind)));
  box->SetInternalField(kData, data);
  return box;
}

bool DataBox::open(v8::Local<v8::Value> value, Kind kind) {
  if (!value->IsObject() || value.As<v8::Object>()->InternalFieldCount() != kFieldCount) return false;
  object_ = value.As<v8::Object>();
  const auto tag = object_->GetInternalField(kKind).As<v8::Value>();
  return tag->IsInt32() && tag.As<v8::Int32>()->Value() == static_cast<int>(kind);
}

}  // namespace rondo::modules
