// The resolver, for TypeScript. Lists cross as one string joined by NUL (see modules/paths.h).
#include "engine/binding.h"
#include "modules/resolver.h"

namespace rondo {
namespace {

using modules::Entry;
using modules::Names;
using modules::Symlinks;

struct Resolution : ModuleState {
  modules::Resolver resolver;
};

Symlinks symlinks_if(bool preserve) { return preserve ? Symlinks::kPreserve : Symlinks::kFollow; }

// A package that names a missing file is reported with the `path` of its package.json.
Result<std::optional<std::string>> with_error_path(Realm& realm, Result<std::optional<std::string>> result) {
  if (result || result.error()->code != "MODULE_NOT_FOUND") return result;
  const auto error = TRY(checked(to_js(realm, result.error()))).As<v8::Object>();
  const auto path = TRY(checked(to_js(realm, result.error()->path)));
  TRY(checked(error->CreateDataProperty(realm.context(), intern(realm.isolate(), "path"), path)));
  realm.isolate()->ThrowException(error);
  return fail_thrown();
}

Result<std::optional<std::string>> find_required(Realm& realm, Resolution& state, std::string_view specifier,
                                                 std::string_view directories, std::string_view extensions,
                                                 std::string_view conditions, bool preserve_symlinks) {
  const modules::Query query{
      .specifier = specifier, .conditions = Names(conditions), .symlinks = symlinks_if(preserve_symlinks)};
  return with_error_path(realm, state.resolver.find_required(query, Names(directories), Names(extensions)));
}

modules::Query query_from(std::string_view specifier, std::string_view importer, std::string_view conditions,
                          bool preserve_symlinks, std::string_view builtins) {
  return {.specifier = specifier,
          .importer = importer,
          .conditions = Names(conditions),
          .symlinks = symlinks_if(preserve_symlinks),
          .builtins = Names(builtins)};
}

Result<std::optional<std::string>> find_required_in_scope(Realm& realm, Resolution& state, std::string_view specifier,
                                                          std::string_view importer, std::string_view conditions,
                                                          bool preserve_symlinks, std::string_view builtins) {
  return with_error_path(realm, state.resolver.find_required_in_scope(
                                    query_from(specifier, importer, conditions, preserve_symlinks, builtins)));
}

using ImportTarget = std::variant<std::string, std::tuple<std::string, std::string, Entry::Kind>>;

Result<ImportTarget> resolve_import(Resolution& state, std::string_view specifier, std::string_view importer,
                                    std::string_view conditions, bool preserve_symlinks, std::string_view builtins) {
  modules::Import target =
      TRY(state.resolver.resolve_import(query_from(specifier, importer, conditions, preserve_symlinks, builtins)));
  if (target.entry.is_file() && target.suffix.empty()) return std::move(target.entry.path);
  return std::tuple(std::move(target.entry.path), std::move(target.suffix), target.entry.kind);
}

Result<std::string> find_package(Resolution& state, std::string_view specifier, std::string_view importer) {
  return state.resolver.find_package({.specifier = specifier, .importer = importer});
}

Result<modules::PackageType> scope_type(Resolution& state, std::string_view path) {
  const modules::Package* scope = TRY(state.resolver.scope_of_file(path));
  return scope != nullptr ? scope->type : modules::PackageType::kNone;
}

Result<std::optional<std::string>> scope_json_path(Resolution& state, std::string_view path) {
  const modules::Package* scope = TRY(state.resolver.scope_of_file(path));
  return scope != nullptr ? std::optional(scope->json_path()) : std::nullopt;
}

Entry::Kind entry_kind(Resolution& state, std::string path) {
  return state.resolver.cache().probe(std::move(path), Symlinks::kPreserve).kind;
}

std::optional<std::vector<std::pair<std::string, std::string>>> take_deprecations(Resolution& state) {
  std::vector<std::pair<std::string, std::string>> taken;
  for (auto& [code, message] : state.resolver.take_deprecations())
    taken.emplace_back(std::move(code), std::move(message));
  return taken.empty() ? std::nullopt : std::optional(std::move(taken));
}

constexpr std::array kBindings{
    expose<find_required, "findRequired", "request", "paths", "extensions", "conditions", "preserveSymlinks">,
    expose<find_required_in_scope, "findRequiredInScope", "request", "parent", "conditions", "preserveSymlinks",
           "builtins">,
    expose<resolve_import, "resolveImportPath", "specifier", "parent", "conditions", "preserveSymlinks", "builtins">,
    expose<find_package, "findPackage", "specifier", "parent">,
    expose<scope_type, "scopeType", "path">,
    expose<scope_json_path, "scopeJsonPath", "path">,
    expose<entry_kind, "entryKind", "path">,
    expose<take_deprecations, "takeDeprecations">,
};

}  // namespace

BindingTable module_resolver_binding() { return kBindings; }

}  // namespace rondo
