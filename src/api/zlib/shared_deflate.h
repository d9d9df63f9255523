// One raw deflate stream, written by several threads.
#pragma once

#include "base/bytes.h"
#include "loop/pool.h"

namespace rondo::zlib {

// Below this, there are too few pieces to repay waking a thread.
inline constexpr size_t kLeastSharedInput = size_t{512} * 1024;

// The room that deflate_shared() needs.
size_t shared_deflate_bound(size_t input_size);
// Borrows idle threads of the pool, but writes the same bytes however many there were. Returns their count.
Result<size_t> deflate_shared(Pool& pool, int32_t level, ByteView in, MutableByteView out);

}  // namespace rondo::zlib
