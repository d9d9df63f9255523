#include "base/bytes.h"

#include <sys/mman.h>

#include <algorithm>

namespace rondo {

namespace {

// Faulting in several megabytes page by page takes longer than filling them.
void prefer_huge_pages(void* start, size_t size) {
  constexpr size_t kHugePage = size_t{2} << 20;
  if (std::align(kHugePage, kHugePage, start, size) != nullptr)
    madvise(start, size - (size % kHugePage), MADV_HUGEPAGE);
}

}  // namespace

Result<Bytes> Bytes::allocate(size_t size) {
  Bytes bytes;
  TRY(bytes.resize(size));
  return bytes;
}

Result<Bytes> Bytes::copy_of(ByteView source) {
  Bytes bytes = TRY(allocate(source.size()));
  std::ranges::copy(source, bytes.data());
  return bytes;
}

Result<void> Bytes::resize(size_t size) {
  // realloc(p, 0) frees, which would look like a failure.
  void* moved = std::realloc(data_.get(), std::max<size_t>(size, 1));
  if (moved == nullptr)
    return fail(ErrorClass::kRangeError, "ERR_MEMORY_ALLOCATION_FAILED", "Failed to allocate memory");
  [[maybe_unused]] const uint8_t* reallocated = data_.release();
  data_.reset(static_cast<uint8_t*>(moved));
  if (size > size_) prefer_huge_pages(moved, size);
  size_ = size;
  return {};
}

}  // namespace rondo
