// Sessions, which record changes, and the changesets that carry those to another database.
#include "api/sqlite/values.h"
#include "base/owned.h"

namespace rondo {
namespace {

using namespace sqlite;

class Session final : public Native, Dependent {
 public:
  Session(std::shared_ptr<Connection> connection, sqlite3_session* session)
      : connection_(std::move(connection)), session_(session) {
    connection_->remember(*this);
  }
  ~Session() override {
    release();
    connection_->forget(*this);
  }

  static Result<std::unique_ptr<Session>> create(Database& database, const std::string& schema,
                                                 std::optional<std::string> table) {
    Connection& connection = *database.connection;
    return connection.use([&]() -> Result<std::unique_ptr<Session>> {
      sqlite3_session* created = nullptr;
      TRY(connection.check(sqlite3session_create(connection.db(), schema.c_str(), &created)));
      auto session = std::make_unique<Session>(database.connection, created);
      TRY(connection.check(sqlite3session_attach(created, table ? table->c_str() : nullptr)));
      return session;
    });
  }

  bool is_open() const { return session_ != nullptr; }

  Result<Value> changes(Realm& realm, bool is_patchset) {
    if (!is_open()) return wrong_state("session is not open");
    auto write = [&]() -> Result<Value> {
      int size = 0;
      void* bytes = nullptr;
      const int status = (is_patchset ? sqlite3session_patchset : sqlite3session_changeset)(session_, &size, &bytes);
      const Owned<void, sqlite3_free> owned(bytes);
      TRY(connection_->check(status));
      return copy_of(realm, bytes, size);
    };
    // A change made by a callback would alter the table that this walks.
    return connection_->use(write, Connection::Access::kNone);
  }

  Result<void> close() {
    if (!is_open()) return wrong_state("session is not open");
    if (connection_->is_in_use()) return wrong_state("session cannot be closed while in a callback");
    release();
    return {};
  }

 private:
  void release() override {
    if (session_ != nullptr) connection_->discard(std::exchange(session_, nullptr));
  }
  [[nodiscard]] bool is_statement() const override { return false; }

  std::shared_ptr<Connection> connection_;
  sqlite3_session* session_;
};

struct Application {
  Connection& connection;
  WeakFunction filter;
  WeakFunction on_conflict;
};

int wants_table(void* data, const char* table) {
  auto& application = *static_cast<Application*>(data);
  Connection& connection = application.connection;
  bool is_wanted = false;
  if (connection.has_thrown()) return 0;
  connection.call_back([&]() -> Result<void> {
    Value name = TRY(text_or_null(connection.realm(), table));
    is_wanted = TRY(application.filter(connection.realm(), {&name, 1}))->BooleanValue(connection.realm().isolate());
    return {};
  });
  return is_wanted ? 1 : 0;
}

int resolve_conflict(void* data, int kind, sqlite3_changeset_iter* /*change*/) {
  auto& application = *static_cast<Application*>(data);
  Connection& connection = application.connection;
  int resolution = SQLITE_CHANGESET_ABORT;
  if (!application.on_conflict || connection.has_thrown()) return resolution;
  connection.call_back([&]() -> Result<void> {
    Value argument = v8::Integer::New(connection.realm().isolate(), kind);
    const Value answer = TRY(application.on_conflict(connection.realm(), {&argument, 1}));
    resolution = answer->IsInt32() ? answer.As<v8::Int32>()->Value() : -1;
    return {};
  });
  return resolution;
}

// False if a conflict made it give up.
Result<bool> apply(v8::Isolate* isolate, Database& database, ByteView changeset,
                   std::optional<v8::Local<v8::Function>> filter, std::optional<v8::Local<v8::Function>> on_conflict) {
  Connection& connection = *database.connection;
  return connection.use([&]() -> Result<bool> {
    if (changeset.size() > INT32_MAX) return failure(SQLITE_TOOBIG);
    // A callback could detach or change the program's buffer.
    Bytes copy = TRY(Bytes::copy_of(changeset));
    Application application{connection, {isolate, filter}, {isolate, on_conflict}};
    const int status = sqlite3changeset_apply(connection.db(), static_cast<int>(copy.size()), copy.data(),
                                              filter ? wants_table : nullptr, resolve_conflict, &application);
    if (status != SQLITE_ABORT) TRY(connection.check(status));
    return status == SQLITE_OK;
  });
}

constexpr std::array kBindings{
    expose<&Session::create, "createSession", "database", "db", "table">,
    expose<&Session::is_open, "isOpen", "session">,
    expose<&Session::changes, "changes", "session", "isPatchset">,
    expose<&Session::close, "close", "session">,
    expose<apply, "apply", "database", "changeset", "filter", "onConflict">,
};

}  // namespace

BindingTable changes_binding() { return kBindings; }

}  // namespace rondo
