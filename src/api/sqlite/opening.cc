#include "api/sqlite/opening.h"

namespace rondo::sqlite {
namespace {

template <char From, char To>
void change_ascii_case(sqlite3_context* call, int /*count*/, sqlite3_value** arguments) {
  const uint8_t* text = sqlite3_value_text(*arguments);
  if (text == nullptr) return;
  const int size = sqlite3_value_bytes(*arguments);
  auto* changed = static_cast<char*>(sqlite3_malloc64(size + 1));
  if (changed == nullptr) return sqlite3_result_error_nomem(call);
  constexpr int kLetters = 26;
  std::transform(text, text + size, changed, [](uint8_t byte) {
    return static_cast<char>(byte >= From && byte < From + kLetters ? byte - From + To : byte);
  });
  sqlite3_result_text(call, changed, size, sqlite3_free);
}

// ICU's LIKE, upper() and lower() know all of Unicode, and keep LIKE from using an index.
int remove_icu(sqlite3* db) {
  int status = SQLITE_OK;
  auto define = [&](const char* name, int arity, int encoding, decltype(&change_ascii_case<'a', 'A'>) function) {
    const int flags = encoding | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS;
    if (status == SQLITE_OK)
      status = sqlite3_create_function(db, name, arity, flags, nullptr, function, nullptr, nullptr);
  };
  for (const int encoding : {SQLITE_UTF8, SQLITE_UTF16}) {
    define("upper", 1, encoding, change_ascii_case<'a', 'A'>);
    define("lower", 1, encoding, change_ascii_case<'A', 'a'>);
    define("upper", 2, encoding, nullptr);
    define("lower", 2, encoding, nullptr);
  }
  define("regexp", 2, SQLITE_ANY, nullptr);
  if (status != SQLITE_OK) return status;
  // This puts SQLite's own LIKE back, and does not read the file.
  return sqlite3_exec(db, "PRAGMA case_sensitive_like = OFF", nullptr, nullptr, nullptr);
}

}  // namespace

Result<OwnedDb> open_file(const char* path, bool is_read_only) {
  // Counting memory takes a lock of the whole process at each allocation.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  const int mode = is_read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  sqlite3* opened = nullptr;
  int status = sqlite3_open_v2(path, &opened, mode | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  OwnedDb db(opened);
  if (status == SQLITE_OK) status = remove_icu(opened);
  if (status != SQLITE_OK) return failure(status, opened);
  // With this, SQL could give SQLite an address to call.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, nullptr);
  // With STAT4, the planner calls the program's functions, which could change the schema that it is reading.
  constexpr unsigned kStat4 = 0x800;
  sqlite3_test_control(SQLITE_TESTCTRL_OPTIMIZATIONS, opened, kStat4);
  for (const int limit : {SQLITE_LIMIT_EXPR_DEPTH, SQLITE_LIMIT_VARIABLE_NUMBER})
    change_limit(opened, limit, INT32_MAX);
  return db;
}

int change_limit(sqlite3* db, int limit, int value) {
  if (limit == SQLITE_LIMIT_EXPR_DEPTH) value = std::min(value, 1000);
  if (limit == SQLITE_LIMIT_VARIABLE_NUMBER) value = std::min(value, 32766);
  return sqlite3_limit(db, limit, value);
}

}  // namespace rondo::sqlite
