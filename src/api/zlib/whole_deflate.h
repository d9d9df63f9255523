// Deflate, zlib and gzip for data that is all in memory, where libdeflate is faster than a stream.
// Each function gives nothing when a Coder must do the job: libdeflate lacks most options, and cannot
// say what is wrong with bad data.
#pragma once

#include "api/zlib/coder.h"
#include "loop/pool.h"

namespace rondo::zlib {

// A large input is shared with idle threads of the pool. The output does not depend on how many there were.
Result<std::optional<Bytes>> try_deflate_whole(Pool& pool, const Settings& settings, ByteView in, size_t limit);
// Only for an input that is exactly one stream.
Result<std::optional<Bytes>> try_inflate_whole(const Settings& settings, ByteView in, size_t limit);

}  // namespace rondo::zlib
