#include "modules/es_module.h"

#include <unordered_map>

#include "modules/compile.h"

namespace rondo::modules {
namespace {

struct Host : ModuleState {
  struct Synthetic {
    v8::Global<v8::Module> module;
    v8::Global<v8::Function> evaluate;
  };

  v8::Global<v8::Function> import;
  v8::Global<v8::Function> init_meta;
  // V8's callbacks name a module by itself alone. Both tables go by its identity hash.
  std::unordered_multimap<int, Synthetic> unevaluated;
  std::unordered_multimap<int, EsModule> being_linked;
};

Realm& current_realm() { return Realm::of(v8::Isolate::GetCurrent()); }

Failure wrong_status(const char* message) { return fail(ErrorClass::kError, "ERR_VM_MODULE_STATUS", message); }

v8::Local<v8::Value> attributes_object(v8::Isolate* isolate, v8::Local<v8::FixedArray> list, int stride) {
  if (list->Length() == 0) return v8::Undefined(isolate);
  v8::LocalVector<v8::Name> keys(isolate);
  v8::LocalVector<v8::Value> values(isolate);
  for (int i = 0; i < list->Length(); i += stride) {
    keys.push_back(list->Get(i).As<v8::Value>().As<v8::Name>());
    values.push_back(list->Get(i + 1).As<v8::Value>());
  }
  return v8::Object::New(isolate, v8::Null(isolate), keys.data(), values.data(), keys.size());
}

const EsModule* find_being_linked(const Host& host, v8::Local<v8::Module> module) {
  const auto [first, last] = host.being_linked.equal_range(module->GetIdentityHash());
  for (auto at = first; at != last; ++at) {
    if (at->second.module() == module) return &at->second;
  }
  return nullptr;
}

v8::MaybeLocal<v8::Value> dependency_of(v8::Local<v8::Module> referrer, size_t index) {
  Realm& realm = current_realm();
  const EsModule* known = find_being_linked(realm.state<Host>(), referrer);
  if (known == nullptr || !known->companion()->IsArray()) {
    throw_error(realm, fail(ErrorClass::kError, "ERR_VM_MODULE_LINK_FAILURE", "a module is not linked").error());
    return {};
  }
  return known->companion().As<v8::Array>()->Get(realm.context(), static_cast<uint32_t>(index));
}

v8::MaybeLocal<v8::Module> resolve_module(v8::Local<v8::Context> /*context*/, size_t index,
                                          v8::Local<v8::Module> referrer) {
  v8::Local<v8::Value> value;
  if (!dependency_of(referrer, index).ToLocal(&value)) return {};
  Realm& realm = current_realm();
  Param<EsModule> dependency;
  if (!dependency.load({realm, value, "dependency"})) return {};
  return dependency.value.module();
}

v8::MaybeLocal<v8::Object> resolve_source(v8::Local<v8::Context> /*context*/, size_t index,
                                          v8::Local<v8::Module> referrer) {
  v8::Local<v8::Value> value;
  if (!dependency_of(referrer, index).ToLocal(&value)) return {};
  if (value->IsWasmModuleObject()) return value.As<v8::Object>();
  throw_error(current_realm(), fail(ErrorClass::kSyntaxError, "", "Source phase import object is not defined").error());
  return {};
}

Result<void> gather_unlinked(Realm& realm, Host& host, EsModule root) {
  std::vector<EsModule> waiting{root};
  while (!waiting.empty()) {
    const EsModule next = waiting.back();
    waiting.pop_back();
    const v8::Local<v8::Module> module = next.module();
    if (module->GetStatus() != v8::Module::kUninstantiated || find_being_linked(host, module) != nullptr) continue;
    host.being_linked.emplace(module->GetIdentityHash(), next);
    if (!next.companion()->IsArray()) continue;
    const auto dependencies = next.companion().As<v8::Array>();
    for (uint32_t i = 0; i < dependencies->Length(); ++i) {
      EsModule dependency;
      if (dependency.open(TRY(checked(dependencies->Get(realm.context(), i))), DataBox::Kind::kModule)) {
        waiting.push_back(dependency);
      }
    }
  }
  return {};
}

v8::MaybeLocal<v8::Value> resolved_promise(v8::Local<v8::Context> context, v8::Local<v8::Value> value) {
  v8::Local<v8::Promise::Resolver> resolver;
  if (!v8::Promise::Resolver::New(context).ToLocal(&resolver) || resolver->Resolve(context, value).IsNothing())
    return {};
  return resolver->GetPromise();
}

v8::MaybeLocal<v8::Value> evaluate_synthetic(v8::Local<v8::Context> context, v8::Local<v8::Module> module) {
  Realm& realm = current_realm();
  const v8::Local<v8::Value> undefined = v8::Undefined(realm.isolate());
  auto& unevaluated = realm.state<Host>().unevaluated;
  const auto [first, last] = unevaluated.equal_range(module->GetIdentityHash());
  const auto found = std::find_if(first, last, [&](const auto& entry) { return entry.second.module == module; });
  if (found != last) {
    const v8::Local<v8::Function> steps = found->second.evaluate.Get(realm.isolate());
    unevaluated.erase(found);
    if (steps->Call(context, undefined, 0, nullptr).IsEmpty()) return {};
  }
  return resolved_promise(context, undefined);
}

v8::MaybeLocal<v8::Promise> import_in_phase(v8::Local<v8::Context> context, v8::Local<v8::Data> host_options,
                                            v8::Local<v8::Value> name, v8::Local<v8::String> specifier,
                                            v8::ModuleImportPhase phase, v8::Local<v8::FixedArray> attributes) {
  Realm& realm = current_realm();
  v8::Isolate* isolate = realm.isolate();
  const v8::Local<v8::Value> undefined = v8::Undefined(isolate);
  const bool in_main_context = context == realm.context();
  std::array<v8::Local<v8::Value>, 6> arguments{importer_in(isolate, host_options),
                                                name,
                                                specifier,
                                                attributes_object(isolate, attributes, 2),
                                                v8::Boolean::New(isolate, phase == v8::ModuleImportPhase::kSource),
                                                in_main_context ? undefined : context->Global().As<v8::Value>()};
  v8::Local<v8::Value> result;
  const v8::Local<v8::Function> handler = realm.state<Host>().import.Get(isolate);
  if (!handler->Call(realm.context(), undefined, arguments.size(), arguments.data()).ToLocal(&result)) return {};
  // Code in another context must get a promise of its own realm.
  if ((!in_main_context || !result->IsPromise()) && !resolved_promise(context, result).ToLocal(&result)) return {};
  return result.As<v8::Promise>();
}

v8::MaybeLocal<v8::Promise> import_module(v8::Local<v8::Context> context, v8::Local<v8::Data> host_options,
                                          v8::Local<v8::Value> name, v8::Local<v8::String> specifier,
                                          v8::Local<v8::FixedArray> attributes) {
  return import_in_phase(context, host_options, name, specifier, v8::ModuleImportPhase::kEvaluation, attributes);
}

void initialise_meta(v8::Local<v8::Context> /*context*/, v8::Local<v8::Module> module, v8::Local<v8::Object> meta) {
  Realm& realm = current_realm();
  v8::Isolate* isolate = realm.isolate();
  std::array<v8::Local<v8::Value>, 3> arguments{meta, module->GetResourceName(),
                                                v8::Integer::New(isolate, module->ScriptId())};
  const v8::Local<v8::Function> handler = realm.state<Host>().init_meta.Get(isolate);
  // V8 passes on an exception.
  std::ignore = handler->Call(realm.context(), v8::Undefined(isolate), arguments.size(), arguments.data());
}

}  // namespace

v8::Local<v8::Context> context_of(Realm& realm, std::optional<v8::Local<v8::Object>> global) {
  return global ? (*global)->GetCreationContext(realm.isolate()).FromMaybe(realm.context()) : realm.context();
}

v8::Local<v8::Array> module_requests(Realm& realm, EsModule module) {
  v8::Isolate* isolate = realm.isolate();
  const v8::Local<v8::FixedArray> requests = module.module()->GetModuleRequests();
  v8::LocalVector<v8::Value> values(isolate);
  for (int i = 0; i < requests->Length(); ++i) {
    const auto request = requests->Get(i).As<v8::ModuleRequest>();
    values.push_back(request->GetSpecifier());
    values.push_back(attributes_object(isolate, request->GetImportAttributes(), 3));
    values.push_back(v8::Boolean::New(isolate, request->GetPhase() == v8::ModuleImportPhase::kSource));
  }
  return v8::Array::New(isolate, values.data(), values.size());
}

Result<v8::Local<v8::Object>> create_synthetic_module(Realm& realm, v8::Local<v8::String> name,
                                                      const std::vector<v8::Local<v8::String>>& export_names,
                                                      v8::Local<v8::Function> evaluate) {
  v8::Isolate* isolate = realm.isolate();
  const v8::Local<v8::Module> module =
      v8::Module::CreateSyntheticModule(isolate, name, {export_names.data(), export_names.size()}, evaluate_synthetic);
  realm.state<Host>().unevaluated.emplace(
      module->GetIdentityHash(), Host::Synthetic{.module = {isolate, module}, .evaluate = {isolate, evaluate}});
  return checked(EsModule::wrap(realm, module));
}

Result<void> set_export(Realm& realm, EsModule module, v8::Local<v8::String> name, v8::Local<v8::Value> value) {
  if (!module.module()->IsSyntheticModule()) return wrong_status("Module status must be that of a synthetic module");
  TRY(checked(module.module()->SetSyntheticModuleExport(realm.isolate(), name, value)));
  return {};
}

Result<void> instantiate(Realm& realm, EsModule root, std::optional<v8::Local<v8::Object>> global) {
  if (root.module()->GetStatus() != v8::Module::kUninstantiated) return {};
  auto& host = realm.state<Host>();
  v8::TryCatch caught(realm.isolate());
  const bool linked =
      gather_unlinked(realm, host, root) &&
      root.module()->InstantiateModule(context_of(realm, global), resolve_module, resolve_source).IsJust();
  host.being_linked.clear();
  if (!linked) return rethrow(realm, caught, SiteShown::kInStack);
  return {};
}

Result<v8::Local<v8::Value>> evaluate(Realm& realm, EsModule module, std::optional<v8::Local<v8::Object>> global) {
  const v8::Module::Status status = module.module()->GetStatus();
  if (status < v8::Module::kInstantiated || status == v8::Module::kEvaluating) {
    return wrong_status("Module status must be one of linked, evaluated, or errored");
  }
  return checked(module.module()->Evaluate(context_of(realm, global)));
}

void install_import_handlers(Realm& realm, v8::Local<v8::Function> import, v8::Local<v8::Function> init_meta) {
  v8::Isolate* isolate = realm.isolate();
  auto& host = realm.state<Host>();
  host.import.Reset(isolate, import);
  host.init_meta.Reset(isolate, init_meta);
  isolate->SetHostImportModuleDynamicallyCallback(import_module);
  isolate->SetHostImportModuleWithPhaseDynamicallyCallback(import_in_phase);
  isolate->SetHostInitializeImportMetaObjectCallback(initialise_meta);
}

}  // namespace rondo::modules
