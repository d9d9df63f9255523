#include "modules/directory_cache.h"

#include <sys/stat.h>

#include <array>
#include <climits>
#include <cstdlib>

#include "modules/whole_file.h"

namespace rondo::modules {
namespace {

struct Status {
  Entry::Kind kind = Entry::Kind::kMissing;
  bool is_link = false;
};

Status status_of(const std::string& path) {
  struct stat status{};
  if (path.contains('\0') || ::lstat(path.c_str(), &status) != 0) return {};
  const bool is_link = S_ISLNK(status.st_mode);
  if (is_link && ::stat(path.c_str(), &status) != 0) return {};
  return {.kind = S_ISDIR(status.st_mode) ? Entry::Kind::kDirectory : Entry::Kind::kFile, .is_link = is_link};
}

// A link to a pipe, such as /dev/stdin, has no real path and keeps its name.
std::string follow_link(const std::string& path) {
  std::array<char, PATH_MAX> real{};
  return ::realpath(path.c_str(), real.data()) != nullptr ? real.data() : path;
}

}  // namespace

Entry DirectoryCache::probe(std::string path, Symlinks symlinks) {
  const Status status = status_of(path);
  if (status.kind == Entry::Kind::kFile && symlinks == Symlinks::kFollow) {
    if (status.is_link) {
      path = follow_link(path);
    } else if (const std::string* parent = real_directory(parent_of(path));
               parent != nullptr && *parent != parent_of(path)) {
      path = join(*parent, name_of(path));
    }
  }
  return {.kind = status.kind, .path = std::move(path)};
}

const std::string* DirectoryCache::real_directory(std::string_view path) {
  if (const auto known = real_directories_.find(path); known != real_directories_.end()) return &known->second;
  std::string key(path);
  const Status status = status_of(key);
  if (status.kind != Entry::Kind::kDirectory) return nullptr;
  const std::string* parent = status.is_link ? nullptr : real_directory(parent_of(path));
  std::string real = parent != nullptr ? join(*parent, name_of(path)) : follow_link(key);
  return &real_directories_.emplace(std::move(key), std::move(real)).first->second;
}

Result<const Package*> DirectoryCache::package_in(std::string_view directory) {
  if (const auto known = packages_.find(directory); known != packages_.end()) return &known->second;
  const std::string path = join(directory, "package.json");
  const Result<Bytes> text = read_whole_file(path);
  if (!text) {
    // Running out of descriptors must not pass for an absent file: the package would resolve differently.
    const std::string& code = text.error()->code;
    if (code == "EMFILE" || code == "ENFILE" || code == "EIO") return Failure(text.error().clone());
    return nullptr;
  }
  std::optional<Package> package = parse_package_json(as_text(text->view()));
  if (!package) {
    return fail(ErrorClass::kError, "ERR_INVALID_PACKAGE_CONFIG", concat("Invalid package config ", path, "."));
  }
  package->directory = directory;
  return &packages_.emplace(directory, std::move(*package)).first->second;
}

Result<const Package*> DirectoryCache::scope_of(std::string_view directory) {
  const Package* scope = nullptr;
  std::string_view at = directory;
  for (; name_of(at) != "node_modules"; at = parent_of(at)) {
    if (const auto known = scopes_.find(at); known != scopes_.end()) {
      scope = known->second;
      break;
    }
    scope = TRY(package_in(at));
    if (scope != nullptr || at == "/") break;
  }
  if (at.size() != directory.size() || !scopes_.contains(directory)) scopes_.emplace(directory, scope);
  return scope;
}

}  // namespace rondo::modules
