#include "engine/binding.h"

namespace rondo {
namespace {

using Hook = std::optional<v8::Local<v8::Function>>;

void set_promise_hooks(Realm& realm, Hook init, Hook before, Hook after, Hook settled) {
  const v8::Local<v8::Function> none;
  realm.context()->SetPromiseHooks(init.value_or(none), before.value_or(none), after.value_or(none),
                                   settled.value_or(none));
}

constexpr std::array kBindings{expose<set_promise_hooks, "setPromiseHooks", "init", "before", "after", "settled">};

}  // namespace

BindingTable promise_hooks_binding() { return kBindings; }

}  // namespace rondo
