// Opening, closing and setting up a database, and its image in memory.
#include "api/sqlite/opening.h"
#include "api/sqlite/values.h"

namespace rondo {
namespace {

using namespace sqlite;
using MaybeFunction = std::optional<v8::Local<v8::Function>>;

Result<std::unique_ptr<Database>> open_database(Realm& realm, const Path& path, bool is_read_only, int32_t timeout_ms) {
  Result<OwnedDb> db = open_file(path.c_str(), is_read_only);
  if (!db) TRY(throw_failure(realm, db.error()));
  sqlite3_busy_timeout(db->get(), timeout_ms);
  return std::make_unique<Database>(std::make_shared<Connection>(realm, db->release()));
}

Result<void> close_database(Database& database) {
  if (database.connection->is_in_use()) return wrong_state("database cannot be closed while in a callback");
  database.connection->close();
  return {};
}

bool has_file(sqlite3* db) {
  for (int i = 0; const char* schema = sqlite3_db_name(db, i); ++i) {
    const char* file = sqlite3_db_filename(db, schema);
    if (file != nullptr && *file != '\0') return true;
  }
  return false;
}

// Closing moves the write-ahead log into the file, so that a copy of the file alone is whole.
void close_files(Connections& connections) {
  for (Connection* connection : std::vector(connections.all.begin(), connections.all.end())) {
    if (!connection->is_in_use() && has_file(connection->db())) connection->close();
  }
}

Result<void> exec(Database& database, const std::string& sql) {
  Connection& connection = *database.connection;
  return connection.use(
      [&] { return connection.check(sqlite3_exec(connection.db(), sql.c_str(), nullptr, nullptr, nullptr)); });
}

Result<void> configure(Database& database, int32_t option, bool is_on) {
  Connection& connection = *database.connection;
  return connection.use(
      [&] { return connection.check(sqlite3_db_config(connection.db(), option, is_on ? 1 : 0, nullptr)); });
}

// A negative value only reads.
Result<int32_t> limit(Database& database, int32_t which, int32_t value) {
  Connection& connection = *database.connection;
  if (value < 0 && connection.db() != nullptr) return change_limit(connection.db(), which, value);
  return connection.use([&]() -> Result<int32_t> { return change_limit(connection.db(), which, value); });
}

bool is_transaction(Database& database) {
  return database.connection->db() != nullptr && sqlite3_get_autocommit(database.connection->db()) == 0;
}

Result<Value> location(Realm& realm, Database& database, const std::string& schema) {
  sqlite3* db = database.connection->db();
  const char* file = db != nullptr ? sqlite3_db_filename(db, schema.c_str()) : nullptr;
  return text_or_null(realm, file != nullptr && *file != '\0' ? file : nullptr);
}

Result<void> load_extension(Database& database, const std::string& path, std::optional<std::string> entry) {
  Connection& connection = *database.connection;
  return connection.use([&]() -> Result<void> {
    char* message = nullptr;
    const int status =
        sqlite3_load_extension(connection.db(), path.c_str(), entry ? entry->c_str() : nullptr, &message);
    const Owned<char, sqlite3_free> owned(message);
    if (status == SQLITE_OK) return {};
    return refuse(ErrorClass::kError, "ERR_LOAD_SQLITE_EXTENSION", owned ? message : sqlite3_errstr(status));
  });
}

template <void (Connection::*Set)(WeakFunction)>
Result<void> set_callback(v8::Isolate* isolate, Database& database, MaybeFunction callback) {
  return database.connection->use([&]() -> Result<void> {
    (*database.connection.*Set)(WeakFunction(isolate, callback));
    return {};
  });
}

Result<Value> serialize(Realm& realm, Database& database, const std::string& schema) {
  Connection& connection = *database.connection;
  return connection.use([&]() -> Result<Value> {
    sqlite3_int64 size = 0;
    const Owned<uint8_t, sqlite3_free> image(sqlite3_serialize(connection.db(), schema.c_str(), &size, 0));
    if (image || size == 0) return copy_of(realm, image.get(), size);
    const int status = sqlite3_errcode(connection.db());
    return failure(status != SQLITE_OK ? status : size < 0 ? SQLITE_ERROR : SQLITE_NOMEM, connection.db());
  });
}

Result<void> deserialize(Database& database, ByteView image, const std::string& schema) {
  Connection& connection = *database.connection;
  if (connection.is_in_use()) return wrong_state("database cannot be deserialized while in a callback");
  if (connection.has_backups()) return wrong_state("database cannot be deserialized during a backup");
  return connection.use([&]() -> Result<void> {
    auto* copy = static_cast<uint8_t*>(sqlite3_malloc64(image.size()));
    if (copy == nullptr) return failure(SQLITE_NOMEM);
    std::ranges::copy(image, copy);
    connection.release_statements();
    const auto size = static_cast<sqlite3_int64>(image.size());
    constexpr unsigned kFlags = SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_RESIZEABLE;
    return connection.check(sqlite3_deserialize(connection.db(), schema.c_str(), copy, size, size, kFlags));
  });
}

constexpr std::array kBindings{
    expose<open_database, "open", "path", "readOnly", "timeout">,
    expose<close_database, "close", "database">,
    expose<close_files, "closeFiles">,
    expose<exec, "exec", "database", "sql">,
    expose<configure, "configure", "database", "option", "isOn">,
    expose<limit, "limit", "database", "which", "value">,
    expose<is_transaction, "isTransaction", "database">,
    expose<location, "location", "database", "dbName">,
    expose<load_extension, "loadExtension", "database", "path", "entryPoint">,
    expose<set_callback<&Connection::set_authorizer>, "setAuthorizer", "database", "callback">,
    expose<set_callback<&Connection::set_listener>, "setListener", "database", "callback">,
    expose<serialize, "serialize", "database", "dbName">,
    expose<deserialize, "deserialize", "database", "buffer", "dbName">,
};

}  // namespace

BindingTable database_binding() { return kBindings; }

}  // namespace rondo
