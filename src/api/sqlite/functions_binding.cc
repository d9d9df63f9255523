// SQL functions, aggregates and window functions that the program defines.
#include "api/sqlite/values.h"

namespace rondo {
namespace {

using namespace sqlite;
using Function = v8::Local<v8::Function>;

struct Definition {
  Connection& connection;
  Integers integers;
  WeakFunction step;  // or the whole of a plain function
  WeakFunction start;
  WeakFunction result;
  WeakFunction inverse;
};

// Lives in memory that SQLite zeroes, and frees after it has called finish().
struct State {
  v8::Global<v8::Value>* value;
  bool is_window;
};

// A call whose JavaScript threw, or could not run, stops the statement.
template <class Work>
void answer(sqlite3_context* call, Work work) {
  const auto& definition = *static_cast<Definition*>(sqlite3_user_data(call));
  Connection& connection = definition.connection;
  if (connection.has_thrown() || !connection.call_back([&] { return work(definition, connection.realm()); })) {
    sqlite3_result_error(call, "", 0);
  }
}

// The state, unless it is empty, comes before the SQL arguments.
Result<Value> invoke(const Definition& definition, const WeakFunction& function, Value state,
                     std::span<sqlite3_value*> values) {
  Realm& realm = definition.connection.realm();
  std::array<Value, 8> few;
  v8::LocalVector<v8::Value> many(realm.isolate(), values.size() < few.size() ? 0 : values.size() + 1);
  Value* arguments = many.empty() ? few.data() : many.data();
  size_t count = 0;
  if (!state.IsEmpty()) arguments[count++] = state;
  for (sqlite3_value* value : values) arguments[count++] = TRY(from_sqlite(realm, value, definition.integers));
  return function(realm, {arguments, count});
}

void call_plain(sqlite3_context* call, int count, sqlite3_value** values) {
  answer(call, [&](const Definition& definition, Realm& realm) -> Result<void> {
    give(realm, call, TRY(invoke(definition, definition.step, {}, {values, values + count})));
    return {};
  });
}

Result<State*> state_of(sqlite3_context* call, const Definition& definition, Realm& realm) {
  auto* state = static_cast<State*>(sqlite3_aggregate_context(call, sizeof(State)));
  if (state == nullptr) return failure(SQLITE_NOMEM);
  if (state->value == nullptr) {
    const Value first = TRY(definition.start(realm, {}));
    state->value = new v8::Global<v8::Value>(realm.isolate(), first);
  }
  return state;
}

template <WeakFunction Definition::* Change>
void advance(sqlite3_context* call, int count, sqlite3_value** values) {
  answer(call, [&](const Definition& definition, Realm& realm) -> Result<void> {
    v8::Global<v8::Value>* state = TRY(state_of(call, definition, realm))->value;
    const Value next =
        TRY(invoke(definition, definition.*Change, state->Get(realm.isolate()), {values, values + count}));
    state->Reset(realm.isolate(), next);
    return {};
  });
}

template <bool IsWindow>
void report(sqlite3_context* call) {
  answer(call, [&](const Definition& definition, Realm& realm) -> Result<void> {
    State* state = TRY(state_of(call, definition, realm));
    state->is_window = IsWindow;
    Value value = state->value->Get(realm.isolate());
    if (definition.result) value = TRY(definition.result(realm, {&value, 1}));
    give(realm, call, value);
    return {};
  });
}

void finish(sqlite3_context* call) {
  auto state = [&] { return static_cast<State*>(sqlite3_aggregate_context(call, 0)); };
  // A window's last value has been taken already.
  if (state() == nullptr || !state()->is_window) report<false>(call);
  if (state() != nullptr) delete state()->value;
}

// With `start`, it is an aggregate.
Result<void> define(v8::Isolate* isolate, Database& database, const std::string& name, int32_t arity, int32_t flags,
                    Integers integers, Function step, std::optional<Function> start, std::optional<Function> result,
                    std::optional<Function> inverse) {
  Connection& connection = *database.connection;
  return connection.use([&] {
    auto* definition =
        new Definition{connection, integers, {isolate, step}, {isolate, start}, {isolate, result}, {isolate, inverse}};
    auto destroy = [](void* owned) { delete static_cast<Definition*>(owned); };
    sqlite3* db = connection.db();
    if (!start) {
      return connection.check(sqlite3_create_function_v2(db, name.c_str(), arity, flags, definition, call_plain,
                                                         nullptr, nullptr, destroy));
    }
    return connection.check(sqlite3_create_window_function(
        db, name.c_str(), arity, flags, definition, advance<&Definition::step>, finish,
        inverse ? report<true> : nullptr, inverse ? advance<&Definition::inverse> : nullptr, destroy));
  });
}

constexpr std::array kBindings{
    expose<define, "define", "database", "name", "arity", "flags", "integers", "step", "start", "result", "inverse">,
};

}  // namespace

BindingTable functions_binding() { return kBindings; }

}  // namespace rondo
