// The TypeScript checks arguments and words the errors. Ranges are clamped again here, because a program can
// shrink a buffer, or lie about its length, between that check and this call.
#include <simdutf.h>

#include <bit>
#include <cstring>

#include "api/buffer/byte_search.h"
#include "api/buffer/codec.h"
#include "base/check.h"
#include "engine/binding.h"

namespace rondo {
namespace {

using String = v8::Local<v8::String>;

template <class Byte>
std::span<Byte> part(std::span<Byte> bytes, size_t start, size_t end) {
  end = std::min(end, bytes.size());
  return start < end ? bytes.subspan(start, end - start) : std::span<Byte>();
}

Result<v8::Local<v8::ArrayBuffer>> allocate(v8::Isolate* isolate, double size, bool zeroed) {
  using Mode = v8::BackingStoreInitializationMode;
  v8::Local<v8::ArrayBuffer> buffer;
  const Mode mode = zeroed ? Mode::kZeroInitialized : Mode::kUninitialized;
  if (size >= 0 && size <= static_cast<double>(v8::ArrayBuffer::kMaxByteLength) &&
      v8::ArrayBuffer::MaybeNew(isolate, static_cast<size_t>(size), mode).ToLocal(&buffer)) {
    return buffer;
  }
  return fail(ErrorClass::kRangeError, "ERR_MEMORY_ALLOCATION_FAILED", "Failed to allocate memory");
}

// The memory that small Buffers are cut from. Remembering it spares each string a look-up of the ArrayBuffer.
struct BufferPool : ModuleState {
  std::shared_ptr<v8::BackingStore> store;
  MutableByteView bytes;
};

Result<v8::Local<v8::ArrayBuffer>> renew_pool(v8::Isolate* isolate, BufferPool& pool, double size, bool zeroed) {
  const v8::Local<v8::ArrayBuffer> buffer = TRY(allocate(isolate, size, zeroed));
  buffer->SetDetachKey(v8::True(isolate));  // so that no program can transfer it from under the other Buffers
  pool.store = buffer->GetBackingStore();
  pool.bytes = {static_cast<uint8_t*>(buffer->Data()), buffer->ByteLength()};
  return buffer;
}

// Each number costs two calls into V8, so the encoding rides in the low bits of the start, a multiple of 8.
int32_t encode_into_pool(v8::Isolate* isolate, BufferPool& pool, String text, uint32_t start_and_encoding) {
  const uint32_t start = start_and_encoding & ~7U;
  const auto encoding = static_cast<Encoding>(start_and_encoding & 7U);
  check(!pool.bytes.empty(), "no pooled Buffer was made while the snapshot was built");
  return static_cast<int32_t>(write_string(isolate, text, encoding, part(pool.bytes, start, SIZE_MAX)));
}

size_t padding_to_align(MutableByteView bytes, size_t offset, size_t alignment) {
  return -(reinterpret_cast<uintptr_t>(bytes.data()) + offset) & (alignment - 1);
}

Result<String> decode(Realm& realm, ByteView bytes, Encoding encoding, size_t start, size_t end) {
  return bytes_to_string(realm, part(bytes, start, end), encoding);
}

Result<String> decode_whole(Realm& realm, ByteView bytes, Encoding encoding) {
  return bytes_to_string(realm, bytes, encoding);
}

// No string makes 2 GiB, and a 32-bit result is the quickest to return.
int32_t encode_into(v8::Isolate* isolate, MutableByteView bytes, String text, Encoding encoding, size_t start,
                    size_t end) {
  return static_cast<int32_t>(write_string(isolate, text, encoding, part(bytes, start, end)));
}

size_t copy_range(ByteView source, MutableByteView target, size_t target_start, size_t start, size_t end) {
  const ByteView from = part(source, start, end);
  const MutableByteView to = part(target, target_start, target_start + from.size());
  if (!to.empty()) std::memmove(to.data(), from.data(), to.size());
  return to.size();
}

int32_t compare_bytes(ByteView left, ByteView right) {
  const int order = as_text(left).compare(as_text(right));
  return static_cast<int>(order > 0) - static_cast<int>(order < 0);
}

int32_t compare_ranges(ByteView left, size_t left_start, size_t left_end, ByteView right, size_t right_start,
                       size_t right_end) {
  return compare_bytes(part(left, left_start, left_end), part(right, right_start, right_end));
}

void fill_with_pattern(MutableByteView bytes, ByteView pattern, size_t start, size_t end) {
  const MutableByteView out = part(bytes, start, end);
  size_t done = copy_range(pattern, out, 0, 0, pattern.size());
  // Doubling stops at a size that stays in the cache.
  constexpr size_t kLongestRun = 1 << 16;
  for (size_t run = done; done > 0 && done < out.size(); run = done <= kLongestRun ? done : run) {
    done += copy_range(out, out, done, 0, run);
  }
}

int64_t find(ByteView bytes, ByteView needle, size_t start, size_t end, bool wide, Direction direction) {
  const size_t unit = wide ? 2 : 1;
  needle = needle.first(needle.size() & -unit);
  start += start % unit;
  if (needle.empty()) return -1;
  const std::optional<size_t> offset = find_bytes(part(bytes, start, end), needle, unit, direction);
  return offset ? static_cast<int64_t>(start + *offset) : -1;
}

int64_t find_byte(ByteView bytes, uint8_t byte, size_t start, size_t end, Direction direction) {
  return find(bytes, {&byte, 1}, start, end, false, direction);
}

template <class Word>
void swap_words(MutableByteView bytes) {
  for (size_t at = 0; at + sizeof(Word) <= bytes.size(); at += sizeof(Word)) {
    Word word;
    std::memcpy(&word, &bytes[at], sizeof word);
    word = std::byteswap(word);
    std::memcpy(&bytes[at], &word, sizeof word);
  }
}

bool is_utf8(ByteView bytes) { return simdutf::validate_utf8(bytes); }
bool is_ascii(ByteView bytes) { return simdutf::validate_ascii(bytes); }
bool is_latin1(String text) { return text->IsOneByte() || text->ContainsOnlyOneByte(); }
size_t utf16_length(ByteView utf8, size_t end) { return simdutf::utf16_length_from_utf8(part(utf8, 0, end)); }

// The HTML standard's forgiving-base64 decode. A number stands for a failure: 1 for a digit left over, else 0.
Result<std::variant<String, int32_t>> decode_forgiving_base64(Realm& realm, std::string_view text) {
  Bytes bytes = TRY(Bytes::allocate(simdutf::maximal_binary_length_from_base64(text.data(), text.size())));
  const auto result = simdutf::base64_to_binary(text.data(), text.size(), reinterpret_cast<char*>(bytes.data()));
  if (result.error != simdutf::SUCCESS) return result.error == simdutf::BASE64_INPUT_REMAINDER ? 1 : 0;
  return TRY(bytes_to_string(realm, bytes.view().first(result.count), Encoding::kLatin1));
}

// Object.keys() would list every index too.
v8::MaybeLocal<v8::Array> extra_keys(Realm& realm, v8::Local<v8::Object> bytes, bool with_hidden) {
  return bytes->GetPropertyNames(realm.context(), v8::KeyCollectionMode::kOwnOnly,
                                 with_hidden ? v8::ALL_PROPERTIES : v8::ONLY_ENUMERABLE, v8::IndexFilter::kSkipIndices);
}

constexpr std::array kBindings{
    expose<extra_keys, "extraKeys", "buffer", "withHidden">,
    expose<allocate, "allocate", "size", "zeroed">,
    expose<renew_pool, "renewPool", "size", "zeroed">,
    expose<encode_into_pool, "encodeIntoPool", "string", "startAndEncoding">,
    expose<padding_to_align, "paddingToAlign", "buffer", "offset", "alignment">,
    expose<decode, "decode", "buffer", "encoding", "start", "end">,
    expose<decode_whole, "decodeWhole", "buffer", "encoding">,
    expose<encode_into, "encodeInto", "buffer", "string", "encoding", "start", "end">,
    expose<encoded_size, "encodedSize", "string", "encoding">,
    expose<copy_range, "copyRange", "source", "target", "targetStart", "sourceStart", "sourceEnd">,
    expose<compare_bytes, "compareBytes", "buf1", "buf2">,
    expose<compare_ranges, "compareRanges", "source", "sourceStart", "sourceEnd", "target", "targetStart", "targetEnd">,
    expose<fill_with_pattern, "fillWithPattern", "buffer", "value", "offset", "end">,
    expose<find, "find", "buffer", "value", "start", "end", "wide", "direction">,
    expose<find_byte, "findByte", "buffer", "value", "start", "end", "direction">,
    expose<swap_words<uint16_t>, "swap16", "buffer">,
    expose<swap_words<uint32_t>, "swap32", "buffer">,
    expose<swap_words<uint64_t>, "swap64", "buffer">,
    expose<is_utf8, "isUtf8", "input">,
    expose<is_ascii, "isAscii", "input">,
    expose<is_latin1, "isLatin1", "input">,
    expose<utf16_length, "utf16Length", "input", "end">,
    expose<decode_forgiving_base64, "decodeForgivingBase64", "input">,
};

}  // namespace

BindingTable buffer_binding() { return kBindings; }

}  // namespace rondo
