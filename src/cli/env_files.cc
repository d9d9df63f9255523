#include "cli/env_files.h"

#include <cstdio>
#include <cstdlib>

#include "api/util/dotenv.h"
#include "modules/whole_file.h"

namespace rondo {

Result<void> apply_env_files(const CommandLine& command) {
  EnvVariables variables;
  for (const auto& [option, file] : command.env_files) {
    const auto contents = modules::read_whole_file(file);
    if (contents) {
      EnvVariables added = parse_dotenv(as_text(contents->view()));
      added.merge(variables);
      variables = std::move(added);
    } else if (contents.error()->errnum != -ENOENT) {
      return fail(ErrorClass::kError, "", file + ": " + contents.error()->message);
    } else if (option == "--env-file") {
      return fail(ErrorClass::kError, "", file + ": not found");
    } else {
      std::fprintf(stderr, "%s not found. Continuing without it.\n", file.c_str());
    }
  }
  for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), /*replace=*/0);
  return {};
}

}  // namespace rondo
