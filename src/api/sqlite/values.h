// Values between JavaScript and SQLite. Nothing here runs the program's code.
#pragma once

#include "api/sqlite/connection.h"

namespace rondo::sqlite {

using Value = v8::Local<v8::Value>;

enum class Integers : uint8_t { kAsNumbers, kAsBigInts };

Result<Value> from_integer(v8::Isolate* isolate, int64_t integer, Integers integers);
Result<Value> from_sqlite(Realm& realm, sqlite3_value* value, Integers integers);
Result<Value> text_or_null(Realm& realm, const char* text);
// A Uint8Array with memory of its own.
Result<Value> copy_of(Realm& realm, const void* data, size_t size);

// SQLite gets its own copy of text and bytes.
Result<void> bind(Realm& realm, sqlite3_stmt* statement, int index, Value value);
// A value that SQLite has no type for becomes the call's error.
void give(Realm& realm, sqlite3_context* call, Value value);

}  // namespace rondo::sqlite
