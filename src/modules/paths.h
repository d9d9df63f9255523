// The little path and URL arithmetic that resolution needs. Nothing here touches the file system.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace rondo::modules {

// Strings joined by NUL, which no path, extension or condition can hold. A list crosses from JavaScript as one string.
class Names {
 public:
  Names() = default;
  explicit Names(std::string_view joined) : rest_(joined) {}

  std::optional<std::string_view> next() {
    if (rest_.empty()) return std::nullopt;
    const std::string_view name = rest_.substr(0, rest_.find('\0'));
    rest_.remove_prefix(std::min(rest_.size(), name.size() + 1));
    return name;
  }

  [[nodiscard]] bool contains(std::string_view wanted) const {
    Names names = *this;
    while (const auto name = names.next()) {
      if (*name == wanted) return true;
    }
    return false;
  }

 private:
  std::string_view rest_;
};

struct PathHash {
  using is_transparent = void;  // NOLINT(readability-identifier-naming): the standard's name
  size_t operator()(std::string_view path) const { return std::hash<std::string_view>{}(path); }
};
template <class T>
using PathMap = std::unordered_map<std::string, T, PathHash, std::equal_to<>>;

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  text.reserve((std::string_view(parts).size() + ...));
  (text.append(parts), ...);
  return text;
}

// `relative` seen from the absolute, normal `directory`, without dot segments or a trailing slash.
std::string join(std::string_view directory, std::string_view relative);
// What precedes the last slash. The root is its own parent.
std::string_view parent_of(std::string_view path);
std::string_view name_of(std::string_view path);
// Whether the path ends in "/", "." or "..", and so can only be a directory.
bool names_directory(std::string_view path);
// ".", "..", or anything that starts with "./" or "../".
bool is_relative(std::string_view specifier);

// The node_modules folders that require() searches from a directory, nearest first, joined as Names.
std::string node_modules_folders(std::string_view directory);

// Leaves a malformed escape as it is.
std::string percent_decode(std::string_view text);

// Where a relative URL leads.
struct Location {
  std::string path;                // decoded; ends in a slash if the URL did
  std::string suffix;              // the query and fragment, as written
  bool has_encoded_slash = false;  // if so, `path` is left encoded and must be refused
};
Location locate(std::string_view directory, std::string_view reference);

}  // namespace rondo::modules
