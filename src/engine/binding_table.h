// The tables that say which C++ functions TypeScript can import. binding.h shows how to write one.
#pragma once

#include <v8-function-callback.h>

#include <cstdint>
#include <span>
#include <string_view>

namespace rondo {

struct Binding {
  const char* name = nullptr;
  v8::FunctionCallback call = nullptr;
  v8::FunctionCallback queue = nullptr;  // set for a blocking operation
};

using BindingTable = std::span<const Binding>;

struct BindingModule {
  std::string_view id;  // such as "api/fs/fs_binding"
  BindingTable (*table)();
};

// Every NAME_binding.cc in the tree. The build generates the definition.
std::span<const BindingModule> binding_modules();

}  // namespace rondo
