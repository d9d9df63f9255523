// Node-API: making, throwing and catching errors.
#include "api/napi/env.h"

using namespace rondo;
using namespace rondo::napi;

namespace {

using MakeError = v8::Local<v8::Value> (*)(v8::Local<v8::String> message, v8::Local<v8::Value> options);

napi_status create(napi_env env, MakeError make, napi_value code, napi_value message, napi_value* result) {
  auto body = [&] {
    if (!local(message)->IsString() || (code != nullptr && !local(code)->IsString())) return napi_string_expected;
    const auto error = make(local(message).As<v8::String>(), {}).As<v8::Object>();
    if (code != nullptr &&
        error->CreateDataProperty(env->context(), intern(env->isolate, "code"), local(code)).IsNothing()) {
      return napi_generic_failure;
    }
    return give(result, error);
  };
  return checked_call(env, body, message, result);
}

napi_status raise(napi_env env, MakeError make, const char* code, const char* message) {
  napi_value code_value = nullptr;
  napi_value message_value = nullptr;
  napi_value error = nullptr;
  napi_status status = napi_create_string_utf8(env, message, NAPI_AUTO_LENGTH, &message_value);
  if (status == napi_ok && code != nullptr) status = napi_create_string_utf8(env, code, NAPI_AUTO_LENGTH, &code_value);
  if (status == napi_ok) status = create(env, make, code_value, message_value, &error);
  return status == napi_ok ? napi_throw(env, error) : status;
}

}  // namespace

#define RONDO_NAPI_ERROR(create_name, throw_name, Class)                                           \
  napi_status create_name(napi_env env, napi_value code, napi_value message, napi_value* result) { \
    return create(env, v8::Exception::Class, code, message, result);                               \
  }                                                                                                \
  napi_status throw_name(napi_env env, const char* code, const char* message) {                    \
    return raise(env, v8::Exception::Class, code, message);                                        \
  }
RONDO_NAPI_ERROR(napi_create_error, napi_throw_error, Error)
RONDO_NAPI_ERROR(napi_create_type_error, napi_throw_type_error, TypeError)
RONDO_NAPI_ERROR(napi_create_range_error, napi_throw_range_error, RangeError)
RONDO_NAPI_ERROR(node_api_create_syntax_error, node_api_throw_syntax_error, SyntaxError)

napi_status napi_throw(napi_env env, napi_value error) {
  return script_call(env, [&] { return env->pending.Reset(env->isolate, local(error)), napi_ok; }, error);
}

napi_status napi_is_exception_pending(napi_env env, bool* result) {
  return produce(env, result, [&] { return !env->pending.IsEmpty(); });
}

napi_status napi_get_and_clear_last_exception(napi_env env, napi_value* result) {
  if (env != nullptr && env->pending.IsEmpty()) return napi_get_undefined(env, result);
  return produce(env, result, [&] { return std::exchange(env->pending, {}).Get(env->isolate); });
}
