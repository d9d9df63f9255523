// The .env format, as Node reads it. No input is an error: a line that assigns nothing is skipped.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace rondo {

// By name. The last assignment to a name wins.
using EnvVariables = std::map<std::string, std::string>;

// As on Node, every carriage return is dropped and a byte order mark stays part of the first name.
EnvVariables parse_dotenv(std::string_view source);

}  // namespace rondo
