#include "api/sqlite/schema_watch.h"

#include <algorithm>

namespace rondo::sqlite {

SchemaWatch::SchemaWatch(sqlite3* db) : db_(db) {
  for (int i = 0; const char* schema = sqlite3_db_name(db, i); ++i) {
    if (sqlite3_txn_state(db, schema) != SQLITE_TXN_WRITE) continue;
    const Owned<char, sqlite3_free> sql(sqlite3_mprintf("SELECT 1 FROM \"%w\".sqlite_schema LIMIT 0", schema));
    sqlite3_stmt* probe = nullptr;
    // Unlike its successors, this makes a statement that is never compiled again.
    sqlite3_prepare(db, sql.get(), -1, &probe, nullptr);
    probes_.emplace_back(probe);
  }
}

bool SchemaWatch::has_upset_a_write() {
  if (std::ranges::all_of(probes_, [](const auto& probe) { return sqlite3_step(probe.get()) == SQLITE_DONE; })) {
    return false;
  }
  for (sqlite3_stmt* each = sqlite3_next_stmt(db_, nullptr); each != nullptr; each = sqlite3_next_stmt(db_, each)) {
    if (sqlite3_stmt_busy(each) != 0 && sqlite3_stmt_readonly(each) == 0) return true;
  }
  return false;
}

}  // namespace rondo::sqlite
