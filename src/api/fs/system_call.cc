#include "api/fs/system_call.h"

#include <uv.h>

namespace rondo::fs {

Failure refuse(const Refusal& refusal, std::string_view syscall, const std::string& detail, const std::string& path) {
  std::string message(refusal.summary);
  message.append(": ").append(syscall).append(" returned ").append(uv_err_name(-refusal.errnum));
  message.append(" (").append(detail).append(") ").append(path);
  Failure failure = fail(ErrorClass::kError, refusal.code, std::move(message));
  failure.error()->errnum = refusal.errnum;  // positive in these errors, as in Node's
  failure.error()->syscall = syscall;
  failure.error()->path = path;
  return failure;
}

}  // namespace rondo::fs
