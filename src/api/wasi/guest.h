// A Host as JavaScript holds it. Its descriptors are closed when it is collected.
#pragma once

#include "api/wasi/host.h"
#include "engine/binding.h"

namespace rondo::wasi {

struct Guest final : Native {
  // Enough that guests are collected before their descriptors run out.
  [[nodiscard]] size_t footprint() const override { return size_t{512} * 1024; }

  Host host;
};

}  // namespace rondo::wasi
