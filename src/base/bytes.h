// Owned and borrowed bytes. Bytes is on malloc, so V8 can adopt it as an ArrayBuffer without a copy.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <string_view>

#include "base/result.h"

namespace rondo {

using ByteView = std::span<const uint8_t>;
using MutableByteView = std::span<uint8_t>;

inline ByteView as_bytes(std::string_view text) { return {reinterpret_cast<const uint8_t*>(text.data()), text.size()}; }
inline std::string_view as_text(ByteView bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

class Bytes {
 public:
  Bytes() = default;
  Bytes(Bytes&& other) noexcept : data_(std::move(other.data_)), size_(std::exchange(other.size_, 0)) {}
  Bytes& operator=(Bytes&& other) noexcept {
    data_ = std::move(other.data_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }
  ~Bytes() = default;

  // The contents are not initialised.
  static Result<Bytes> allocate(size_t size);
  static Result<Bytes> copy_of(ByteView source);

  // Keeps the contents that fit; what is added is not initialised.
  Result<void> resize(size_t size);

  uint8_t* data() { return data_.get(); }
  [[nodiscard]] const uint8_t* data() const { return data_.get(); }
  [[nodiscard]] size_t size() const { return size_; }
  MutableByteView view() { return {data(), size_}; }
  [[nodiscard]] ByteView view() const { return {data(), size_}; }

  // The caller must free() the result.
  [[nodiscard]] uint8_t* release() {
    size_ = 0;
    return data_.release();
  }

 private:
  struct Free {
    void operator()(uint8_t* data) const { std::free(data); }
  };
  std::unique_ptr<uint8_t, Free> data_;
  size_t size_ = 0;
};

// Memory that someone else owns, kept allocated for as long as another thread or the kernel uses it.
template <class Byte>
struct HeldSpan {
  std::span<Byte> view;
  std::shared_ptr<void> owner;
};
using HeldBytes = HeldSpan<const uint8_t>;
// Hand this only to system calls: a program may shrink a resizable buffer under it, which they report as EFAULT.
using HeldMutableBytes = HeldSpan<uint8_t>;

}  // namespace rondo
