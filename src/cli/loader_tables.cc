#include "cli/loader_tables.h"

#include <link.h>
#include <sys/mman.h>

#include <span>

namespace rondo {

void release_loader_tables() {
  auto release = [](dl_phdr_info* library, size_t /*size*/, void* /*data*/) {
    for (const ElfW(Phdr) & segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
      // Linkers put the tables in a read-only segment at the start of the file.
      if (segment.p_type != PT_LOAD || segment.p_offset != 0 || segment.p_flags != PF_R) continue;
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      madvise(reinterpret_cast<void*>(library->dlpi_addr + segment.p_vaddr), segment.p_filesz, MADV_DONTNEED);
    }
    return 0;
  };
  dl_iterate_phdr(release, nullptr);
}

}  // namespace rondo
