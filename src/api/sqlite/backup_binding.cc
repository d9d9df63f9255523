// Copies a database on the pool, some pages at a time. The program may go on using it: its calls wait for one step.
#include "api/sqlite/opening.h"

namespace rondo {
namespace {

using namespace sqlite;

// SQLite's status, the pages in all, and those left.
using Progress = std::array<int32_t, 3>;

// `PRAGMA temp_store` frees the temporary schema even under a backup, so that reads a copy.
Result<std::shared_ptr<Connection>> copy_temporary_schema(Connection& source) {
  OwnedDb copy = TRY(open_file("", false));
  sqlite3_backup* backup = sqlite3_backup_init(copy.get(), "main", source.db(), "temp");
  if (backup == nullptr) return failure(sqlite3_errcode(copy.get()), copy.get());
  const int status = sqlite3_backup_step(backup, -1);
  sqlite3_backup_finish(backup);
  if (status != SQLITE_DONE) return failure(status);
  return std::make_shared<Connection>(source.realm(), copy.release());
}

class Backup final : public Native {
 public:
  Backup(std::shared_ptr<Connection> source, OwnedDb target, sqlite3_backup* backup)
      : source_(std::move(source)), target_(std::move(target)), backup_(backup) {
    source_->count_backup(1);
  }
  ~Backup() override { finish(); }

  static Result<std::unique_ptr<Backup>> start(Database& database, const std::string& source_schema, const Path& path,
                                               const std::string& target_schema) {
    return database.connection->use([&]() -> Result<std::unique_ptr<Backup>> {
      const bool is_temporary = sqlite3_stricmp(source_schema.c_str(), "temp") == 0;
      std::shared_ptr<Connection> source = database.connection;
      if (is_temporary) source = TRY(copy_temporary_schema(*source));
      const char* schema = is_temporary ? "main" : source_schema.c_str();
      OwnedDb target = TRY(open_file(path.c_str(), false));
      sqlite3_backup* backup = sqlite3_backup_init(target.get(), target_schema.c_str(), source->db(), schema);
      if (backup == nullptr) return failure(sqlite3_errcode(target.get()), target.get());
      return std::make_unique<Backup>(std::move(source), std::move(target), backup);
    });
  }

  Result<void> step(Realm& realm, int32_t pages, Callback done) {
    // An operation that began before the backup did holds no lock.
    if (backup_ == nullptr || source_->is_in_use()) return wrong_state("backup cannot run while in a callback");
    auto work = [this, pages, pin = Pin(*this)]() -> Result<Progress> {
      const std::scoped_lock lock(source_->mutex());
      const int status = sqlite3_backup_step(backup_, pages);
      return Progress{status, sqlite3_backup_pagecount(backup_), sqlite3_backup_remaining(backup_)};
    };
    return run_on_pool(realm, Lane::kFile, std::move(done), std::move(work), "sqlite backup");
  }

  // A backup that is not complete leaves its target as it was.
  void finish() {
    if (backup_ == nullptr) return;
    const Connection::Hold hold(*source_);
    sqlite3_backup_finish(std::exchange(backup_, nullptr));
    target_.reset();
    source_->count_backup(-1);
  }

 private:
  std::shared_ptr<Connection> source_;
  OwnedDb target_;
  sqlite3_backup* backup_;
};

const char* describe(int32_t status) { return sqlite3_errstr(status); }

constexpr std::array kBindings{
    expose<&Backup::start, "start", "database", "source", "path", "target">,
    expose<&Backup::step, "step", "backup", "rate", "callback">,
    expose<&Backup::finish, "finish", "backup">,
    expose<describe, "describe", "status">,
};

}  // namespace

BindingTable backup_binding() { return kBindings; }

}  // namespace rondo
