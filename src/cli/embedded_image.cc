// The assembler includes the image, which is far quicker than compiling it as an array.
#include <cstddef>
#include <string_view>

asm(R"(
  .pushsection .rodata
  .balign 64
  .hidden rondo_image_start, rondo_image_end
rondo_image_start:
  .incbin "library.image"
rondo_image_end:
  .popsection
)");

extern "C" const char rondo_image_start[];  // NOLINT(modernize-avoid-c-arrays)
extern "C" const char rondo_image_end[];    // NOLINT(modernize-avoid-c-arrays)

namespace rondo {

std::string_view embedded_image() { return {rondo_image_start, rondo_image_end}; }

}  // namespace rondo
