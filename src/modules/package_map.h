// The "exports" and "imports" maps of a package, as the resolution algorithm in Node's documentation defines them.
// A map yields a relative URL and never looks at the file system.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "modules/package_json.h"
#include "modules/paths.h"

namespace rondo::modules {

struct Deprecation {
  std::string code;
  std::string message;
};

struct MapQuery {
  std::string_view key;       // "." or "./x" for exports, "#x" for imports
  Names conditions;           // "default" always matches
  std::string_view importer;  // named in messages, unless empty
  std::vector<Deprecation>& deprecations;
};

// The result starts with "./", or else (for imports only) is a bare specifier to resolve from the package.
Result<std::string> map_export(const Package& package, const MapQuery& query);
// `package` is null for a module outside any package.
Result<std::string> map_import(const Package* package, const MapQuery& query);

// " imported from FILE", or nothing.
std::string imported_from(std::string_view importer);
Failure invalid_specifier(std::string_view specifier, std::string_view reason, std::string_view importer);

}  // namespace rondo::modules
