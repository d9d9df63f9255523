// Every option that rondo takes. The parser, --help and process.allowedNodeEnvironmentFlags all read it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace rondo {

enum class OptionSource : uint8_t { kAnywhere, kCommandLine };

struct Option {
  std::string_view name;
  std::string_view alias;
  std::string_view value;  // what --help calls it; empty for a flag, and in brackets if it is optional
  std::string_view help;   // empty for one of Node's that has nothing to change here
  OptionSource source = OptionSource::kAnywhere;
};

std::span<const Option> option_table();
// Whether Node has the option, for something that rondo lacks.
bool is_unbuilt_option(std::string_view word);

}  // namespace rondo
