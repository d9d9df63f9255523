#include "base/result.h"

#include <uv.h>

#include <array>
#include <cerrno>

namespace rondo {

Error::Error(ErrorDetails details) : details_(new ErrorDetails(std::move(details))) {}

void Error::Free::operator()(ErrorDetails* details) const { delete details; }

Failure fail(ErrorClass type, std::string_view code, std::string message) {
  return Failure(Error({.type = type, .code = std::string(code), .message = std::move(message)}));
}

Failure fail_system(int status, const SystemCall& call) {
  // The _r forms, because the plain ones leak a string for a status that libuv does not know.
  std::array<char, 128> text{};
  ErrorDetails details{.errnum = status, .syscall = std::string(call.syscall)};
  details.code = uv_err_name_r(status, text.data(), text.size());
  details.message = details.code + ": " + uv_strerror_r(status, text.data(), text.size()) + ", " + details.syscall;
  if (call.path) details.message += " '" + details.path.emplace(*call.path) + "'";
  if (call.dest) details.message += " -> '" + details.dest.emplace(*call.dest) + "'";
  return Failure(Error(std::move(details)));
}

Failure fail_errno(const SystemCall& call) { return fail_system(-errno, call); }

Failure fail_thrown() { return Failure(Error({.type = ErrorClass::kThrown})); }

}  // namespace rondo
