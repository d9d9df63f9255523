rondo_link(crypto)
# Unoptimised or instrumented, as the sanitizer build would have it, the kernel is too slow for its tests to end.
set_source_files_properties(src/api/crypto/sha512_lanes.cc PROPERTIES
  COMPILE_OPTIONS "-O2;-fno-sanitize=all" SKIP_PRECOMPILE_HEADERS ON)
