// How a runtime was started. The command line makes one; the layers below only read it.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace rondo {

struct Launch {
  std::string argv0;
  // The options as typed: process.execArgv.
  std::vector<std::string> exec_argv;
  // The script and its arguments.
  std::vector<std::string> arguments;
  // The values given for each option, by its long name with the dashes. A flag has one empty value.
  std::map<std::string, std::vector<std::string>, std::less<>> options;

  [[nodiscard]] bool has(std::string_view option) const { return options.contains(option); }
  // The last one given, or empty.
  [[nodiscard]] std::string_view value(std::string_view option) const {
    const auto found = options.find(option);
    return found == options.end() ? std::string_view() : found->second.back();
  }
};

}  // namespace rondo
