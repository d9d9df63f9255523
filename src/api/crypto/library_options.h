// The command line's options for OpenSSL. They hold for the whole process, and must come before any use of it.
#pragma once

#include "base/result.h"

namespace rondo {
struct Launch;
}

namespace rondo::crypto {

// Without any of them it does not load the library.
Result<void> apply_openssl_options(const Launch& launch);

}  // namespace rondo::crypto
