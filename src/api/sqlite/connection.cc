#include "api/sqlite/connection.h"

#include "api/sqlite/values.h"
#include "base/owned.h"
#include "engine/library.h"

namespace rondo::sqlite {
namespace {

constexpr std::string_view kSqliteError = "ERR_SQLITE_ERROR";

MaybeValue error_value(Realm& realm, const Error& error) {
  if (error->code != kSqliteError) return to_js(realm, error);
  return call_library(realm, "api/sqlite/errors", "sqliteError", error->message, error->errnum,
                      sqlite3_errstr(error->errnum));
}

}  // namespace

Failure refuse(ErrorClass type, std::string_view code, std::string message) {
  return Failure(Error({.type = type, .message = std::move(message), .properties = {{"code", std::string(code)}}}));
}

Failure wrong_state(std::string message) { return refuse(ErrorClass::kError, "ERR_INVALID_STATE", std::move(message)); }

Failure failure(int status, sqlite3* db) {
  const bool is_explained = db != nullptr && (sqlite3_errcode(db) & 0xff) == (status & 0xff);
  return Failure(Error({.code = std::string(kSqliteError),
                        .message = is_explained ? sqlite3_errmsg(db) : sqlite3_errstr(status),
                        .errnum = is_explained ? sqlite3_extended_errcode(db) : status}));
}

Result<void> throw_failure(Realm& realm, const Error& error) {
  v8::Local<v8::Value> value;
  if (error->type != ErrorClass::kThrown && error_value(realm, error).ToLocal(&value)) {
    realm.isolate()->ThrowException(value);
  }
  return fail_thrown();
}

WeakFunction::WeakFunction(v8::Isolate* isolate, std::optional<v8::Local<v8::Function>> function) {
  if (!function) return;
  function_.Reset(isolate, *function);
  function_.SetWeak();
}

Result<v8::Local<v8::Value>> WeakFunction::operator()(Realm& realm, std::span<v8::Local<v8::Value>> arguments) const {
  if (function_.IsEmpty()) return wrong_state("database is not open");
  v8::Isolate* isolate = realm.isolate();
  return checked(function_.Get(isolate)->Call(isolate, realm.context(), v8::Undefined(isolate),
                                              static_cast<int>(arguments.size()), arguments.data()));
}

Connection::Connection(Realm& realm, sqlite3* db) : realm_(realm), db_(db) {
  realm.state<Connections>().all.insert(this);
}

Connection::~Connection() { close(); }

Failure Connection::unusable() const {
  return wrong_state(db_ == nullptr ? "database is not open"
                                    : "database cannot be accessed from an authorizer callback");
}

Result<void> Connection::settle(const Error* error) {
  // V8 holds an exception already only if the thread is being stopped, or the stack is spent.
  if (error != nullptr && (*error)->type == ErrorClass::kThrown) {
    thrown_.Reset();
    return fail_thrown();
  }
  for (const auto& query : std::exchange(finished_queries_, {})) {
    call_back([&]() -> Result<void> {
      std::array<v8::Local<v8::Value>, 2> arguments;
      if (!all_to_js(realm_, arguments.data(), query.first, query.second)) return fail_thrown();
      if (listener_) TRY(listener_(realm_, arguments));
      return {};
    });
  }
  v8::Isolate* isolate = realm_.isolate();
  const v8::Global<v8::Value> thrown = std::move(thrown_);
  if (isolate->IsExecutionTerminating()) return fail_thrown();
  if (!thrown.IsEmpty()) {
    isolate->ThrowException(thrown.Get(isolate));
    return fail_thrown();
  }
  return error != nullptr ? throw_failure(realm_, *error) : Result<void>();
}

void Connection::keep_thrown(const Error& error, const v8::TryCatch& caught) {
  std::ignore = throw_failure(realm_, error);
  // After a termination this only marks the operation as failed.
  v8::Isolate* isolate = realm_.isolate();
  const bool has_value = caught.HasCaught() && !caught.HasTerminated();
  thrown_.Reset(isolate, has_value ? caught.Exception() : v8::Undefined(isolate).As<v8::Value>());
}

Connection::WatchSlot Connection::watch_schema(SchemaWatch::Guards otherwise) {
  return muted([&] {
    const bool checks_type = type_checks_.is_one_running(db_);
    return std::make_unique<SchemaWatch>(db_, checks_type ? SchemaWatch::Guards::kEverything : otherwise);
  });
}

Result<void> Connection::check_schema(SchemaWatch& watch) {
  if (!muted([&] { return watch.has_upset_one(); })) return {};
  return wrong_state("the schema was changed while a statement that depends on it was running");
}

void Connection::close() {
  if (db_ == nullptr) return;
  const Hold hold(*this);
  is_muted_ = true;
  watch_.reset();
  sqlite3_set_authorizer(db_, nullptr, nullptr);
  sqlite3_trace_v2(db_, 0, nullptr, nullptr);
  for (Dependent* dependent : dependents_) dependent->release();
  free_orphans();
  // SQLite puts off the close until the backups are done, and they would wait for the transaction.
  if (has_backups() && sqlite3_get_autocommit(db_) == 0) sqlite3_exec(db_, "ROLLBACK", nullptr, nullptr, nullptr);
  sqlite3_close_v2(std::exchange(db_, nullptr));
  realm_.state<Connections>().all.erase(this);
}

void Connection::release_statements() {
  for (Dependent* dependent : dependents_) {
    if (dependent->is_statement()) dependent->release();
  }
  free_orphans();
}

void Connection::discard(sqlite3_stmt* statement) {
  const Hold hold(*this);
  // To stop a statement may commit, which must not happen in the middle of something else.
  if (depth_ == 1 || sqlite3_stmt_busy(statement) == 0) return free(statement);
  orphans_.emplace_back(statement);
}

void Connection::discard(sqlite3_session* session) {
  const Hold hold(*this);
  orphans_.emplace_back(session);
}

void Connection::free(Orphan orphan) {
  const bool was_muted = std::exchange(is_muted_, true);
  if (auto* const* statement = std::get_if<sqlite3_stmt*>(&orphan)) {
    type_checks_.forget(*statement);
    sqlite3_finalize(*statement);
  } else {
    sqlite3session_delete(std::get<sqlite3_session*>(orphan));
  }
  is_muted_ = was_muted;
}

void Connection::free_orphans() {
  for (const Orphan orphan : std::exchange(orphans_, {})) free(orphan);
}

void Connection::set_authorizer(WeakFunction authorizer) {
  auto ask = [](void* self, int action, const char* first, const char* second, const char* schema,
                const char* trigger) {
    auto& connection = *static_cast<Connection*>(self);
    if (connection.is_muted_) return SQLITE_OK;  // the SQL is not the program's
    int verdict = SQLITE_DENY;
    auto call = [&]() -> Result<void> {
      Realm& realm = connection.realm_;
      std::array<v8::Local<v8::Value>, 5> arguments{
          v8::Integer::New(realm.isolate(), action), TRY(text_or_null(realm, first)), TRY(text_or_null(realm, second)),
          TRY(text_or_null(realm, schema)), TRY(text_or_null(realm, trigger))};
      const v8::Local<v8::Value> answer = TRY(connection.authorizer_(realm, arguments));
      if (!answer->IsInt32()) {
        return fail(ErrorClass::kTypeError, "", "Authorizer callback must return an integer authorization code");
      }
      const int code = answer.As<v8::Int32>()->Value();
      if (code < SQLITE_OK || code > SQLITE_IGNORE) {
        return fail(ErrorClass::kRangeError, "", "Authorizer callback returned a invalid authorization code");
      }
      verdict = code;
      return {};
    };
    connection.call_back(call, Access::kNone);
    return verdict;
  };
  authorizer_ = std::move(authorizer);
  sqlite3_set_authorizer(db_, authorizer_ ? +ask : nullptr, this);
}

void Connection::set_listener(WeakFunction listener) {
  auto note = [](unsigned /*event*/, void* self, void* query, void* nanoseconds) {
    auto& connection = *static_cast<Connection*>(self);
    if (connection.is_muted_) return 0;
    auto* statement = static_cast<sqlite3_stmt*>(query);
    const Owned<char, sqlite3_free> expanded(sqlite3_expanded_sql(statement));
    const char* sql = expanded ? expanded.get() : sqlite3_sql(statement);
    if (sql != nullptr) connection.finished_queries_.emplace_back(sql, *static_cast<int64_t*>(nanoseconds));
    return 0;
  };
  listener_ = std::move(listener);
  sqlite3_trace_v2(db_, listener_ ? SQLITE_TRACE_PROFILE : 0, note, this);
}

}  // namespace rondo::sqlite
