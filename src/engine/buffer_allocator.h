// The memory of ArrayBuffers: malloc's, counted for process.memoryUsage().
#pragma once

#include <v8-array-buffer.h>
#include <v8-isolate.h>

#include <atomic>
#include <cstdlib>

namespace rondo {

class BufferAllocator final : public v8::ArrayBuffer::Allocator {
 public:
  static BufferAllocator& of(v8::Isolate* isolate) {
    return static_cast<BufferAllocator&>(*isolate->GetArrayBufferAllocator());
  }

  void* Allocate(size_t size) override { return count(std::calloc(size, 1), size); }
  void* AllocateUninitialized(size_t size) override { return count(std::malloc(size), size); }
  // V8 frees on other threads too.
  void Free(void* data, size_t size) override {
    allocated_.fetch_sub(size, std::memory_order_relaxed);
    std::free(data);
  }

  [[nodiscard]] size_t allocated_bytes() const { return allocated_.load(std::memory_order_relaxed); }

 private:
  void* count(void* data, size_t size) {
    if (data != nullptr) allocated_.fetch_add(size, std::memory_order_relaxed);
    return data;
  }

  std::atomic<size_t> allocated_ = 0;
};

}  // namespace rondo
