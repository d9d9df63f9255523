// The TypeScript checks arguments and words the errors. Ranges are clamped again here, because a program can
// shrink a buffer, or lie about its length, between that check and this call.
#include <simdutf.h>

#include <cstring>

#include "api/buffer/byte_search.h"
#include "api/buffer/codec.h"
#include "api/buffer/handed_bytes.h"
#include "base/check.h"
#include "engine/binding.h"
#include "engine/buffer_pressure.h"

namespace rondo {
namespace {

// An argument that may be left out: reading a number takes two calls into V8, and seeing that there is none takes
// none. A std::optional would give the time back in a stalled load.
template <auto Default>
struct Usually {
  decltype(Default) value = Default;
};
using Start = Usually<size_t{0}>;
using End = Usually<SIZE_MAX>;

}  // namespace

template <auto Default>
struct Param<Usually<Default>> : Param<decltype(Default)> {
  bool load(const Argument& argument) {
    this->value = static_cast<decltype(this->value)>(Default);
    return argument.value->IsUndefined() || Param<decltype(Default)>::load(argument);
  }
  Usually<Default> get() { return {Param<decltype(Default)>::get()}; }
};

namespace {

using String = v8::Local<v8::String>;

template <class Byte>
std::span<Byte> part(std::span<Byte> bytes, size_t start, size_t end) {
  end = std::min(end, bytes.size());
  return start < end ? bytes.subspan(start, end - start) : std::span<Byte>();
}

Result<v8::Local<v8::ArrayBuffer>> allocate(Realm& realm, double size, bool zeroed) {
  realm.state<BufferPressure>().relieve();
  using Mode = v8::BackingStoreInitializationMode;
  v8::Local<v8::ArrayBuffer> buffer;
  const Mode mode = zeroed ? Mode::kZeroInitialized : Mode::kUninitialized;
  if (size >= 0 && size <= static_cast<double>(v8::ArrayBuffer::kMaxByteLength) &&
      v8::ArrayBuffer::MaybeNew(realm.isolate(), static_cast<size_t>(size), mode).ToLocal(&buffer)) {
    return buffer;
  }
  return fail(ErrorClass::kRangeError, "ERR_MEMORY_ALLOCATION_FAILED", "Failed to allocate memory");
}

// The memory that small Buffers are cut from. Remembering it spares each string a look-up of the ArrayBuffer.
struct BufferPool : ModuleState {
  std::shared_ptr<v8::BackingStore> store;
  MutableByteView bytes;
};

Result<v8::Local<v8::ArrayBuffer>> renew_pool(Realm& realm, BufferPool& pool, double size, bool zeroed) {
  const v8::Local<v8::ArrayBuffer> buffer = TRY(allocate(realm, size, zeroed));
  buffer->SetDetachKey(v8::True(realm.isolate()));  // so that no program can transfer it from under the other Buffers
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

Result<String> decode(Realm& realm, ByteView bytes, Usually<Encoding::kUtf8> encoding, size_t start, size_t end) {
  return bytes_to_string(realm, part(bytes, start, end), encoding.value);
}

Result<String> decode_whole(Realm& realm, ByteView bytes, Usually<Encoding::kUtf8> encoding) {
  return bytes_to_string(realm, bytes, encoding.value);
}

// No string makes 2 GiB, and a 32-bit result is the quickest to return.
int32_t encode_into(v8::Isolate* isolate, MutableByteView bytes, String text, Encoding encoding, size_t start,
                    size_t end) {
  return static_cast<int32_t>(write_string(isolate, text, encoding, part(bytes, start, end)));
}

int32_t write_utf8(v8::Isolate* isolate, MutableByteView bytes, String text, Start start, End end) {
  return static_cast<int32_t>(write_string(isolate, text, Encoding::kUtf8, part(bytes, start.value, end.value)));
}

int32_t utf8_size(v8::Isolate* isolate, String text) {
  return static_cast<int32_t>(encoded_size(isolate, text, Encoding::kUtf8));
}

Result<HandedBytes> encode_apart(v8::Isolate* isolate, Tray& tray, String text, Usually<Encoding::kUtf8> encoding) {
  std::array<uint8_t, 3072> room;
  if (std::cmp_greater(text->Length(), room.size() / 3)) return TRY(string_to_bytes(isolate, text, encoding.value));
  return tray.hand(ByteView(room.data(), write_string(isolate, text, encoding.value, room)));
}
size_t copy_range(ByteView source, MutableByteView target, size_t target_start, size_t start, size_t end) {
  const ByteView from = part(source, start, end);
  const MutableByteView to = part(target, target_start, target_start + from.size());
  if (!to.empty()) std::memmove(to.data(), from.data(), to.size());
  return to.size();
}

// The size rides below the start.
void copy_small(ByteView source, MutableByteView target, int32_t target_start, int32_t start_and_size) {
  const size_t start = static_cast<uint32_t>(start_and_size) >> 10;
  copy_range(source, target, static_cast<uint32_t>(target_start), start, start + (start_and_size & 1023));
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

void fill_with_text(v8::Isolate* isolate, MutableByteView bytes, String text, Start start, End end) {
  std::array<uint8_t, 256> room;
  fill_with_pattern(bytes, ByteView(room.data(), write_string(isolate, text, Encoding::kUtf8, room)), start.value,
                    end.value);
}

template <Direction Way>
int64_t find_units(ByteView bytes, ByteView needle, size_t start, size_t end, size_t unit) {
  needle = needle.first(needle.size() & -unit);
  start += start % unit;
  if (needle.empty()) return -1;
  const std::optional<size_t> offset = find_bytes(part(bytes, start, end), needle, unit, Way);
  return offset ? static_cast<int64_t>(start + *offset) : -1;
}

template <Direction Way>
int64_t find(ByteView bytes, ByteView needle, size_t start, End end, Usually<false> wide) {
  return wide.value ? find_units<Way>(bytes, needle, start, end.value, 2)
                    : find_units<Way>(bytes, needle, start, end.value, 1);
}

int64_t find_text(v8::Isolate* isolate, ByteView bytes, String text, size_t start, End end) {
  std::array<uint8_t, 256> room;
  const ByteView needle(room.data(), write_string(isolate, text, Encoding::kUtf8, room));
  return find_units<Direction::kForward>(bytes, needle, start, end.value, 1);
}

template <Direction Way>
int64_t find_byte(ByteView bytes, uint8_t byte, size_t start, End end) {
  const ByteView range = part(bytes, start, end.value);
  if (range.empty()) return -1;
  const void* found = Way == Direction::kForward ? std::memchr(range.data(), byte, range.size())
                                                 : memrchr(range.data(), byte, range.size());
  return found != nullptr ? static_cast<const uint8_t*>(found) - bytes.data() : -1;
}

// The byte rides below the start.
int32_t find_near_byte(ByteView bytes, uint32_t start_and_byte) {
  const auto byte = static_cast<uint8_t>(start_and_byte);
  return static_cast<int32_t>(find_byte<Direction::kForward>(bytes, byte, start_and_byte >> 8, {}));
}

template <class Word>
void swap_words(MutableByteView bytes) {
  // Even the oldest vector units can swap the bytes of pairs, and reorder pairs.
  using Pairs = uint16_t __attribute__((vector_size(16)));
  constexpr int kFlip = (sizeof(Word) / 2) - 1;
  size_t at = 0;
  for (Pairs pairs; at + sizeof pairs <= bytes.size(); at += sizeof pairs) {
    std::memcpy(&pairs, &bytes[at], sizeof pairs);
    pairs = (pairs << 8) | (pairs >> 8);
    pairs = __builtin_shufflevector(pairs, pairs, kFlip, 1 ^ kFlip, 2 ^ kFlip, 3 ^ kFlip, 4 ^ kFlip, 5 ^ kFlip,
                                    6 ^ kFlip, 7 ^ kFlip);
    std::memcpy(&bytes[at], &pairs, sizeof pairs);
  }
  for (; at + sizeof(Word) <= bytes.size(); at += sizeof(Word)) std::ranges::reverse(bytes.subspan(at, sizeof(Word)));
}

bool is_utf8(ByteView bytes) { return simdutf::validate_utf8(bytes); }
bool is_ascii(ByteView bytes) { return simdutf::validate_ascii(bytes); }
bool is_latin1(String text) { return text->IsOneByte() || text->ContainsOnlyOneByte(); }
size_t utf16_length(ByteView utf8, size_t end) { return simdutf::utf16_length_from_utf8(part(utf8, 0, end)); }

std::optional<Result<String>> to_base64(v8::Isolate* isolate, String text) {
  if (!is_latin1(text)) return std::nullopt;
  return latin1_to_base64(isolate, text);
}

// As in "68 69".
Result<String> spaced_hex(Realm& realm, ByteView bytes, size_t end) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  const ByteView shown = part(bytes, 0, end);
  Bytes text = TRY(Bytes::allocate(3 * shown.size()));
  uint8_t* out = text.view().data();
  for (const uint8_t byte : shown) {
    *out++ = ' ';
    *out++ = kDigits[byte >> 4];
    *out++ = kDigits[byte & 15];
  }
  return bytes_to_string(realm, part(text.view(), 1, SIZE_MAX), Encoding::kLatin1);
}

// Object.keys() would list every index too.
v8::MaybeLocal<v8::Array> extra_keys(Realm& realm, v8::Local<v8::Object> bytes, bool with_hidden) {
  return bytes->GetPropertyNames(realm.context(), v8::KeyCollectionMode::kOwnOnly,
                                 with_hidden ? v8::ALL_PROPERTIES : v8::ONLY_ENUMERABLE, v8::IndexFilter::kSkipIndices);
}

constexpr std::array kBindings{
    expose<extra_keys, "extraKeys", "buffer", "withHidden">,
    expose<spaced_hex, "spacedHex", "buffer", "end">,
    expose<allocate, "allocate", "size", "zeroed">,
    expose<renew_pool, "renewPool", "size", "zeroed">,
    expose<encode_into_pool, "encodeIntoPool", "string", "startAndEncoding">,
    expose<padding_to_align, "paddingToAlign", "buffer", "offset", "alignment">,
    expose<decode, "decode", "buffer", "encoding", "start", "end">,
    expose<decode_whole, "decodeWhole", "buffer", "encoding">,
    expose<encode_into, "encodeInto", "buffer", "string", "encoding", "start", "end">,
    expose<write_utf8, "writeUtf8", "buffer", "string", "start", "end">,
    expose<string_to_bytes, "encodeWhole", "string", "encoding">,
    expose<encode_apart, "encodeApart", "string", "encoding">,
    expose<&Tray::open, "openTray">,
    expose<utf8_size, "utf8Size", "string">,
    expose<encoded_size, "encodedSize", "string", "encoding">,
    expose<copy_range, "copyRange", "source", "target", "targetStart", "sourceStart", "sourceEnd">,
    expose<copy_small, "copySmall", "source", "target", "targetStart", "startAndSize">,
    expose<compare_bytes, "compareBytes", "buf1", "buf2">,
    expose<compare_ranges, "compareRanges", "source", "sourceStart", "sourceEnd", "target", "targetStart", "targetEnd">,
    expose<fill_with_pattern, "fillWithPattern", "buffer", "value", "offset", "end">,
    expose<fill_with_text, "fillWithText", "buffer", "value", "offset", "end">,
    expose<find<Direction::kForward>, "findFirst", "buffer", "value", "start", "end", "wide">,
    expose<find<Direction::kBackward>, "findLast", "buffer", "value", "start", "end", "wide">,
    expose<find_text, "findFirstText", "buffer", "value", "start", "end">,
    expose<find_byte<Direction::kForward>, "findFirstByte", "buffer", "value", "start", "end">,
    expose<find_near_byte, "findNearByte", "buffer", "startAndByte">,
    expose<find_byte<Direction::kBackward>, "findLastByte", "buffer", "value", "start", "end">,
    expose<swap_words<uint16_t>, "swap16", "buffer">,
    expose<swap_words<uint32_t>, "swap32", "buffer">,
    expose<swap_words<uint64_t>, "swap64", "buffer">,
    expose<is_utf8, "isUtf8", "input">,
    expose<is_ascii, "isAscii", "input">,
    expose<is_latin1, "isLatin1", "input">,
    expose<utf16_length, "utf16Length", "input", "end">,
    expose<base64_to_latin1, "decodeForgivingBase64", "input">,
    expose<to_base64, "latin1ToBase64", "input">,
};

}  // namespace

BindingTable buffer_binding() { return kBindings; }

}  // namespace rondo
