// The command line and NODE_OPTIONS, parsed as Node does: options end at the script's name.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "engine/launch.h"

namespace rondo {

struct CommandLine {
  Launch launch;
  // Options that rondo does not know, for V8 to accept or refuse.
  std::vector<std::string> engine_flags;
  // Each --env-file or --env-file-if-exists, with its file, in the order given.
  std::vector<std::pair<std::string_view, std::string>> env_files;
};

// `words` starts with the program's name. What it holds comes after, and so overrides, NODE_OPTIONS.
Result<CommandLine> parse_command_line(std::span<const std::string> words, std::string_view node_options);

// Empty if the option is absent, or its value is no number.
std::optional<double> number_option(const Launch& launch, std::string_view name);

std::string usage();

}  // namespace rondo
