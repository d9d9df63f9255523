#include "api/sqlite/schema_watch.h"

#include <algorithm>
#include <cstring>

namespace rondo::sqlite {
namespace {

template <class Test>
bool any_running(sqlite3* db, Test test) {
  for (sqlite3_stmt* each = sqlite3_next_stmt(db, nullptr); each != nullptr; each = sqlite3_next_stmt(db, each)) {
    if (sqlite3_stmt_busy(each) != 0 && test(each)) return true;
  }
  return false;
}

bool writes(sqlite3_stmt* statement) { return sqlite3_stmt_readonly(statement) == 0; }

// True too if the query no longer compiles.
bool may_check_type(sqlite3_stmt* query) {
  sqlite3_stmt* copy = nullptr;
  sqlite3_prepare_v2(sqlite3_db_handle(query), sqlite3_sql(query), -1, &copy, nullptr);
  const Owned<sqlite3_stmt, sqlite3_finalize> listing(copy);
  if (!listing || sqlite3_stmt_explain(copy, 1) != SQLITE_OK) return true;
  constexpr int kOpcodeColumn = 1;
  int status = SQLITE_OK;
  while ((status = sqlite3_step(copy)) == SQLITE_ROW) {
    const auto* opcode = reinterpret_cast<const char*>(sqlite3_column_text(copy, kOpcodeColumn));
    if (opcode == nullptr || std::strcmp(opcode, "TypeCheck") == 0) break;
  }
  return status != SQLITE_DONE;
}

}  // namespace

bool TypeCheckFinder::is_one_running(sqlite3* db) {
  return any_running(db, [this](sqlite3_stmt* each) { return !writes(each) && checks_type(each); });
}

bool TypeCheckFinder::checks_type(sqlite3_stmt* query) {
  const auto kept = answers_.find(query);
  if (kept == answers_.end()) return may_check_type(query);
  const int compilations = sqlite3_stmt_status(query, SQLITE_STMTSTATUS_REPREPARE, 0);
  if (kept->second.compilations != compilations) kept->second = {compilations, may_check_type(query)};
  return kept->second.checks_type;
}

SchemaWatch::SchemaWatch(sqlite3* db, Guards guards) : db_(db), guards_(guards) {
  if (guards == Guards::kNothing) return;
  const int least_use = guards == Guards::kWrites ? SQLITE_TXN_WRITE : SQLITE_TXN_READ;
  for (int i = 0; const char* schema = sqlite3_db_name(db, i); ++i) {
    if (sqlite3_txn_state(db, schema) < least_use) continue;
    const Owned<char, sqlite3_free> sql(sqlite3_mprintf("SELECT 1 FROM \"%w\".sqlite_schema LIMIT 0", schema));
    sqlite3_stmt* probe = nullptr;
    // Unlike its successors, this makes a statement that is never compiled again.
    sqlite3_prepare(db, sql.get(), -1, &probe, nullptr);
    probes_.emplace_back(probe);
  }
}

bool SchemaWatch::has_upset_one() {
  if (std::ranges::all_of(probes_, [](const auto& probe) { return sqlite3_step(probe.get()) == SQLITE_DONE; })) {
    return false;
  }
  return guards_ == Guards::kEverything || any_running(db_, writes);
}

}  // namespace rondo::sqlite
