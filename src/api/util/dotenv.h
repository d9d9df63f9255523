// The .env format, as Node reads it. No input is an error: a line that assigns nothing is skipped.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace rondo {

// By name. The last assignment to a name wins.
using EnvVariables = std::map<std::string, std::string>;

// Carriage returns and a byte order mark are dropped.
EnvVariables parse_dotenv(std::string_view source);

}  // namespace rondo
