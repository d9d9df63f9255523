#include "engine/heap_pages.h"

#include <sys/mman.h>

#include <utility>

namespace rondo {
namespace {

constexpr size_t kHeapPage = size_t{256} << 10;
constexpr size_t kHugePage = size_t{2} << 20;

}  // namespace

void* HeapPages::AllocatePages(void* hint, size_t size, size_t alignment, Permission permission) {
  if (permission == kReadWrite && alignment == kHeapPage && size >= kHugePage) return map_huge(hint, size);
  if (permission != kReadWrite || alignment != kHeapPage || size != kHeapPage) {
    return system_.AllocatePages(hint, size, alignment, permission);
  }
  const std::scoped_lock lock(mutex_);
  if (next_ == end_) {
    char* block = map_huge(hint, kHugePage);
    if (block == nullptr) return nullptr;
    next_ = block;
    end_ = block + kHugePage;
  }
  return std::exchange(next_, next_ + kHeapPage);
}

char* HeapPages::map_huge(void* hint, size_t size) {
  void* start = system_.AllocatePages(hint, size, kHugePage, kReadWrite);
  // Only advice: where huge pages are off, this fails and nothing is lost.
  if (start != nullptr) madvise(start, size, MADV_HUGEPAGE);
  return static_cast<char*>(start);
}

}  // namespace rondo
