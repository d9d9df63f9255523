// V8's module records, for the ES loader and for vm.Module. TypeScript loads a graph and says what each module's
// requests lead to; V8 then links the whole graph in one call, with no trip back into JavaScript.
#pragma once

#include <v8-script.h>

#include "engine/param.h"
#include "modules/data_box.h"

namespace rondo::modules {

// A handle whose companion is the array of its dependencies: for each request a handle, or a source-phase object.
struct EsModule : DataBox {
  static v8::MaybeLocal<v8::Object> wrap(Realm& realm, v8::Local<v8::Module> module) {
    return DataBox::wrap(realm, Kind::kModule, module);
  }
  [[nodiscard]] v8::Local<v8::Module> module() const { return data().As<v8::Module>(); }
};

// The context of the given global object, or else the main one.
v8::Local<v8::Context> context_of(Realm& realm, std::optional<v8::Local<v8::Object>> global);

// Three values for each request: its specifier, its attributes or undefined, and whether it is in the source phase.
v8::Local<v8::Array> module_requests(Realm& realm, EsModule module);
// `evaluate` is called once, to set the exports.
Result<v8::Local<v8::Object>> create_synthetic_module(Realm& realm, v8::Local<v8::String> name,
                                                      const std::vector<v8::Local<v8::String>>& export_names,
                                                      v8::Local<v8::Function> evaluate);
Result<void> set_export(Realm& realm, EsModule module, v8::Local<v8::String> name, v8::Local<v8::Value> value);
Result<void> instantiate(Realm& realm, EsModule root, std::optional<v8::Local<v8::Object>> global);
// A promise.
Result<v8::Local<v8::Value>> evaluate(Realm& realm, EsModule module, std::optional<v8::Local<v8::Object>> global);

// Has V8 call `import(importer, name, specifier, attributes, isSource, global)` for import(), and
// `init_meta(meta, name, scriptId)` for the first use of import.meta in a module.
void install_import_handlers(Realm& realm, v8::Local<v8::Function> import, v8::Local<v8::Function> init_meta);

}  // namespace rondo::modules

namespace rondo {

template <>
struct Param<modules::EsModule> : Loaded<modules::EsModule> {
  bool load(const Argument& argument) {
    return value.open(argument.value, modules::DataBox::Kind::kModule) || argument.reject("ModuleHandle");
  }
};

}  // namespace rondo
