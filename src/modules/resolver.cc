#include "modules/resolver.h"

#include <array>

namespace rondo::modules {
namespace {

struct PackageSpecifier {
  std::string_view name;
  std::string subpath;  // "." or "./rest"
};

std::optional<PackageSpecifier> parse_package_specifier(std::string_view specifier) {
  size_t end = specifier.find('/');
  if (specifier.starts_with('@')) {
    if (end == std::string_view::npos) return std::nullopt;
    end = specifier.find('/', end + 1);
  }
  const std::string_view name = specifier.substr(0, end);
  if (name.empty() || name.starts_with('.') || name.contains('%') || name.contains('\\')) return std::nullopt;
  return PackageSpecifier{.name = name, .subpath = concat(".", specifier.substr(name.size()))};
}

Failure module_not_found(std::string message, const Package& package) {
  return Failure(Error({.code = "MODULE_NOT_FOUND", .message = std::move(message), .path = package.json_path()}));
}

Failure package_not_found(std::string_view name, std::string_view importer) {
  return fail(ErrorClass::kError, "ERR_MODULE_NOT_FOUND",
              concat("Cannot find package '", name, "'", imported_from(importer)));
}

Result<std::string> existing_file(Import target, const Package& package) {
  if (target.entry.is_file()) return std::move(target.entry.path);
  return module_not_found(concat("Cannot find module '", target.entry.path, "'"), package);
}

// Says which import led to a package.json that cannot be parsed.
Result<const Package*> while_importing(Result<const Package*> package, const Query& query) {
  if (!package && package.error()->code == "ERR_INVALID_PACKAGE_CONFIG") {
    std::string& message = package.error()->message;
    message.insert(message.size() - 1, concat(" while importing \"", query.specifier, "\" from ", query.importer));
  }
  return package;
}

}  // namespace

Result<std::optional<std::string>> Resolver::find_required(const Query& query, Names directories, Names extensions) {
  const std::string_view specifier = query.specifier;
  if (specifier.starts_with('/')) return required_path(join("/", specifier), query, extensions);

  const bool relative = is_relative(specifier);
  const std::optional<PackageSpecifier> bare = relative ? std::nullopt : parse_package_specifier(specifier);
  while (const auto given = directories.next()) {
    const std::string directory = join("/", *given);
    if (!relative && !cache_.is_directory(directory)) continue;
    if (bare) {
      const Package* package = TRY(cache_.package_in(join(directory, bare->name)));
      if (package != nullptr && package->has_exports()) return required_export(*package, bare->subpath, query);
    }
    if (auto found = TRY(required_path(join(directory, specifier), query, extensions))) return found;
  }
  return std::nullopt;
}

Result<std::optional<std::string>> Resolver::find_required_in_scope(const Query& query) {
  const Package* scope = TRY(scope_of_file(query.importer));
  if (scope == nullptr) return std::nullopt;
  if (query.specifier.starts_with('#') && scope->imports.type != Json::Type::kNull) {
    Result<Import> target = import_mapped(query);
    if (!target && target.error()->code == "ERR_MODULE_NOT_FOUND") {
      return module_not_found(concat("Cannot find module '", query.specifier, "'"), *scope);
    }
    return existing_file(TRY(std::move(target)), *scope);
  }
  if (!scope->has_exports() || scope->name.empty() || !query.specifier.starts_with(scope->name)) return std::nullopt;
  const std::string_view rest = query.specifier.substr(scope->name.size());
  if (!rest.empty() && !rest.starts_with('/')) return std::nullopt;
  return required_export(*scope, concat(".", rest), query);
}

std::optional<std::string> Resolver::with_extension(std::string_view base, Names extensions, Probing probing) {
  while (const auto extension = extensions.next()) {
    if (Entry entry = cache_.probe(concat(base, *extension), probing); entry.is_file()) return std::move(entry.path);
  }
  return std::nullopt;
}

Result<std::optional<std::string>> Resolver::required_path(const std::string& path, const Query& query,
                                                           Names extensions) {
  Entry entry = cache_.probe(path, query.probing);
  if (!names_directory(query.specifier)) {
    if (entry.is_file()) return std::move(entry.path);
    if (auto found = with_extension(path, extensions, query.probing)) return found;
  }
  if (entry.kind != Entry::Kind::kDirectory) return std::nullopt;
  return required_directory(path, query, extensions);
}

Result<std::optional<std::string>> Resolver::required_directory(const std::string& path, const Query& query,
                                                                Names extensions) {
  auto index_of = [&](std::string_view directory) {
    return with_extension(join(directory, "index"), extensions, query.probing);
  };
  const Package* package = TRY(cache_.package_in(path));
  if (package == nullptr || package->main.empty()) return index_of(path);

  const std::string main = join(path, package->main);
  if (Entry entry = cache_.probe(main, query.probing); entry.is_file()) return std::move(entry.path);
  if (auto found = with_extension(main, extensions, query.probing)) return found;
  if (auto found = index_of(main)) return found;
  if (auto found = index_of(path)) {
    deprecations_.push_back(
        {.code = "DEP0128",
         .message = concat("Invalid 'main' field in '", package->json_path(), "' of '", package->main,
                           "'. Please either fix that or report it to the module author")});
    return found;
  }
  return module_not_found(
      concat("Cannot find module '", main, "'. Please verify that the package.json has a valid \"main\" entry"),
      *package);
}

Result<std::string> Resolver::required_export(const Package& package, std::string_view subpath, const Query& query) {
  const std::string target = TRY(map_export(
      package,
      {.key = subpath, .conditions = query.conditions, .importer = query.importer, .deprecations = deprecations_}));
  return existing_file(TRY(import_url(package.directory, target, query)), package);
}

Result<Import> Resolver::resolve_import(const Query& query) {
  if (query.specifier.starts_with('/') || is_relative(query.specifier)) {
    return import_url(parent_of(query.importer), query.specifier, query);
  }
  return query.specifier.starts_with('#') ? import_mapped(query) : import_package(query);
}

Result<Import> Resolver::import_url(std::string_view directory, std::string_view reference, const Query& query) {
  Location location = locate(directory, reference);
  if (location.has_encoded_slash) {
    return invalid_specifier(location.path, R"(must not include encoded "/" or "\" characters)", query.importer);
  }
  Entry entry = location.path.ends_with('/') ? Entry{.kind = Entry::Kind::kDirectory, .path = std::move(location.path)}
                                             : cache_.probe(std::move(location.path), query.probing);
  return Import{.entry = std::move(entry), .suffix = std::move(location.suffix)};
}

Result<Import> Resolver::import_mapped(const Query& query) {
  const Package* scope = TRY(while_importing(scope_of_file(query.importer), query));
  const std::string target = TRY(map_import(scope, {.key = query.specifier,
                                                    .conditions = query.conditions,
                                                    .importer = query.importer,
                                                    .deprecations = deprecations_}));
  if (target.starts_with("./")) return import_url(scope->directory, target, query);
  if (query.builtins.contains(target)) return Import{.entry = {.kind = Entry::Kind::kFile, .path = "node:" + target}};
  const std::string json_path = scope->json_path();
  Query mapped = query;
  mapped.specifier = target;
  mapped.importer = json_path;
  return import_package(mapped);
}

Result<std::string> Resolver::find_package(const Query& query) {
  const std::optional<PackageSpecifier> bare = parse_package_specifier(query.specifier);
  if (!bare) return invalid_specifier(query.specifier, "is not a valid package name", query.importer);
  const Package* scope = TRY(while_importing(scope_of_file(query.importer), query));
  if (scope != nullptr && scope->has_exports() && scope->name == bare->name) return scope->directory;

  for (std::string_view at = parent_of(query.importer);; at = parent_of(at)) {
    if (const std::string modules = join(at, "node_modules"); cache_.is_directory(modules)) {
      // Probed afresh, so that a package which has been removed does not hide one further up.
      Entry entry = cache_.probe(join(modules, bare->name), {.symlinks = Symlinks::kPreserve});
      if (entry.kind == Entry::Kind::kDirectory) return std::move(entry.path);
    }
    if (at == "/") return package_not_found(bare->name, query.importer);
  }
}

Result<Import> Resolver::import_package(const Query& query) {
  const std::string directory = TRY(find_package(query));
  const std::string subpath = parse_package_specifier(query.specifier).value_or(PackageSpecifier{}).subpath;
  const Package* package = TRY(while_importing(cache_.package_in(directory), query));
  if (package != nullptr && package->has_exports()) {
    const MapQuery map_query{
        .key = subpath, .conditions = query.conditions, .importer = query.importer, .deprecations = deprecations_};
    return import_url(directory, TRY(map_export(*package, map_query)), query);
  }
  return subpath == "." ? import_main(directory, package, query) : import_url(directory, subpath, query);
}

// The one place where import guesses, for the sake of packages older than "exports".
Result<Import> Resolver::import_main(const std::string& directory, const Package* package, const Query& query) {
  constexpr std::array kEndings{"", ".js", ".json", ".node", "/index.js", "/index.json", "/index.node"};
  const std::string main = package != nullptr ? package->main : "";
  std::vector<std::string> guesses;
  if (!main.empty()) {
    for (const char* ending : kEndings) guesses.push_back(main + ending);
  }
  guesses.insert(guesses.end(), {"index.js", "index.json", "index.node"});

  for (const std::string& guess : guesses) {
    Import target = TRY(import_url(directory, "./" + guess, query));
    if (!target.entry.is_file()) continue;
    if (guess != main && guess.ends_with(".js") && package != nullptr && package->type == PackageType::kModule) {
      const std::string from = concat("\",", imported_from(query.importer), ".\n");
      deprecations_.push_back(
          {.code = "DEP0151",
           .message =
               main.empty()
                   ? concat(R"(No "main" or "exports" field defined in the package.json for )", directory,
                            "/ resolving the main entry point \"", guess, from,
                            "Default \"index\" lookups for the main are deprecated for ES modules.")
                   : concat("Package ", directory, R"(/ has a "main" field set to ")", main,
                            "\", excluding the full filename and extension to the resolved file at \"", guess, from,
                            " Automatic extension resolution of the \"main\" field is deprecated for ES modules.")});
    }
    return target;
  }
  return package_not_found(join(directory, guesses.front()), query.importer);
}

}  // namespace rondo::modules
