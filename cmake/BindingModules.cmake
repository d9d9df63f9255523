# Writes binding_modules() (see src/engine/binding_table.h) from the NAME_binding.cc files in the tree.
set(declarations "")
set(rows "")
foreach(source IN LISTS sources)
  if(source MATCHES "^src/(.*/([^/]*_binding))\\.cc$")
    string(APPEND declarations "BindingTable ${CMAKE_MATCH_2}();\n")
    string(APPEND rows "    {\"${CMAKE_MATCH_1}\", ${CMAKE_MATCH_2}},\n")
  endif()
endforeach()

set(binding_modules_source "${PROJECT_BINARY_DIR}/binding_modules.cc")
file(CONFIGURE OUTPUT "${binding_modules_source}" @ONLY CONTENT [[
#include "engine/binding_table.h"
namespace rondo {
@declarations@
constexpr BindingModule kModules[] = {
@rows@};
std::span<const BindingModule> binding_modules() { return kModules; }
}
]])
