# How rondo links its libraries, which decides most of its start-up time.

# The first call into one of these loads it. Their functions are in rondo_imports.
set(on_demand_libraries brotlidec brotlienc cares crypto deflate hdr_histogram nghttp2 sqlite3 ssl z-ng zstd)

foreach(name IN LISTS on_demand_libraries)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  list(APPEND on_demand_paths "${${name}_LIBRARY}")
endforeach()

# Runs a script of tools/ now if it, or its arguments, have changed since it made the output.
function(rondo_generate output tool)
  set(scripts "${PROJECT_SOURCE_DIR}/tools/${tool}" "${PROJECT_SOURCE_DIR}/tools/elf.mts")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
  file(CONFIGURE OUTPUT "${tool}.arguments" CONTENT "${ARGN}")
  foreach(input IN LISTS scripts ITEMS "${PROJECT_BINARY_DIR}/${tool}.arguments")
    if("${input}" IS_NEWER_THAN "${output}")
      file(REMOVE "${output}") # a running rondo may have it mapped
      execute_process(COMMAND "${NODE}" --no-warnings "${PROJECT_SOURCE_DIR}/tools/${tool}" ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
    endif()
  endforeach()
endfunction()

set(stubs "${PROJECT_BINARY_DIR}/import_stubs.s")
rondo_generate("${stubs}" import_stubs.mts "${stubs}" ${on_demand_paths})
add_library(rondo_imports STATIC "${stubs}")

find_package(V8 REQUIRED)

# Links installed libraries by name. A folder calls it from its libraries.cmake.
function(rondo_link)
  foreach(name IN LISTS ARGN)
    if(name IN_LIST on_demand_libraries)
      target_link_libraries(rondo_core PUBLIC rondo_imports)
    else()
      find_library(${name}_LIBRARY ${name} REQUIRED)
      target_link_libraries(rondo_core PUBLIC "${${name}_LIBRARY}")
    endif()
  endforeach()
endfunction()
