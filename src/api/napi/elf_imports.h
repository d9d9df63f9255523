#pragma once

#include <string_view>
#include <vector>

#include "base/bytes.h"

namespace rondo::napi {

// The symbols that a shared library needs from others. Empty for anything that is not one, or is damaged.
std::vector<std::string_view> imported_symbols(ByteView library);

}  // namespace rondo::napi
