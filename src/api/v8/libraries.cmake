# These derive from V8 classes whose type information libnode does not have.
set_source_files_properties(src/api/v8/clone.cc src/api/v8/wire_delegates.cc PROPERTIES COMPILE_OPTIONS -fno-rtti
  SKIP_PRECOMPILE_HEADERS ON)
