// Read-only tables whose rows the program makes. Hidden columns are its parameters. virtual_table.ts runs the
// iterator: here a scan is a function that gives the next row, and ends early if it is given an argument.
#include "api/sqlite/values.h"
#include "base/owned.h"

namespace rondo {
namespace {

using namespace sqlite;

struct Module {
  Connection& connection;
  std::string schema;
  std::vector<int32_t> hidden_columns;
  bool is_direct_only;
  Integers integers;
  WeakFunction start_scan;

  // The place of a column among the parameters, or their count.
  [[nodiscard]] size_t parameter_of(int column) const {
    return std::ranges::find(hidden_columns, column) - hidden_columns.begin();
  }
};

struct Table : sqlite3_vtab {
  const Module& module;
};

struct Cursor : sqlite3_vtab_cursor {
  const Module& module;
  std::vector<Owned<sqlite3_value, sqlite3_value_free>> parameters;
  v8::Global<v8::Function> scan;
  v8::Global<v8::Array> row;
  int64_t rowid = 0;

  // `work` returns what a function of virtual_table.ts did: a string is an error for SQLite to report.
  template <class Work>
  int ask(Work work) {
    bool is_refused = false;
    const bool ran = module.connection.call_back([&]() -> Result<void> {
      v8::Isolate* isolate = module.connection.realm().isolate();
      const Value reply = TRY(work(module.connection.realm()));
      if (reply->IsFunction()) scan.Reset(isolate, reply.template As<v8::Function>());
      if (reply->IsArray()) row.Reset(isolate, reply.template As<v8::Array>());
      is_refused = reply->IsString();
      if (is_refused)
        sqlite3_free(std::exchange(pVtab->zErrMsg, sqlite3_mprintf("%s", *v8::String::Utf8Value(isolate, reply))));
      return {};
    });
    return ran && !is_refused ? SQLITE_OK : SQLITE_ERROR;
  }

  int pull(bool ends) {
    row.Reset();
    ++rowid;
    if (scan.IsEmpty()) return SQLITE_OK;
    const int status = ask([&](Realm& realm) {
      Value argument = v8::Boolean::New(realm.isolate(), ends);
      return checked(scan.Get(realm.isolate())->Call(realm.context(), v8::Undefined(realm.isolate()), 1, &argument));
    });
    if (row.IsEmpty()) scan.Reset();
    return status;
  }
};

Cursor& own(sqlite3_vtab_cursor* cursor) { return *static_cast<Cursor*>(cursor); }

int connect(sqlite3* db, void* data, int /*count*/, const char* const* /*arguments*/, sqlite3_vtab** out,
            char** /*error*/) {
  const auto& module = *static_cast<Module*>(data);
  if (const int status = sqlite3_declare_vtab(db, module.schema.c_str()); status != SQLITE_OK) return status;
  if (module.is_direct_only) sqlite3_vtab_config(db, SQLITE_VTAB_DIRECTONLY);
  *out = new Table{{}, module};
  return SQLITE_OK;
}

int disconnect(sqlite3_vtab* table) {
  delete static_cast<Table*>(table);
  return SQLITE_OK;
}

// The plan is a character for each parameter: '1' if the query gives it.
int choose_plan(sqlite3_vtab* table, sqlite3_index_info* query) {
  std::string plan;
  int given = 0;
  for (const int32_t column : static_cast<Table*>(table)->module.hidden_columns) {
    int usable = -1;
    bool is_wanted = false;
    for (int i = 0; i < query->nConstraint; ++i) {
      const auto& constraint = query->aConstraint[i];
      if (constraint.iColumn != column || constraint.op != SQLITE_INDEX_CONSTRAINT_EQ) continue;
      is_wanted = true;
      if (constraint.usable != 0 && usable < 0) usable = i;
    }
    // Its value comes from a table that this order of the join has not reached.
    if (is_wanted && usable < 0) return SQLITE_CONSTRAINT;
    if (is_wanted) query->aConstraintUsage[usable] = {.argvIndex = ++given, .omit = 1};
    plan += is_wanted ? '1' : '0';
  }
  query->idxStr = sqlite3_mprintf("%s", plan.c_str());
  query->needToFreeIdxStr = 1;
  query->estimatedCost = 1000.0 / (given + 1);
  return query->idxStr != nullptr ? SQLITE_OK : SQLITE_NOMEM;
}

int start(sqlite3_vtab_cursor* base, int /*number*/, const char* plan, int /*count*/, sqlite3_value** values) {
  Cursor& cursor = own(base);
  if (const int status = cursor.pull(true); status != SQLITE_OK) return status;
  cursor.rowid = 0;
  cursor.parameters.clear();
  for (const char mark : std::string_view(plan)) {
    cursor.parameters.emplace_back(mark == '1' ? sqlite3_value_dup(*values++) : nullptr);
    if (mark == '1' && !cursor.parameters.back()) return SQLITE_NOMEM;
  }
  const int status = cursor.ask([&](Realm& realm) -> Result<Value> {
    v8::LocalVector<v8::Value> arguments(realm.isolate());
    for (const auto& value : cursor.parameters) {
      arguments.push_back(value ? TRY(from_sqlite(realm, value.get(), cursor.module.integers))
                                : Value(v8::Null(realm.isolate())));
    }
    return cursor.module.start_scan(realm, {arguments.data(), arguments.size()});
  });
  return status == SQLITE_OK ? cursor.pull(false) : status;
}

int read_column(sqlite3_vtab_cursor* base, sqlite3_context* call, int column) {
  Cursor& cursor = own(base);
  if (const size_t place = cursor.module.parameter_of(column); place < cursor.parameters.size()) {
    if (cursor.parameters[place]) sqlite3_result_value(call, cursor.parameters[place].get());
    return SQLITE_OK;
  }
  if (cursor.row.IsEmpty()) return SQLITE_OK;
  return cursor.ask([&](Realm& realm) -> Result<Value> {
    give(realm, call, TRY(checked(cursor.row.Get(realm.isolate())->Get(realm.context(), column))));
    return v8::Undefined(realm.isolate());
  });
}

constexpr sqlite3_module kMethods{
    .xCreate = connect,
    .xConnect = connect,
    .xBestIndex = choose_plan,
    .xDisconnect = disconnect,
    .xDestroy = disconnect,
    .xOpen =
        [](sqlite3_vtab* table, sqlite3_vtab_cursor** out) {
          *out = new Cursor{{table}, static_cast<Table*>(table)->module};
          return SQLITE_OK;
        },
    .xClose =
        [](sqlite3_vtab_cursor* cursor) {
          own(cursor).pull(true);
          delete &own(cursor);
          return SQLITE_OK;
        },
    .xFilter = start,
    .xNext = [](sqlite3_vtab_cursor* cursor) { return own(cursor).pull(false); },
    .xEof = [](sqlite3_vtab_cursor* cursor) { return own(cursor).row.IsEmpty() ? 1 : 0; },
    .xColumn = read_column,
    .xRowid =
        [](sqlite3_vtab_cursor* cursor, sqlite3_int64* out) {
          *out = own(cursor).rowid;
          return SQLITE_OK;
        },
};

Result<void> define_module(v8::Isolate* isolate, Database& database, const std::string& name, std::string schema,
                           std::vector<int32_t> hidden_columns, bool is_direct_only, Integers integers,
                           v8::Local<v8::Function> start_scan) {
  Connection& connection = *database.connection;
  return connection.use([&] {
    auto* module = new Module{connection,     std::move(schema), std::move(hidden_columns),
                              is_direct_only, integers,          {isolate, start_scan}};
    auto destroy = [](void* owned) { delete static_cast<Module*>(owned); };
    return connection.check(sqlite3_create_module_v2(connection.db(), name.c_str(), &kMethods, module, destroy));
  });
}

constexpr std::array kBindings{
    expose<define_module, "defineModule", "database", "name", "schema", "hidden", "directOnly", "integers",
           "startScan">,
};

}  // namespace

BindingTable virtual_table_binding() { return kBindings; }

}  // namespace rondo
