// simdutf converts well-formed text straight from and to V8's characters; V8's own slower converters take
// a string that is ill-formed or must be cut short. Room is sized for the worst case rather than by a first pass,
// so bytes that another thread changes meanwhile cannot overrun it.
#include "api/buffer/codec.h"

#include <simdutf.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "api/buffer/radix.h"
#include "api/buffer/short_text.h"
#include "api/buffer/sparse_utf8.h"
#include "engine/to_js.h"

namespace rondo {
namespace {

using Text = Result<v8::Local<v8::String>>;
constexpr size_t kMaxLength = v8::String::kMaxLength;
// From this length on, a string stays where it was converted, outside V8's heap.
constexpr size_t kExternalLength = size_t{1} << 20;
// simdutf decodes base64 this much at a time, and is slow to set up for less.
constexpr size_t kBase64Block = 64;

Text made(v8::MaybeLocal<v8::String> text) {
  if (text.IsEmpty()) return string_too_long();
  return text.ToLocalChecked();
}

template <class Resource, class Char>
class ExternalText final : public Resource {
 public:
  ExternalText(v8::Isolate* isolate, Bytes bytes) : isolate_(isolate), bytes_(std::move(bytes)) {
    isolate_->AdjustAmountOfExternalAllocatedMemory(static_cast<int64_t>(bytes_.size()));
  }
  ~ExternalText() override { isolate_->AdjustAmountOfExternalAllocatedMemory(-static_cast<int64_t>(bytes_.size())); }

  [[nodiscard]] const Char* data() const override { return reinterpret_cast<const Char*>(bytes_.data()); }
  [[nodiscard]] size_t length() const override { return bytes_.size() / sizeof(Char); }

 private:
  v8::Isolate* isolate_;
  Bytes bytes_;
};

inline Text copy_to_heap(v8::Isolate* isolate, const char* text, size_t length) {
  return made(v8::String::NewFromOneByte(isolate, reinterpret_cast<const uint8_t*>(text), v8::NewStringType::kNormal,
                                         static_cast<int>(length)));
}

Text copy_to_heap(v8::Isolate* isolate, const char16_t* text, size_t length) {
  return made(v8::String::NewFromTwoByte(isolate, reinterpret_cast<const uint16_t*>(text), v8::NewStringType::kNormal,
                                         static_cast<int>(length)));
}

template <class Char>
Text adopt(v8::Isolate* isolate, Bytes characters) {
  if (characters.size() / sizeof(Char) > kMaxLength) return string_too_long();
  if constexpr (sizeof(Char) == 1) {
    using External = ExternalText<v8::String::ExternalOneByteStringResource, char>;
    return made(v8::String::NewExternalOneByte(isolate, new External(isolate, std::move(characters))));
  } else {
    using External = ExternalText<v8::String::ExternalStringResource, uint16_t>;
    return made(v8::String::NewExternalTwoByte(isolate, new External(isolate, std::move(characters))));
  }
}

// Room for a string's characters: on the stack if they are few.
template <class Char>
class Draft {
 public:
  Result<Char*> reserve(size_t length) {
    if (length <= inline_.size()) return inline_.data();
    spilled_ = TRY(Bytes::allocate(length * sizeof(Char)));
    return reinterpret_cast<Char*>(spilled_.data());
  }

  Text finish(v8::Isolate* isolate, size_t length) {
    if (spilled_.size() == 0) return copy_to_heap(isolate, inline_.data(), length);
    if (length < kExternalLength) return copy_to_heap(isolate, reinterpret_cast<Char*>(spilled_.data()), length);
    TRY(spilled_.resize(length * sizeof(Char)));
    return adopt<Char>(isolate, std::move(spilled_));
  }

 private:
  std::array<Char, 2048> inline_;
  Bytes spilled_;
};

template <class Char, class Fill>
Text string_of_length(v8::Isolate* isolate, size_t length, Fill fill) {
  if (length > kMaxLength) return string_too_long();
  Draft<Char> draft;
  fill(TRY(draft.reserve(length)));
  return draft.finish(isolate, length);
}

Text from_latin1(v8::Isolate* isolate, std::string_view in) {
  if (in.size() < kExternalLength) return copy_to_heap(isolate, in.data(), in.size());
  return string_of_length<char>(isolate, in.size(), [&](char* out) { std::memcpy(out, in.data(), in.size()); });
}

Text from_ascii(v8::Isolate* isolate, std::string_view in) {
  if (simdutf::validate_ascii(in.data(), in.size())) return from_latin1(isolate, in);
  return string_of_length<char>(isolate, in.size(), [in](char* out) {
    size_t done = 0;
    for (uint64_t word = 0; in.size() - done >= sizeof word; done += sizeof word) {
      std::memcpy(&word, &in[done], sizeof word);
      word &= 0x7f7f7f7f7f7f7f7f;
      std::memcpy(&out[done], &word, sizeof word);
    }
    for (; done < in.size(); ++done) out[done] = static_cast<char>(in[done] & 0x7f);
  });
}

Text from_utf8(v8::Isolate* isolate, std::string_view in) {
  if (in.size() <= kShortText) {
    std::array<char, kShortText> narrow;
    const size_t length = short_utf8_to_latin1(in, narrow.data());
    if (length > 0) return copy_to_heap(isolate, narrow.data(), length);
  } else {
    const simdutf::result ascii = simdutf::validate_ascii_with_errors(in.data(), in.size());
    if (ascii.error == simdutf::SUCCESS) return from_latin1(isolate, in);
    if (in.size() / 3 > kMaxLength) return string_too_long();
    // The narrow form halves the string, and this conversion stops at the first character that does not fit it.
    if (Draft<char> narrow; opens_latin1(in[ascii.count])) {
      const auto result =
          simdutf::convert_utf8_to_latin1_with_errors(in.data(), in.size(), TRY(narrow.reserve(in.size())));
      if (result.error == simdutf::SUCCESS) return narrow.finish(isolate, result.count);
    }
  }
  Draft<char16_t> wide;
  return wide.finish(isolate, utf8_to_utf16(in, TRY(wide.reserve(in.size()))));
}

Text from_utf16le(v8::Isolate* isolate, std::string_view in) {
  const size_t length = in.size() / 2;
  if (length < kExternalLength && reinterpret_cast<uintptr_t>(in.data()) % 2 == 0) {
    return copy_to_heap(isolate, reinterpret_cast<const char16_t*>(in.data()), length);
  }
  return string_of_length<char16_t>(isolate, length, [&](char16_t* out) { std::memcpy(out, in.data(), length * 2); });
}

Text to_base64(v8::Isolate* isolate, std::string_view in, simdutf::base64_options alphabet) {
  return string_of_length<char>(isolate, simdutf::base64_length_from_binary(in.size(), alphabet),
                                [&](char* out) { simdutf::binary_to_base64(in.data(), in.size(), out, alphabet); });
}

// Calls `use` with the string's own characters, narrow or wide. It must not touch V8's heap.
template <class Use>
auto with_characters(v8::Isolate* isolate, v8::Local<v8::String> text, Use use) {
  const v8::String::ValueView view(isolate, text);
  if (view.is_one_byte()) return use(std::string_view(reinterpret_cast<const char*>(view.data8()), view.length()));
  return use(std::u16string_view(reinterpret_cast<const char16_t*>(view.data16()), view.length()));
}

size_t utf8_size(std::string_view in) {
  return in.size() <= kShortText / 8 ? short_utf8_size(in) : simdutf::utf8_length_from_latin1(in.data(), in.size());
}

size_t utf8_size(std::u16string_view in) { return simdutf::utf8_length_from_utf16_with_replacement(in).count; }

// What the next two give for text with a lone surrogate, or that does not fit. An optional would cost each
// call a stalled load.
constexpr size_t kDeclined = SIZE_MAX;

size_t to_utf8(std::string_view in, std::span<char> out) {
  if (in.size() <= kShortText && out.size() >= in.size() * 2) return short_latin1_to_utf8(in, out.data());
  if (const size_t size = std::min(in.size(), out.size()); simdutf::validate_ascii(in.substr(0, size))) {
    std::memcpy(out.data(), in.data(), size);
    return size;
  }
  if (out.size() < in.size() * 2 && (out.size() < in.size() || out.size() < utf8_size(in))) return kDeclined;
  return simdutf::convert_latin1_to_utf8(in.data(), in.size(), out.data());
}

size_t to_utf8(std::u16string_view in, std::span<char> out) {
  if (out.size() < in.size()) return kDeclined;
  if (out.size() < in.size() * 3 && out.size() < utf8_size(in)) return kDeclined;
  const size_t size = simdutf::convert_utf16_to_utf8(in.data(), in.size(), out.data());
  return size > 0 ? size : kDeclined;
}

size_t write_utf8(v8::Isolate* isolate, v8::Local<v8::String> text, MutableByteView bytes) {
  const std::span<char> out(reinterpret_cast<char*>(bytes.data()), bytes.size());
  const size_t size = with_characters(isolate, text, [&](auto in) { return to_utf8(in, out); });
  if (size != kDeclined) return size;
  return text->WriteUtf8V2(isolate, out.data(), out.size(), v8::String::WriteFlags::kReplaceInvalidUtf8);
}

template <class Char>
size_t to_utf16le(std::basic_string_view<Char> in, MutableByteView out) {
  const size_t length = std::min(in.size(), out.size() / 2);
  if constexpr (sizeof(Char) == 2) {
    std::memcpy(out.data(), in.data(), length * 2);
  } else if (reinterpret_cast<uintptr_t>(out.data()) % 2 == 0) {
    in = in.substr(0, length);
    return 2 * simdutf::convert_latin1_to_utf16le(in.data(), in.size(), reinterpret_cast<char16_t*>(out.data()));
  } else {
    for (size_t i = 0; i < length; ++i) {
      const char16_t unit = static_cast<uint8_t>(in[i]);
      std::memcpy(&out[i * 2], &unit, 2);
    }
  }
  return length * 2;
}

template <class Char>
size_t from_base64(std::basic_string_view<Char> in, MutableByteView out) {
  if (in.size() >= kBase64Block && out.size() >= simdutf::maximal_binary_length_from_base64(in.data(), in.size())) {
    const auto result = simdutf::base64_to_binary(in.data(), in.size(), reinterpret_cast<char*>(out.data()),
                                                  simdutf::base64_default_or_url);
    if (result.error == simdutf::SUCCESS) return result.count;
  }
  return decode_lax_base64(in, out);
}

}  // namespace

Text bytes_to_string(Realm& realm, ByteView bytes, Encoding encoding) {
  v8::Isolate* isolate = realm.isolate();
  if (bytes.empty()) return v8::String::Empty(isolate);
  const std::string_view in = as_text(bytes);
  switch (encoding) {
    case Encoding::kUtf16le:
      return from_utf16le(isolate, in);
    case Encoding::kLatin1:
      return from_latin1(isolate, in);
    case Encoding::kAscii:
      return from_ascii(isolate, in);
    case Encoding::kBase64:
      return to_base64(isolate, in, simdutf::base64_default);
    case Encoding::kBase64Url:
      return to_base64(isolate, in, simdutf::base64_url);
    case Encoding::kHex:
      return string_of_length<char>(isolate, bytes.size() * 2, [&](char* out) { encode_hex(bytes, out); });
    default:
      return from_utf8(isolate, in);
  }
}

Text utf8_to_string(Realm& realm, Bytes bytes) {
  // Only a full collection frees an external string, so one must save a good deal of copying.
  if (bytes.size() >= kExternalLength / 4 && simdutf::validate_ascii(bytes.view())) {
    return adopt<char>(realm.isolate(), std::move(bytes));
  }
  return bytes_to_string(realm, bytes.view(), Encoding::kUtf8);
}

Text utf16_to_string(Realm& realm, std::u16string_view text) {
  return bytes_to_string(realm, {reinterpret_cast<const uint8_t*>(text.data()), text.size() * 2}, Encoding::kUtf16le);
}

size_t encoded_size(v8::Isolate* isolate, v8::Local<v8::String> text, Encoding encoding) {
  switch (encoding) {
    case Encoding::kUtf16le:
      return static_cast<size_t>(text->Length()) * 2;
    case Encoding::kLatin1:
    case Encoding::kAscii:
      return text->Length();
    case Encoding::kBase64:
    case Encoding::kBase64Url:
      return with_characters(isolate, text,
                             [](auto in) { return simdutf::maximal_binary_length_from_base64(in.data(), in.size()); });
    case Encoding::kHex:
      return text->Length() / 2;
    default:
      return with_characters(isolate, text, [](auto in) { return utf8_size(in); });
  }
}

size_t write_string(v8::Isolate* isolate, v8::Local<v8::String> text, Encoding encoding, MutableByteView out) {
  if (out.empty()) return 0;
  switch (encoding) {
    case Encoding::kUtf16le:
      return with_characters(isolate, text, [&](auto in) { return to_utf16le(in, out); });
    case Encoding::kLatin1:
    case Encoding::kAscii: {
      const auto length = static_cast<uint32_t>(std::min<size_t>(text->Length(), out.size()));
      text->WriteOneByteV2(isolate, 0, length, out.data());
      return length;
    }
    case Encoding::kBase64:
    case Encoding::kBase64Url:
      return with_characters(isolate, text, [&](auto in) { return from_base64(in, out); });
    case Encoding::kHex:
      return with_characters(isolate, text, [&](auto in) { return decode_hex(in, out); });
    default:
      return write_utf8(isolate, text, out);
  }
}

Result<Bytes> string_to_bytes(v8::Isolate* isolate, v8::Local<v8::String> text, Encoding encoding) {
  // Measuring wide text takes as long as converting it, while room that stays untouched costs nothing.
  const size_t length = text->Length();
  const bool is_wide_utf8 = encoding == Encoding::kUtf8 && !text->IsOneByte();
  Bytes bytes = TRY(Bytes::allocate(is_wide_utf8 ? 3 * length : encoded_size(isolate, text, encoding)));
  const bool is_ascii = encoding == Encoding::kUtf8 && bytes.size() == length;
  const size_t size = write_string(isolate, text, is_ascii ? Encoding::kLatin1 : encoding, bytes.view());
  if (size < bytes.size()) TRY(bytes.resize(size));
  return bytes;
}

Text latin1_to_base64(v8::Isolate* isolate, v8::Local<v8::String> text) {
  const size_t length = text->Length();
  Draft<char> draft;
  char* const bytes = TRY(draft.reserve(length));
  text->WriteOneByteV2(isolate, 0, length, reinterpret_cast<uint8_t*>(bytes));
  return to_base64(isolate, {bytes, length}, simdutf::base64_default);
}

Result<std::variant<v8::Local<v8::String>, int32_t>> base64_to_latin1(v8::Isolate* isolate,
                                                                      v8::Local<v8::String> text) {
  Draft<char> draft;
  char* const out = TRY(draft.reserve(text->Length()));
  const simdutf::result result = with_characters(isolate, text, [&](auto in) {
    if constexpr (sizeof in[0] == 1) {
      const size_t size = in.size() < kBase64Block ? decode_padded_base64(in, reinterpret_cast<uint8_t*>(out)) : 0;
      if (size > 0) return simdutf::result(simdutf::SUCCESS, size);
    }
    return simdutf::base64_to_binary(in.data(), in.size(), out);
  });
  if (result.error != simdutf::SUCCESS) return result.error == simdutf::BASE64_INPUT_REMAINDER ? 1 : 0;
  return TRY(draft.finish(isolate, result.count));
}

}  // namespace rondo
