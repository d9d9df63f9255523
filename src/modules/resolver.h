// From a specifier to a file, for require() and for import. The two share packages and their maps, and differ in the
// rest: require() takes paths and guesses extensions, while import takes URLs and guesses nothing.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "modules/directory_cache.h"
#include "modules/package_map.h"

namespace rondo::modules {

struct Query {
  std::string_view specifier;
  std::string_view importer;  // an absolute path; that of a directory ends in a slash
  Names conditions;
  Probing probing;
  Names builtins;  // needed only for a specifier that starts with '#', which may be mapped to one
};

// The target of an import, whether or not it exists. A builtin is a file whose path starts with "node:".
struct Import {
  Entry entry;
  std::string suffix;  // the query and fragment
};

class Resolver {
 public:
  // require() of a path, or of a package in one of `directories`. Empty if there is no such module.
  Result<std::optional<std::string>> find_required(const Query& query, Names directories, Names extensions);
  // require() of "#name" or of the importer's own package. Empty if the specifier is neither.
  Result<std::optional<std::string>> find_required_in_scope(const Query& query);

  // The specifier is a relative URL, a package or "#name". The caller deals with builtins and absolute URLs.
  Result<Import> resolve_import(const Query& query);
  // The folder of the package that a bare specifier names.
  Result<std::string> find_package(const Query& query);

  Result<const Package*> scope_of_file(std::string_view path) { return cache_.scope_of(parent_of(path)); }
  DirectoryCache& cache() { return cache_; }
  // The warnings that resolution has earned since the last call.
  std::vector<Deprecation> take_deprecations() { return std::exchange(deprecations_, {}); }

 private:
  std::optional<std::string> with_extension(std::string_view base, Names extensions, Probing probing);
  Result<std::optional<std::string>> required_path(const std::string& path, const Query& query, Names extensions);
  Result<std::optional<std::string>> required_directory(const std::string& path, const Query& query, Names extensions);
  Result<std::string> required_export(const Package& package, std::string_view subpath, const Query& query);

  Result<Import> import_url(std::string_view directory, std::string_view reference, const Query& query);
  Result<Import> import_mapped(const Query& query);
  Result<Import> import_package(const Query& query);
  Result<Import> import_main(const std::string& directory, const Package* package, const Query& query);

  DirectoryCache cache_;
  std::vector<Deprecation> deprecations_;
};

}  // namespace rondo::modules
