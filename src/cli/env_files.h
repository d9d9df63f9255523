// --env-file. It is applied before anything starts, since a file may set NODE_OPTIONS or UV_THREADPOOL_SIZE.
#pragma once

#include "base/result.h"
#include "runtime/options.h"

namespace rondo {

// A later file overrides an earlier one, and the real environment overrides them all.
Result<void> apply_env_files(const CommandLine& command);

}  // namespace rondo
