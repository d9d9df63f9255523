// The conversions between bytes and digits that simdutf lacks. Each decoder stops when `out` is full,
// and returns how many bytes it wrote.
#pragma once

#include <string_view>

#include "base/bytes.h"

namespace rondo {

// Writes two lower-case digits for each byte.
void encode_hex(ByteView in, char* out);
// Stops at the first pair that is not hexadecimal.
size_t decode_hex(std::string_view in, MutableByteView out);
size_t decode_hex(std::u16string_view in, MutableByteView out);

// As Buffer reads base64: either alphabet, junk skipped, the end at the first '='.
size_t decode_lax_base64(std::string_view in, MutableByteView out);
size_t decode_lax_base64(std::u16string_view in, MutableByteView out);
// Whole groups of the standard alphabet, the last of them padded if need be, and zero for anything else. `out` has room
// for the input.
size_t decode_padded_base64(std::string_view in, uint8_t* out);

}  // namespace rondo
