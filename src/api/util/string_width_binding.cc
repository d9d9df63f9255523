// How many terminal columns a text takes, from ICU's character properties.
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "engine/binding.h"

namespace rondo {
namespace {

int32_t columns_of(UChar32 character) {
  constexpr UChar32 kSoftHyphen = 0xAD;  // a format character that terminals draw
  constexpr uint32_t kInvisible = U_GC_CC_MASK | U_GC_CF_MASK | U_GC_ME_MASK | U_GC_MN_MASK;
  if (character >= ' ' && character <= '~') return 1;
  const auto has = [&](UProperty property) { return u_hasBinaryProperty(character, property) != 0; };
  const int32_t width = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
  if (width == U_EA_FULLWIDTH || width == U_EA_WIDE) return 2;
  if ((width == U_EA_AMBIGUOUS || width == U_EA_NEUTRAL) && has(UCHAR_EMOJI_PRESENTATION)) return 2;
  if (character == kSoftHyphen) return 1;
  return (U_GET_GC_MASK(character) & kInvisible) != 0 ? 0 : 1;
}

int32_t count_columns(std::string_view text) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  const auto size = static_cast<int32_t>(text.size());
  int32_t columns = 0;
  for (int32_t at = 0; at < size;) {
    UChar32 character = 0;
    U8_NEXT_OR_FFFD(bytes, at, size, character);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro
    columns += columns_of(character);
  }
  return columns;
}

constexpr std::array kBindings{expose<count_columns, "countColumns", "text">};

}  // namespace

BindingTable string_width_binding() { return kBindings; }

}  // namespace rondo
