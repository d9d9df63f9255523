// Shows the library each string that eval or Function compiles, for its source map. V8 asks about such a string only in
// a context that forbids them, so the main context does forbid them, and the answer allows each one.
#include "engine/binding.h"

namespace rondo {
namespace {

struct Watcher : ModuleState {
  v8::Global<v8::Function> note;
};

v8::ModifyCodeGenerationFromStringsResult show(v8::Local<v8::Context> context, v8::Local<v8::Value> source,
                                               bool /*is_code_like*/) {
  Realm& realm = Realm::of(v8::Isolate::GetCurrent());
  const v8::Global<v8::Function>& note = realm.state<Watcher>().note;
  if (context != realm.context() || note.IsEmpty()) return {};
  if (source->IsString()) {
    const v8::TryCatch out_of_stack(realm.isolate());
    std::ignore = note.Get(realm.isolate())->Call(context, v8::Undefined(realm.isolate()), 1, &source);
  }
  return {.codegen_allowed = true};
}

void watch_generated_code(Realm& realm, std::optional<v8::Local<v8::Function>> note) {
  v8::Global<v8::Function>& held = realm.state<Watcher>().note;
  // The command line has forbidden it in earnest.
  if (held.IsEmpty() && !realm.context()->IsCodeGenerationFromStringsAllowed()) return;
  held.Reset(realm.isolate(), note.value_or(v8::Local<v8::Function>()));
  realm.isolate()->SetModifyCodeGenerationFromStringsCallback(show);
  realm.context()->AllowCodeGenerationFromStrings(!note);
}

constexpr std::array kBindings{expose<watch_generated_code, "watchGeneratedCode", "note">};

}  // namespace

BindingTable generated_code_binding() { return kBindings; }

}  // namespace rondo
