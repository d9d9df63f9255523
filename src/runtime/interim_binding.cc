// Stands in for stdio and the module loader until they exist.
#include <v8-script.h>

#include <fstream>

#include "engine/binding.h"

namespace rondo {
namespace {

bool write_text(int32_t fd, std::string_view text) { return ::write(fd, text.data(), text.size()) >= 0; }

std::optional<std::string> read_text(const Path& path) {
  if (::access((path.text + "/").c_str(), F_OK) == 0) return std::nullopt;
  std::ifstream file(path.text);
  if (!file) return std::nullopt;
  return std::string(std::istreambuf_iterator<char>(file), {});
}

constexpr std::array kBindings{expose<write_text, "writeText", "fd", "text">, expose<read_text, "readText", "path">};

}  // namespace

BindingTable interim_binding() { return kBindings; }

}  // namespace rondo
