# The only place that knows where V8 comes from: conda-forge ships it inside libnode, which rondo links
# for V8's public API and nothing else. To use a standalone V8, point these two variables at it.
find_path(V8_INCLUDE_DIR v8.h PATH_SUFFIXES node)
find_library(V8_LIBRARY NAMES libnode.so.147)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(V8 REQUIRED_VARS V8_LIBRARY V8_INCLUDE_DIR)

add_library(V8::V8 UNKNOWN IMPORTED)
set_target_properties(V8::V8 PROPERTIES
  IMPORTED_LOCATION "${V8_LIBRARY}"
  INTERFACE_INCLUDE_DIRECTORIES "${V8_INCLUDE_DIR}")
