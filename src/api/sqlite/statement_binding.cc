// Prepared statements. Rows cross as one flat array, many at a time, and rows.ts makes objects of them. A row's values
// follow a copy of the statement's blank row, if it has one: only V8's API can quickly copy an object with no
// prototype.
#include "api/sqlite/values.h"
#include "base/owned.h"

namespace rondo {
namespace {

using namespace sqlite;
using detail::CallInfo;

// What a call has to say besides its result, in the order of `Note` in query.ts.
struct Notes {
  double changes;
  double has_more;
  double columns_version;
  double execution;
};

struct Noticeboard final : ModuleState {
  explicit Noticeboard(Realm& realm) : store(v8::ArrayBuffer::NewBackingStore(realm.isolate(), sizeof(Notes))) {}
  v8::Local<v8::ArrayBuffer> open(v8::Isolate* isolate) { return v8::ArrayBuffer::New(isolate, store); }

  std::shared_ptr<v8::BackingStore> store;
};

// As `Action` in query.ts.
enum class Action : uint8_t { kRun, kGet, kAll, kIterate };

class Statement final : public Native, Dependent {
 public:
  Statement(std::shared_ptr<Connection> connection, sqlite3_stmt* statement)
      : connection_(std::move(connection)),
        realm_(connection_->realm()),
        notes_(*static_cast<Notes*>(realm_.state<Noticeboard>().store->Data())),
        statement_(statement),
        parameter_count_(sqlite3_bind_parameter_count(statement)) {
    connection_->remember(*this);
    connection_->track(statement);
  }
  ~Statement() override {
    release();
    connection_->forget(*this);
  }
  [[nodiscard]] size_t footprint() const override { return 4096; }

  static Result<std::unique_ptr<Statement>> prepare(Database& database, const std::string& sql, bool is_persistent) {
    Connection& connection = *database.connection;
    return connection.use([&]() -> Result<std::unique_ptr<Statement>> {
      sqlite3_stmt* statement = nullptr;
      const unsigned flags = is_persistent ? SQLITE_PREPARE_PERSISTENT : 0;
      TRY(connection.check(sqlite3_prepare_v3(connection.db(), sql.c_str(), -1, flags, &statement, nullptr)));
      if (statement != nullptr) return std::make_unique<Statement>(database.connection, statement);
      return refuse(ErrorClass::kTypeError, "ERR_INVALID_ARG_VALUE", "The SQL query contains no statements.");
    });
  }

  // The values to bind are the arguments from `first` on.
  Result<Value> execute(Action action, const CallInfo& values, int first) {
    return drive([&]() -> Result<Value> {
      // An iterator that was left unfinished has no one to tell of a failure.
      if (is_midway_) std::ignore = stop();
      if (connection_->has_thrown()) return v8::Undefined(realm_.isolate());
      ++execution_;
      const int given = values.Length() - first;
      for (int i = 0; i < given; ++i) TRY(sqlite::bind(realm_, statement_, i + 1, values[first + i]));
      for (int i = given; i < parameter_count_; ++i) sqlite3_bind_null(statement_, i + 1);
      if (action == Action::kRun) return run();
      if (action == Action::kIterate) return v8::Number::New(realm_.isolate(), execution_);
      const Value rows = TRY(read(action == Action::kGet ? 1 : kBatch));
      if (action == Action::kGet && is_midway_) TRY(stop());
      return rows;
    });
  }

  Result<Value> resume(double execution, bool wants_many) {
    return drive([&]() -> Result<Value> {
      if (execution != execution_) return wrong_state("iterator was invalidated");
      if (Result<void> schema = watch_ ? connection_->check_schema(*watch_) : Result<void>(); !schema) {
        return give_up(std::move(schema.error()));
      }
      return read(wants_many ? kBatch : 1);
    });
  }

  Result<void> abandon(double execution) {
    return drive([&] { return execution == execution_ ? stop() : Result<void>(); });
  }

  Result<void> close() {
    TRY(check_idle());
    Result<void> stopped = connection_->is_sealed() ? Result<void>() : abandon(execution_);
    release();
    return stopped;
  }

  bool is_open() const { return statement_ != nullptr; }
  void set_integers(Integers integers) { integers_ = integers; }
  void set_blank_row(v8::Local<v8::Object> row) { blank_row_.Reset(realm_.isolate(), row); }
  // Each ends in a NUL.
  std::string_view column_names() const { return column_names_; }

  Result<std::vector<Value>> parameter_names() {
    TRY(check_open());
    std::vector<Value> names;
    for (int i = 1; i <= parameter_count_; ++i) {
      names.push_back(TRY(text_or_null(realm_, sqlite3_bind_parameter_name(statement_, i))));
    }
    return names;
  }

  // False if every value is bound by its position.
  bool has_names() const {
    for (int i = 1; is_open() && i <= parameter_count_; ++i) {
      if (sqlite3_bind_parameter_name(statement_, i) != nullptr) return true;
    }
    return false;
  }

  // Five facts for each.
  Result<std::vector<Value>> columns() {
    TRY(check_open());
    const Connection::Hold hold(*connection_);
    std::vector<Value> facts;
    for (int i = 0; i < sqlite3_column_count(statement_); ++i) {
      for (auto* fact : {sqlite3_column_origin_name, sqlite3_column_database_name, sqlite3_column_name,
                         sqlite3_column_table_name, sqlite3_column_decltype}) {
        facts.push_back(TRY(text_or_null(realm_, fact(statement_, i))));
      }
    }
    return facts;
  }

  Result<Value> sql(bool is_expanded) {
    TRY(check_open());
    if (!is_expanded) return text_or_null(realm_, sqlite3_sql(statement_));
    const Connection::Hold hold(*connection_);
    const Owned<char, sqlite3_free> expanded(sqlite3_expanded_sql(statement_));
    if (!expanded) TRY(throw_failure(realm_, failure(SQLITE_TOOBIG).error()));
    return text_or_null(realm_, expanded.get());
  }

  Result<int32_t> counter(uint8_t which, bool clears) {
    TRY(check_open());
    const Connection::Hold hold(*connection_);
    if (clears) compilations_ = -1;
    return sqlite3_stmt_status(statement_, which, clears ? 1 : 0);
  }

 private:
  // Rows are read until they have this many values.
  static constexpr size_t kBatch = 1000;

  void release() override {
    if (statement_ == nullptr) return;
    const Connection::Hold hold(*connection_);
    connection_->unpause(watch_);
    watch_.reset();
    connection_->discard(std::exchange(statement_, nullptr));
  }
  [[nodiscard]] bool is_statement() const override { return true; }

  Result<void> check_open() const {
    if (statement_ == nullptr) return wrong_state("statement has been finalized");
    return {};
  }
  Result<void> check_idle() const {
    if (is_executing_) return wrong_state("statement is already being executed");
    return check_open();
  }

  template <class Work>
  auto drive(Work work) -> decltype(work()) {
    TRY(check_idle());
    is_executing_ = true;
    connection_->unpause(watch_);
    auto result = connection_->use([&] {
      auto outcome = work();
      if (is_midway_ && !watch_) connection_->pause(watch_);
      return outcome;
    });
    is_executing_ = false;
    // Only now, since callbacks may have run other statements.
    notes_ = {changes_, is_midway_ ? 1.0 : 0.0, columns_version_, execution_};
    return result;
  }

  // This commits, unless a transaction is open, so it can fail.
  Result<void> stop() {
    is_midway_ = false;
    watch_.reset();
    return connection_->check(sqlite3_reset(statement_));
  }

  // No lock stays, and an iterator that is asked for more does not run the statement again.
  Failure give_up(Error error) {
    std::ignore = stop();
    ++execution_;
    return Failure(std::move(error));
  }

  Result<Value> run() {
    sqlite3_step(statement_);
    TRY(stop());
    changes_ = static_cast<double>(sqlite3_changes64(connection_->db()));
    return from_integer(realm_.isolate(), sqlite3_last_insert_rowid(connection_->db()), integers_);
  }

  // Undefined if no row is left.
  Result<Value> read(size_t enough) {
    v8::Isolate* isolate = realm_.isolate();
    std::array<Value, 64> few;
    v8::LocalVector<v8::Value> many(isolate);
    std::span<Value> room = few;
    size_t size = 0;
    while (size < enough) {
      is_midway_ = sqlite3_step(statement_) == SQLITE_ROW && !connection_->has_thrown();
      if (!is_midway_) {
        TRY(stop());
        break;
      }
      if (size == 0) notice_columns();
      if (size + 1 + column_count_ > room.size()) {
        many.resize(enough + column_count_);
        std::copy_n(few.begin(), size, many.data());
        room = {many.data(), many.size()};
      }
      if (Result<void> row = read_row(&room[size]); !row) return give_up(std::move(row.error()));
      size += 1 + column_count_;
    }
    if (size == 0 || connection_->has_thrown()) return v8::Undefined(isolate);
    return v8::Array::New(isolate, room.data(), size);
  }

  Result<void> read_row(Value* out) {
    v8::Isolate* isolate = realm_.isolate();
    *out++ = blank_row_.IsEmpty() ? Value(v8::Undefined(isolate)) : Value(blank_row_.Get(isolate)->Clone(isolate));
    for (int i = 0; i < column_count_; ++i)
      *out++ = TRY(from_sqlite(realm_, sqlite3_column_value(statement_, i), integers_));
    return {};
  }

  // SQLite compiles a statement again when the schema has changed, which may change what `*` stands for.
  void notice_columns() {
    const int compilations = sqlite3_stmt_status(statement_, SQLITE_STMTSTATUS_REPREPARE, 0);
    if (std::exchange(compilations_, compilations) == compilations) return;
    column_count_ = sqlite3_column_count(statement_);
    std::string names;
    for (int i = 0; i < column_count_; ++i) {
      if (const char* name = sqlite3_column_name(statement_, i)) names += name;
      names += '\0';
    }
    if (names == column_names_) return;
    column_names_ = std::move(names);
    blank_row_.Reset();
    ++columns_version_;
  }

  std::shared_ptr<Connection> connection_;
  Realm& realm_;
  Notes& notes_;
  sqlite3_stmt* statement_;
  int parameter_count_;
  int column_count_ = 0;
  int compilations_ = -1;
  Integers integers_ = Integers::kAsNumbers;
  bool is_executing_ = false;
  bool is_midway_ = false;
  double execution_ = 0;
  double columns_version_ = 0;
  double changes_ = 0;
  Connection::WatchSlot watch_;
  std::string column_names_;
  v8::Global<v8::Object> blank_row_;
};

// (statement, action, ...values), which no signature can describe.
void execute(const CallInfo& info) {
  Realm& realm = Realm::of(info.GetIsolate());
  const detail::ObservedCall observed(realm, &execute);
  Param<Statement> statement;
  Param<Action> action;
  if (!statement.load({realm, info[0], "statement"}) || !action.load({realm, info[1], "action"})) return;
  detail::set_return(realm, info, statement.get().execute(action.get(), info, 2));
}

constexpr std::array kBindings{
    Binding{.name = "execute", .call = &execute},
    expose<&Noticeboard::open, "openNotes">,
    expose<&Statement::prepare, "prepare", "database", "sql", "persistent">,
    expose<&Statement::resume, "resume", "statement", "execution", "wantsMany">,
    expose<&Statement::abandon, "abandon", "statement", "execution">,
    expose<&Statement::close, "close", "statement">,
    expose<&Statement::is_open, "isOpen", "statement">,
    expose<&Statement::set_integers, "setIntegers", "statement", "integers">,
    expose<&Statement::set_blank_row, "setBlankRow", "statement", "row">,
    expose<&Statement::column_names, "columnNames", "statement">,
    expose<&Statement::has_names, "hasNames", "statement">,
    expose<&Statement::parameter_names, "parameterNames", "statement">,
    expose<&Statement::columns, "columns", "statement">,
    expose<&Statement::sql, "sql", "statement", "isExpanded">,
    expose<&Statement::counter, "counter", "statement", "which", "clears">,
};

}  // namespace

BindingTable statement_binding() { return kBindings; }

}  // namespace rondo
