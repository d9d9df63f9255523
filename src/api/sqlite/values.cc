#include "api/sqlite/values.h"

#include "api/buffer/codec.h"

namespace rondo::sqlite {
namespace {

// These are not statuses of SQLite's.
constexpr int kTooLarge = -1;
constexpr int kUnsupported = -2;

struct Parameter {
  sqlite3_stmt* statement;
  int index;

  int null() const { return sqlite3_bind_null(statement, index); }
  int integer(int64_t value) const { return sqlite3_bind_int64(statement, index, value); }
  int real(double value) const { return sqlite3_bind_double(statement, index, value); }
  int text(std::string_view text, sqlite3_destructor_type release) const {
    return sqlite3_bind_text64(statement, index, text.data(), text.size(), release, SQLITE_UTF8);
  }
  int blob(std::string_view bytes) const {
    return sqlite3_bind_blob64(statement, index, bytes.data(), bytes.size(), SQLITE_TRANSIENT);
  }
};

// SQLite notes these failures in the call itself.
struct Answer {
  sqlite3_context* call;

  int null() const { return sqlite3_result_null(call), SQLITE_OK; }
  int integer(int64_t value) const { return sqlite3_result_int64(call, value), SQLITE_OK; }
  int real(double value) const { return sqlite3_result_double(call, value), SQLITE_OK; }
  int text(std::string_view text, sqlite3_destructor_type release) const {
    return sqlite3_result_text64(call, text.data(), text.size(), release, SQLITE_UTF8), SQLITE_OK;
  }
  int blob(std::string_view bytes) const {
    return sqlite3_result_blob64(call, bytes.data(), bytes.size(), SQLITE_TRANSIENT), SQLITE_OK;
  }
};

int write_text(v8::Isolate* isolate, v8::Local<v8::String> text, auto to) {
  std::array<uint8_t, 1536> room;
  if (static_cast<size_t>(text->Length()) * 3 <= room.size()) {
    return to.text(as_text({room.data(), write_string(isolate, text, Encoding::kUtf8, room)}), SQLITE_TRANSIENT);
  }
  Result<Bytes> bytes = string_to_bytes(isolate, text, Encoding::kUtf8);
  if (!bytes) return SQLITE_NOMEM;
  const size_t size = bytes->size();
  return to.text(as_text({bytes->release(), size}), std::free);
}

int write(Realm& realm, Value value, auto to) {
  if (value->IsString()) return write_text(realm.isolate(), value.As<v8::String>(), to);
  if (value->IsNullOrUndefined()) return to.null();
  if (value->IsNumber()) return to.real(value.As<v8::Number>()->Value());
  if (value->IsBigInt()) {
    bool is_exact = false;
    const int64_t integer = value.As<v8::BigInt>()->Int64Value(&is_exact);
    return is_exact ? to.integer(integer) : kTooLarge;
  }
  if (!value->IsArrayBufferView() && !value->IsArrayBuffer() && !value->IsSharedArrayBuffer()) return kUnsupported;
  Param<ByteView> buffer;
  std::ignore = buffer.load({realm, value, "value"});
  const ByteView bytes = buffer.get();
  return to.blob(bytes.empty() ? "" : as_text(bytes));  // a null pointer would mean NULL
}

Result<Value> from_text(Realm& realm, ByteView text) { return TRY(bytes_to_string(realm, text, Encoding::kUtf8)); }

}  // namespace

Result<Value> from_integer(v8::Isolate* isolate, int64_t integer, Integers integers) {
  constexpr int64_t kMaxSafe = (int64_t{1} << 53) - 1;
  if (integers == Integers::kAsBigInts) return v8::BigInt::New(isolate, integer);
  if (std::in_range<int32_t>(integer)) return v8::Integer::New(isolate, static_cast<int32_t>(integer));
  if (integer >= -kMaxSafe && integer <= kMaxSafe) return v8::Number::New(isolate, static_cast<double>(integer));
  return refuse(ErrorClass::kRangeError, "ERR_OUT_OF_RANGE",
                "Value is too large to be represented as a JavaScript number: " + std::to_string(integer));
}

Result<Value> from_sqlite(Realm& realm, sqlite3_value* value, Integers integers) {
  switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
      return from_integer(realm.isolate(), sqlite3_value_int64(value), integers);
    case SQLITE_FLOAT:
      return v8::Number::New(realm.isolate(), sqlite3_value_double(value));
    case SQLITE_TEXT: {
      const uint8_t* text = sqlite3_value_text(value);
      if (text == nullptr) return failure(SQLITE_NOMEM);
      return from_text(realm, {text, static_cast<size_t>(sqlite3_value_bytes(value))});
    }
    case SQLITE_BLOB: {
      const bool is_empty = sqlite3_value_bytes(value) == 0;
      const void* bytes = sqlite3_value_blob(value);
      if (bytes == nullptr && !is_empty) return failure(SQLITE_NOMEM);
      return copy_of(realm, bytes, sqlite3_value_bytes(value));
    }
    default:
      return v8::Null(realm.isolate());
  }
}

Result<Value> text_or_null(Realm& realm, const char* text) {
  if (text == nullptr) return v8::Null(realm.isolate());
  return from_text(realm, as_bytes(text));
}

Result<Value> copy_of(Realm& realm, const void* data, size_t size) {
  Bytes bytes = TRY(Bytes::copy_of({static_cast<const uint8_t*>(data), size}));
  return v8::Uint8Array::New(TRY(checked(to_js(realm, std::move(bytes)))).As<v8::ArrayBuffer>(), 0, size);
}

Result<void> bind(Realm& realm, sqlite3_stmt* statement, int index, Value value) {
  int status = write(realm, value, Parameter{statement, index});
  if (status == kUnsupported && value->IsBoolean())
    status = sqlite3_bind_int(statement, index, value->IsTrue() ? 1 : 0);
  if (status == SQLITE_OK) return {};
  if (status > 0) return failure(status, sqlite3_db_handle(statement));
  if (status == kTooLarge) {
    return refuse(ErrorClass::kTypeError, "ERR_INVALID_ARG_VALUE", "BigInt value is too large to bind.");
  }
  return refuse(ErrorClass::kTypeError, "ERR_INVALID_ARG_TYPE",
                "Provided value cannot be bound to SQLite parameter " + std::to_string(index) + ".");
}

void give(Realm& realm, sqlite3_context* call, Value value) {
  const int status = write(realm, value, Answer{call});
  if (status == SQLITE_OK) return;
  if (status == SQLITE_NOMEM) return sqlite3_result_error_nomem(call);
  if (status == kTooLarge) return sqlite3_result_error(call, "BigInt value is too large for SQLite", -1);
  if (value->IsPromise())
    return sqlite3_result_error(call, "Asynchronous user-defined functions are not supported", -1);
  sqlite3_result_error(call, "Returned JavaScript value cannot be converted to a SQLite value", -1);
}

}  // namespace rondo::sqlite
