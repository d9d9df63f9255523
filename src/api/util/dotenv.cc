#include "api/util/dotenv.h"

#include <algorithm>

#include "modules/whole_file.h"

namespace rondo {
namespace {

constexpr std::string_view kBlank = " \t\n";
constexpr std::string_view kQuotes = "\"'`";
constexpr std::string_view kExport = "export ";

std::string_view trim_start(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(kBlank), text.size()));
}

std::string_view trim(std::string_view text) {
  text = trim_start(text);
  return text.substr(0, text.find_last_not_of(kBlank) + 1);
}

// Returns the rest of the current line, and moves past it.
std::string_view take_line(std::string_view& rest) {
  const std::string_view line = rest.substr(0, rest.find('\n'));
  rest.remove_prefix(line.size());
  return line;
}

std::string expand_newlines(std::string_view text) {
  std::string expanded;
  for (size_t at = text.find("\\n"); at != std::string_view::npos; at = text.find("\\n")) {
    expanded.append(text.substr(0, at)).push_back('\n');
    text.remove_prefix(at + 2);
  }
  return expanded.append(text);
}

// `rest` starts just after the equals sign.
std::string take_value(std::string_view& rest) {
  if (rest.starts_with('\n')) return {};
  // Node's quirk: after "NAME= ", the value may come from a later line.
  rest = trim_start(rest);
  if (rest.empty() || !kQuotes.contains(rest.front())) {
    const std::string_view line = take_line(rest);
    return std::string(trim(line.substr(0, line.find('#'))));
  }
  const char quote = rest.front();
  const size_t close = rest.find(quote, 1);
  if (close == std::string_view::npos) return std::string(take_line(rest));
  const std::string_view quoted = rest.substr(1, close - 1);
  rest.remove_prefix(close);
  take_line(rest);
  return quote == '"' ? expand_newlines(quoted) : std::string(quoted);
}

}  // namespace

EnvVariables parse_dotenv(std::string_view source) {
  std::string text(modules::without_byte_order_mark(source));
  std::erase(text, '\r');
  EnvVariables variables;
  for (std::string_view rest = trim(text); !rest.empty(); rest = trim_start(rest)) {
    const size_t equals = rest.find_first_of("=\n");
    if (rest.front() == '#' || equals == std::string_view::npos || rest[equals] != '=') {
      take_line(rest);
      continue;
    }
    std::string_view name = trim(rest.substr(0, equals));
    rest.remove_prefix(equals + 1);
    if (name.starts_with(kExport)) name = trim(name.substr(kExport.size()));
    if (!name.empty()) variables.insert_or_assign(std::string(name), take_value(rest));
  }
  return variables;
}

}  // namespace rondo
