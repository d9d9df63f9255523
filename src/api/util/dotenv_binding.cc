// util.parseEnv and --env-file.
#include "api/util/dotenv.h"
#include "engine/binding.h"

namespace rondo {
namespace {

std::vector<std::pair<std::string, std::string>> env_entries(std::string_view content) {
  const EnvVariables variables = parse_dotenv(content);
  return {variables.begin(), variables.end()};
}

constexpr std::array kBindings{expose<env_entries, "envEntries", "content">};

}  // namespace

BindingTable dotenv_binding() { return kBindings; }

}  // namespace rondo
