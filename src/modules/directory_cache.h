// What resolution remembers of the file system: which directories exist, their real paths, and their package.json.
// A miss is checked again each time, and so is every file, so that a program can write or install a module and then
// load it. The one exception is a directory's package scope, which is fixed once a module in it has been loaded.
#pragma once

#include <cstdint>

#include "base/result.h"
#include "modules/package_json.h"
#include "modules/paths.h"

namespace rondo::modules {

enum class Symlinks : uint8_t { kFollow, kPreserve };

struct Entry {
  enum class Kind : uint8_t { kMissing, kFile, kDirectory };

  Kind kind = Kind::kMissing;
  std::string path;  // for a file, the name under which it is loaded

  [[nodiscard]] bool is_file() const { return kind == Kind::kFile; }
};

// Every path given must be absolute and normal.
class DirectoryCache {
 public:
  // Anything but a directory counts as a file, so that a script can be a pipe.
  Entry probe(std::string path, Symlinks symlinks);
  bool is_directory(std::string_view path) { return real_directory(path) != nullptr; }

  // Null if the directory has no package.json. The pointers last as long as the cache.
  Result<const Package*> package_in(std::string_view directory);
  // The nearest package at or above the directory, short of a node_modules folder.
  Result<const Package*> scope_of(std::string_view directory);

 private:
  const std::string* real_directory(std::string_view path);

  PathMap<std::string> real_directories_{{"/", "/"}};
  PathMap<Package> packages_;
  PathMap<const Package*> scopes_;
};

}  // namespace rondo::modules
