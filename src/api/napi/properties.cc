// Node-API: the properties of objects, and classes.
#include "api/napi/env.h"

using namespace rondo;
using namespace rondo::napi;

namespace {

using Object = v8::Local<v8::Object>;
using Value = v8::Local<v8::Value>;

constexpr bool* kUnwanted = nullptr;

// As in JavaScript, a primitive other than null or undefined is boxed.
template <class Body, class... Pointers>
napi_status on_object(napi_env env, napi_value value, Body body, Pointers... required) {
  auto call = [&] {
    Object object;
    return local(value)->ToObject(env->context()).ToLocal(&object) ? body(object) : napi_object_expected;
  };
  return script_call(env, call, value, required...);
}

napi_value key_of(napi_env env, const char* name) {
  return missing(env, name) ? nullptr : handle(env->keys.get(env->isolate, name).FromMaybe(Value()));
}

// A method of a class takes its `this` for one of its own instances, so V8 must refuse any other `receiver`.
napi_status define(napi_env env, Object object, const napi_property_descriptor& property,
                   v8::Local<v8::Signature> receiver = {}) {
  napi_value key = property.utf8name != nullptr ? key_of(env, property.utf8name) : property.name;
  if (key == nullptr || !local(key)->IsName()) return napi_name_expected;
  auto function = [&](napi_callback callback) {
    if (callback == nullptr) return Value(v8::Undefined(env->isolate));
    const auto maybe = receiver.IsEmpty() || callback != property.method
                           ? make_function(env, callback, property.data)
                           : make_template(env, callback, property.data, receiver)->GetFunction(env->context());
    v8::Local<v8::Function> made;
    if (!maybe.ToLocal(&made)) return Value(v8::Undefined(env->isolate));
    if (local(key)->IsString()) made->SetName(local(key).As<v8::String>());
    return Value(made);
  };
  auto apply = [&](v8::PropertyDescriptor descriptor) {
    descriptor.set_enumerable((property.attributes & napi_enumerable) != 0);
    descriptor.set_configurable((property.attributes & napi_configurable) != 0);
    return object->DefineProperty(env->context(), local(key).As<v8::Name>(), descriptor).FromMaybe(false)
               ? napi_ok
               : napi_invalid_arg;
  };
  if (property.getter != nullptr || property.setter != nullptr) {
    return apply({function(property.getter), function(property.setter)});
  }
  const Value value =
      property.method == nullptr && property.value != nullptr ? local(property.value) : function(property.method);
  return apply({value, (property.attributes & napi_writable) != 0});
}

napi_status set_integrity(napi_env env, napi_value value, v8::IntegrityLevel level) {
  return on_object(env, value,
                   [&](Object object) { return give(kUnwanted, object->SetIntegrityLevel(env->context(), level)); });
}

}  // namespace

napi_status napi_set_property(napi_env env, napi_value object, napi_value key, napi_value value) {
  auto body = [&](Object target) { return give(kUnwanted, target->Set(env->context(), local(key), local(value))); };
  return on_object(env, object, body, key, value);
}

napi_status napi_get_property(napi_env env, napi_value object, napi_value key, napi_value* result) {
  return on_object(
      env, object, [&](Object target) { return give(result, target->Get(env->context(), local(key))); }, key, result);
}

napi_status napi_has_property(napi_env env, napi_value object, napi_value key, bool* result) {
  return on_object(
      env, object, [&](Object target) { return give(result, target->Has(env->context(), local(key))); }, key, result);
}

napi_status napi_delete_property(napi_env env, napi_value object, napi_value key, bool* result) {
  return on_object(
      env, object, [&](Object target) { return give(result, target->Delete(env->context(), local(key))); }, key);
}

napi_status napi_has_own_property(napi_env env, napi_value object, napi_value key, bool* result) {
  auto body = [&](Object target) {
    if (!local(key)->IsName()) return napi_name_expected;
    return give(result, target->HasOwnProperty(env->context(), local(key).As<v8::Name>()));
  };
  return on_object(env, object, body, key, result);
}

napi_status napi_set_named_property(napi_env env, napi_value object, const char* utf8name, napi_value value) {
  return napi_set_property(env, object, key_of(env, utf8name), value);
}

napi_status napi_get_named_property(napi_env env, napi_value object, const char* utf8name, napi_value* result) {
  return napi_get_property(env, object, key_of(env, utf8name), result);
}

napi_status napi_has_named_property(napi_env env, napi_value object, const char* utf8name, bool* result) {
  return napi_has_property(env, object, key_of(env, utf8name), result);
}

napi_status napi_set_element(napi_env env, napi_value object, uint32_t index, napi_value value) {
  auto body = [&](Object target) { return give(kUnwanted, target->Set(env->context(), index, local(value))); };
  return on_object(env, object, body, value);
}

napi_status napi_get_element(napi_env env, napi_value object, uint32_t index, napi_value* result) {
  return on_object(
      env, object, [&](Object target) { return give(result, target->Get(env->context(), index)); }, result);
}

napi_status napi_has_element(napi_env env, napi_value object, uint32_t index, bool* result) {
  return on_object(
      env, object, [&](Object target) { return give(result, target->Has(env->context(), index)); }, result);
}

napi_status napi_delete_element(napi_env env, napi_value object, uint32_t index, bool* result) {
  return on_object(env, object, [&](Object target) { return give(result, target->Delete(env->context(), index)); });
}

napi_status napi_get_all_property_names(napi_env env, napi_value object, napi_key_collection_mode key_mode,
                                        napi_key_filter key_filter, napi_key_conversion key_conversion,
                                        napi_value* result) {
  static_assert(+napi_key_writable == +v8::ONLY_WRITABLE && +napi_key_enumerable == +v8::ONLY_ENUMERABLE &&
                +napi_key_configurable == +v8::ONLY_CONFIGURABLE && +napi_key_skip_strings == +v8::SKIP_STRINGS &&
                +napi_key_skip_symbols == +v8::SKIP_SYMBOLS);
  auto body = [&](Object target) {
    const auto mode =
        key_mode == napi_key_own_only ? v8::KeyCollectionMode::kOwnOnly : v8::KeyCollectionMode::kIncludePrototypes;
    const auto conversion = key_conversion == napi_key_keep_numbers ? v8::KeyConversionMode::kKeepNumbers
                                                                    : v8::KeyConversionMode::kConvertToString;
    return give(result, target->GetPropertyNames(env->context(), mode, static_cast<v8::PropertyFilter>(key_filter),
                                                 v8::IndexFilter::kIncludeIndices, conversion));
  };
  return on_object(env, object, body, result);
}

napi_status napi_get_property_names(napi_env env, napi_value object, napi_value* result) {
  const auto filter = static_cast<napi_key_filter>(napi_key_enumerable | napi_key_skip_symbols);
  return napi_get_all_property_names(env, object, napi_key_include_prototypes, filter, napi_key_numbers_to_strings,
                                     result);
}

napi_status napi_get_prototype(napi_env env, napi_value object, napi_value* result) {
  return on_object(env, object, [&](Object target) { return give(result, target->GetPrototypeV2()); }, result);
}

napi_status node_api_set_prototype(napi_env env, napi_value object, napi_value value) {
  auto body = [&](Object target) {
    return target->SetPrototypeV2(env->context(), local(value)).FromMaybe(false) ? napi_ok : napi_generic_failure;
  };
  return on_object(env, object, body, value);
}

napi_status node_api_create_object_with_properties(napi_env env, napi_value prototype_or_null, const napi_value* names,
                                                   const napi_value* values, size_t count, napi_value* result) {
  auto body = [&] {
    const v8::Local<v8::Value> prototype =
        prototype_or_null != nullptr ? local(prototype_or_null) : v8::Null(env->isolate).As<v8::Value>();
    if ((count > 0 && missing(names, values)) || !(prototype->IsNull() || prototype->IsObject()))
      return napi_invalid_arg;
    v8::LocalVector<v8::Name> keys(env->isolate);
    v8::LocalVector<v8::Value> members(env->isolate);
    for (size_t i = 0; i < count; ++i) {
      if (!local(names[i])->IsName()) return napi_name_expected;
      keys.push_back(local(names[i]).As<v8::Name>());
      members.push_back(local(values[i]));
    }
    return give(result, v8::Object::New(env->isolate, prototype, keys.data(), members.data(), count));
  };
  return checked_call(env, body, result);
}

napi_status napi_object_freeze(napi_env env, napi_value object) {
  return set_integrity(env, object, v8::IntegrityLevel::kFrozen);
}

napi_status napi_object_seal(napi_env env, napi_value object) {
  return set_integrity(env, object, v8::IntegrityLevel::kSealed);
}

napi_status napi_define_properties(napi_env env, napi_value object, size_t property_count,
                                   const napi_property_descriptor* properties) {
  return on_object(env, object, [&](Object target) {
    napi_status status = property_count > 0 && properties == nullptr ? napi_invalid_arg : napi_ok;
    for (size_t i = 0; i < property_count && status == napi_ok; ++i) status = define(env, target, properties[i]);
    return status;
  });
}

napi_status napi_define_class(napi_env env, const char* utf8name, size_t length, napi_callback constructor, void* data,
                              size_t property_count, const napi_property_descriptor* properties, napi_value* result) {
  auto body = [&] {
    if (property_count > 0 && properties == nullptr) return napi_invalid_arg;
    v8::Local<v8::String> name;
    if (!utf8(env, utf8name, length).ToLocal(&name)) return napi_generic_failure;
    const v8::Local<v8::FunctionTemplate> shape = make_template(env, constructor, data);
    shape->SetClassName(name);
    const v8::Local<v8::Signature> instances = v8::Signature::New(env->isolate, shape);
    napi_value prototype = nullptr;
    napi_status status = give(result, shape->GetFunction(env->context()));
    if (status == napi_ok) status = napi_get_named_property(env, *result, "prototype", &prototype);
    for (size_t i = 0; i < property_count && status == napi_ok; ++i) {
      const bool is_static = (properties[i].attributes & napi_static) != 0;
      status = is_static ? define(env, local(*result).As<v8::Object>(), properties[i])
                         : define(env, local(prototype).As<v8::Object>(), properties[i], instances);
    }
    return status;
  };
  return script_call(env, body, utf8name, constructor, result);
}
