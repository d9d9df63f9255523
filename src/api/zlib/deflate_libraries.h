// zlib-ng and libdeflate, opened on first use: linking them would slow the start of every program.
#pragma once

#include <libdeflate.h>
#include <zlib-ng.h>

#include <atomic>
#include <memory>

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

// Safe on any thread. The table lasts as long as the process, and so outlives the pool's threads. A failure is not
// remembered, since its cause may pass: opening a library takes a free descriptor.
template <class Table>
Result<const Table*> load() {
  static std::atomic<const Table*> loaded;
  if (const Table* table = loaded.load()) return table;
  auto table = std::make_unique<const Table>();
  TRY(table->library.status());
  const Table* earlier = nullptr;
  return loaded.compare_exchange_strong(earlier, table.get()) ? table.release() : earlier;
}

}  // namespace rondo::zlib
