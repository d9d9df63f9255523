// zlib-ng and libdeflate, opened on first use: linking them would slow the start of every program.
#pragma once

#include <libdeflate.h>
#include <zlib-ng.h>

#include "base/result.h"

namespace rondo::zlib {

// Each list gives a table its members and, in deflate_libraries.cc, the names to look up.
#define RONDO_ZLIB_NG_FUNCTIONS(X) \
  X(zng_deflate)                   \
  X(zng_deflateEnd)                \
  X(zng_deflateInit2)              \
  X(zng_deflateParams)             \
  X(zng_deflateReset)              \
  X(zng_deflateSetDictionary)      \
  X(zng_inflate)                   \
  X(zng_inflateEnd)                \
  X(zng_inflateInit2)              \
  X(zng_inflateReset)              \
  X(zng_inflateSetDictionary)

#define RONDO_LIBDEFLATE_FUNCTIONS(X)  \
  X(libdeflate_adler32)                \
  X(libdeflate_alloc_compressor)       \
  X(libdeflate_alloc_decompressor)     \
  X(libdeflate_crc32)                  \
  X(libdeflate_deflate_compress)       \
  X(libdeflate_deflate_compress_bound) \
  X(libdeflate_free_compressor)        \
  X(libdeflate_free_decompressor)      \
  X(libdeflate_gzip_decompress_ex)     \
  X(libdeflate_zlib_decompress_ex)

#define RONDO_FUNCTION_POINTER(name) decltype(&::name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
struct ZlibNg {
  RONDO_ZLIB_NG_FUNCTIONS(RONDO_FUNCTION_POINTER)
};
struct Libdeflate {
  RONDO_LIBDEFLATE_FUNCTIONS(RONDO_FUNCTION_POINTER)
};
#undef RONDO_FUNCTION_POINTER

// Safe on any thread. A table lasts as long as the process.
Result<const ZlibNg*> load_zlib_ng();
Result<const Libdeflate*> load_libdeflate();

}  // namespace rondo::zlib
