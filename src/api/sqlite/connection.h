// One open database, and the rules by which JavaScript may use it. SQLite calls back into the program from the middle
// of its work, and the collector frees statements at any allocation, so every operation goes through use() and every
// callback through call_back(). The connection has no mutex of SQLite's: it is locked only while a backup shares it.
#pragma once

#define SQLITE_ENABLE_SESSION
#include <sqlite3.h>

#include <mutex>
#include <unordered_set>

#include "api/sqlite/schema_watch.h"
#include "engine/binding.h"

namespace rondo::sqlite {

// An error whose code stays out of its stack's first line, as all of this module's do in Node.
Failure refuse(ErrorClass type, std::string_view code, std::string message);
Failure wrong_state(std::string message);
// ERR_SQLITE_ERROR, with the database's own message if it has one for this status.
Failure failure(int status, sqlite3* db = nullptr);
// Throws such an error, as use() does for those of its work.
Result<void> throw_failure(Realm& realm, const Error& error);

// A function that SQLite calls. The database's handle keeps it alive, so that one which mentions the database does
// not keep that from being collected.
class WeakFunction {
 public:
  WeakFunction() = default;
  WeakFunction(v8::Isolate* isolate, std::optional<v8::Local<v8::Function>> function);

  explicit operator bool() const { return !function_.IsEmpty(); }
  // Only inside call_back().
  Result<v8::Local<v8::Value>> operator()(Realm& realm, std::span<v8::Local<v8::Value>> arguments) const;

 private:
  v8::Global<v8::Function> function_;
};

// A statement or a session, which must go before its database does.
class Dependent {
 public:
  virtual ~Dependent() = default;
  virtual void release() = 0;
  [[nodiscard]] virtual bool is_statement() const = 0;
};

class Connection {
 public:
  // How far a callback may use the database.
  enum class Access : uint8_t { kFull, kNone };
  using WatchSlot = std::unique_ptr<SchemaWatch>;

  Connection(Realm& realm, sqlite3* db);
  Connection(Connection&&) = delete;
  ~Connection();

  [[nodiscard]] Realm& realm() const { return realm_; }
  // Null once closed.
  [[nodiscard]] sqlite3* db() const { return db_; }
  [[nodiscard]] bool is_in_use() const { return depth_ > 0; }
  [[nodiscard]] bool is_sealed() const { return access_ == Access::kNone; }
  [[nodiscard]] bool has_backups() const { return backups_ > 0; }
  [[nodiscard]] Result<void> check(int status) const {
    if (status == SQLITE_OK) return {};
    return failure(status, db_);
  }

  // Runs `work`, which returns a Result. What a callback threw meanwhile takes the place of that.
  template <class Work>
  auto use(Work work, Access access = Access::kFull) -> decltype(work()) {
    if (db_ == nullptr || is_sealed()) [[unlikely]] {
      return unusable();
    }
    const Hold hold(*this);
    watch_paused();
    if (depth_ > 1 && !watch_) [[unlikely]] {
      watch_ = watch_schema(SchemaWatch::Guards::kWrites);
    }
    access_ = access;
    auto result = work();
    access_ = Access::kFull;
    if (!result || !finished_queries_.empty() || !thrown_.IsEmpty()) [[unlikely]] {
      TRY(settle(result ? nullptr : &result.error()));
    }
    return result;
  }

  // Runs `work`, which may call JavaScript and returns a Result<void>. False if it failed, or may not run now.
  template <class Work>
  bool call_back(Work work, Access access = Access::kFull) {
    if (is_muted_ || realm_.isolate()->IsExecutionTerminating()) return false;
    const v8::HandleScope scope(realm_.isolate());
    const v8::TryCatch caught(realm_.isolate());
    v8::Global<v8::Value> earlier = std::move(thrown_);
    const Access outer = std::exchange(access_, is_sealed() ? Access::kNone : access);
    WatchSlot outer_watch = std::move(watch_);
    Result<void> result = work();
    access_ = outer;
    watch_paused();
    if (watch_ && result) result = check_schema(*watch_);
    watch_ = std::move(outer_watch);
    if (!result) keep_thrown(result.error(), caught);
    if (!earlier.IsEmpty()) thrown_ = std::move(earlier);
    return result.has_value();
  }
  [[nodiscard]] bool has_thrown() const { return !thrown_.IsEmpty(); }

  // A query that waits between rows is given a watch only if something else uses the database meanwhile.
  void pause(WatchSlot& query) { paused_ = &query; }
  void unpause(const WatchSlot& query) {
    if (paused_ == &query) paused_ = nullptr;
  }
  Result<void> check_schema(SchemaWatch& watch);

  // These call no JavaScript, so destructors may use them.
  void close();
  void discard(sqlite3_stmt* statement);
  void discard(sqlite3_session* session);
  void track(sqlite3_stmt* statement) { type_checks_.track(statement); }
  void remember(Dependent& dependent) { dependents_.insert(&dependent); }
  void forget(Dependent& dependent) { dependents_.erase(&dependent); }
  void release_statements();

  void set_authorizer(WeakFunction authorizer);
  // The listener is told of each query when the operation that ran it is over.
  void set_listener(WeakFunction listener);

  void count_backup(int change) { backups_ += change; }
  std::recursive_mutex& mutex() { return mutex_; }

  class Hold {
   public:
    explicit Hold(Connection& connection) : connection_(connection), is_locked_(connection.has_backups()) {
      if (is_locked_) connection.mutex_.lock();
      ++connection.depth_;
    }
    Hold(Hold&&) = delete;
    ~Hold() {
      if (connection_.depth_ == 1 && !connection_.orphans_.empty()) connection_.free_orphans();
      --connection_.depth_;
      if (is_locked_) connection_.mutex_.unlock();
    }

   private:
    Connection& connection_;
    bool is_locked_;
  };

 private:
  using Orphan = std::variant<sqlite3_stmt*, sqlite3_session*>;

  [[nodiscard]] Failure unusable() const;
  Result<void> settle(const Error* error);
  void keep_thrown(const Error& error, const v8::TryCatch& caught);
  // It guards everything while a query that checks a type is running.
  WatchSlot watch_schema(SchemaWatch::Guards otherwise);
  void watch_paused() {
    if (paused_ == nullptr) [[likely]]
      return;
    *std::exchange(paused_, nullptr) = watch_schema(SchemaWatch::Guards::kNothing);
  }
  // SQL that is not the program's is hidden from its authorizer and its listener.
  template <class Work>
  auto muted(Work work) {
    const bool was_muted = std::exchange(is_muted_, true);
    auto result = work();
    is_muted_ = was_muted;
    return result;
  }
  void free(Orphan orphan);
  void free_orphans();

  Realm& realm_;
  sqlite3* db_;
  int depth_ = 0;
  int backups_ = 0;
  Access access_ = Access::kFull;
  bool is_muted_ = false;
  v8::Global<v8::Value> thrown_;
  // Only once the innermost callback has used the database.
  WatchSlot watch_;
  WatchSlot* paused_ = nullptr;
  TypeCheckFinder type_checks_;
  std::vector<std::pair<std::string, double>> finished_queries_;
  // Let go of while SQLite was at work, and freed when it is done.
  std::vector<Orphan> orphans_;
  std::unordered_set<Dependent*> dependents_;
  WeakFunction authorizer_;
  WeakFunction listener_;
  std::recursive_mutex mutex_;
};

// The handle that JavaScript holds.
struct Database final : Native {
  explicit Database(std::shared_ptr<Connection> opened) : connection(std::move(opened)) {}
  ~Database() override { connection->close(); }
  [[nodiscard]] size_t footprint() const override { return size_t{256} * 1024; }

  std::shared_ptr<Connection> connection;
};

// Every connection of this thread.
struct Connections final : ModuleState {
  std::unordered_set<Connection*> all;
};

}  // namespace rondo::sqlite
