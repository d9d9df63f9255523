// What resolution remembers of the file system: which directories exist, their real paths, and their package.json.
// A miss is checked again each time, and so is every file, so that a program can write or install a module and then
// load it. The one exception is a directory's package scope, which is fixed once a module in it has been loaded.
#pragma once

#include <cstdint>
#include <unordered_set>

#include "base/bytes.h"
#include "base/fd.h"
#include "modules/package_json.h"
#include "modules/paths.h"

namespace rondo::modules {

enum class Symlinks : uint8_t { kFollow, kPreserve };

struct Probing {
  Symlinks symlinks = Symlinks::kFollow;
  // For a caller that will load what it finds, and may be given its contents here. Opening a file tells all that
  // looking at it and at each folder above it would, so this saves those calls.
  std::optional<Bytes>* contents = nullptr;
};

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
  Entry probe(std::string path, Probing probing);
  bool is_directory(std::string_view path) { return real_directory(path) != nullptr; }

  // Null if the directory has no package.json. The pointers last as long as the cache.
  Result<const Package*> package_in(std::string_view directory);
  // The nearest package at or above the directory, short of a node_modules folder.
  Result<const Package*> scope_of(std::string_view directory);

 private:
  const std::string* real_directory(std::string_view path);
  // Empty if that settles nothing, as when the path goes through a link.
  std::optional<Entry::Kind> probe_by_reading(const std::string& path, std::optional<Bytes>& contents);
  Fd open_quietly(const std::string& path, uint64_t resolve_flags);

  PathMap<std::string> real_directories_{{"/", "/"}};
  PathMap<Package> packages_;
  PathMap<const Package*> scopes_;
  std::unordered_set<size_t> read_before_;  // hashes of paths; such a module is probably loaded still
  bool may_skip_access_time_ = true;
};

}  // namespace rondo::modules
