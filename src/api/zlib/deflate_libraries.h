// zlib-ng and libdeflate, opened on first use: linking them would slow the start of every program.
#pragma once

#include <libdeflate.h>
#include <zlib-ng.h>

#include "base/shared_library.h"

namespace rondo::zlib {

struct ZlibNg {
  SharedLibrary library{"libz-ng.so.2"};
  RONDO_IMPORT(zng_deflate);
  RONDO_IMPORT(zng_deflateEnd);
  RONDO_IMPORT(zng_deflateInit2);
  RONDO_IMPORT(zng_deflateParams);
  RONDO_IMPORT(zng_deflateReset);
  RONDO_IMPORT(zng_deflateSetDictionary);
  RONDO_IMPORT(zng_inflate);
  RONDO_IMPORT(zng_inflateEnd);
  RONDO_IMPORT(zng_inflateInit2);
  RONDO_IMPORT(zng_inflateReset);
  RONDO_IMPORT(zng_inflateSetDictionary);
};

struct Libdeflate {
  SharedLibrary library{"libdeflate.so.0"};
  RONDO_IMPORT(libdeflate_adler32);
  RONDO_IMPORT(libdeflate_alloc_compressor);
  RONDO_IMPORT(libdeflate_alloc_decompressor);
  RONDO_IMPORT(libdeflate_crc32);
  RONDO_IMPORT(libdeflate_deflate_compress);
  RONDO_IMPORT(libdeflate_deflate_compress_bound);
  RONDO_IMPORT(libdeflate_free_compressor);
  RONDO_IMPORT(libdeflate_free_decompressor);
  RONDO_IMPORT(libdeflate_gzip_decompress_ex);
  RONDO_IMPORT(libdeflate_zlib_decompress_ex);
};

// Safe on any thread. The table lasts as long as the process, and so outlives the pool's threads.
template <class Table>
Result<const Table*> load() {
  static const Table* const table = new Table;
  if (Result<void> status = table->library.status(); !status) return Failure(std::move(status.error()));
  return table;
}

}  // namespace rondo::zlib
