#include "api/napi/elf_imports.h"

#include <elf.h>

#include <cstring>
#include <optional>

namespace rondo::napi {
namespace {

template <class T>
std::optional<T> read(ByteView file, uint64_t table, uint64_t index = 0) {
  if (table > file.size() || index >= (file.size() - table) / sizeof(T)) return std::nullopt;
  T value;
  std::memcpy(&value, file.data() + table + (index * sizeof(T)), sizeof value);
  return value;
}

}  // namespace

std::vector<std::string_view> imported_symbols(ByteView library) {
  std::vector<std::string_view> names;
  const auto header = read<Elf64_Ehdr>(library, 0);
  if (!header || !as_text(library).starts_with(ELFMAG)) return names;
  for (size_t i = 0; i < header->e_shnum; ++i) {
    const auto symbols = read<Elf64_Shdr>(library, header->e_shoff, i);
    if (!symbols || symbols->sh_type != SHT_DYNSYM) continue;
    const auto strings = read<Elf64_Shdr>(library, header->e_shoff, symbols->sh_link);
    if (!strings || strings->sh_offset > library.size()) break;
    const std::string_view text = as_text(library).substr(strings->sh_offset, strings->sh_size);
    for (size_t n = 1; n < symbols->sh_size / sizeof(Elf64_Sym); ++n) {
      const auto symbol = read<Elf64_Sym>(library, symbols->sh_offset, n);
      if (!symbol || symbol->st_name >= text.size()) break;
      const std::string_view rest = text.substr(symbol->st_name);
      if (symbol->st_shndx == SHN_UNDEF) names.push_back(rest.substr(0, rest.find('\0')));
    }
    break;
  }
  return names;
}

}  // namespace rondo::napi
