#include "modules/paths.h"

#include <charconv>
#include <cstdint>

namespace rondo::modules {
namespace {

// Most directories that reach join() need nothing done to them.
bool is_normal(std::string_view path) {
  return path.starts_with('/') && !path.ends_with('/') && !path.contains("/.") && !path.contains("//");
}

bool has_encoded_slash(std::string_view path) {
  return path.contains("%2f") || path.contains("%2F") || path.contains("%5c") || path.contains("%5C");
}

}  // namespace

std::string join(std::string_view directory, std::string_view relative) {
  if (is_normal(relative)) return std::string(relative);
  std::string path;
  path.reserve(directory.size() + relative.size() + 16);
  if (!relative.starts_with('/') && directory != "/") path = directory;
  while (!relative.empty()) {
    const std::string_view segment = relative.substr(0, relative.find('/'));
    relative.remove_prefix(std::min(relative.size(), segment.size() + 1));
    if (segment == "..") {
      path.resize(path.contains('/') ? path.rfind('/') : 0);
    } else if (!segment.empty() && segment != ".") {
      path.append(1, '/').append(segment);
    }
  }
  if (path.empty()) path = "/";
  return path;
}

std::string_view parent_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return slash == 0 || slash == std::string_view::npos ? "/" : path.substr(0, slash);
}

std::string_view name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool names_directory(std::string_view path) {
  const std::string_view name = name_of(path);
  return name.empty() || name == "." || name == "..";
}

bool is_relative(std::string_view specifier) {
  const std::string_view first = specifier.substr(0, specifier.find('/'));
  return first == "." || first == "..";
}

std::string node_modules_folders(std::string_view directory) {
  std::string folders;
  folders.reserve(4 * (directory.size() + 16));
  for (; directory != "/"; directory = parent_of(directory)) {
    if (name_of(directory) != "node_modules") folders.append(directory).append("/node_modules").push_back('\0');
  }
  return folders.append("/node_modules");
}

std::string percent_decode(std::string_view text) {
  std::string decoded;
  decoded.reserve(text.size());
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    if (text[i] == '%' && i + 2 < text.size() &&
        std::from_chars(&text[i + 1], &text[i + 1] + 2, byte, 16).ptr == &text[i + 1] + 2) {
      decoded += static_cast<char>(byte);
      i += 2;
    } else {
      decoded += text[i];
    }
  }
  return decoded;
}

Location locate(std::string_view directory, std::string_view reference) {
  // The URL standard drops trailing blanks and any tab or newline, and reads a backslash in a file URL as a slash.
  while (!reference.empty() && static_cast<uint8_t>(reference.back()) <= ' ') reference.remove_suffix(1);
  const size_t suffix_start = std::min({reference.find('?'), reference.find('#'), reference.size()});
  std::string relative(reference.substr(0, suffix_start));
  std::erase_if(relative, [](char c) { return c == '\t' || c == '\n' || c == '\r'; });
  std::ranges::replace(relative, '\\', '/');

  Location location;
  if (relative.contains('%')) {
    location.has_encoded_slash = has_encoded_slash(relative);
    if (!location.has_encoded_slash) relative = percent_decode(relative);
  }
  location.path = join(directory, relative);
  if (names_directory(relative) && location.path != "/") location.path += '/';
  location.suffix = reference.substr(suffix_start);
  return location;
}

}  // namespace rondo::modules
