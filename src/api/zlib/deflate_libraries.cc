#include "api/zlib/deflate_libraries.h"

#include <dlfcn.h>

namespace rondo::zlib {
namespace {

template <class Table, class Fill>
Result<const Table*> load(const char* file, Fill fill) {
  static const Result<Table> loaded = [&]() -> Result<Table> {
    Table table;
    void* library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    if (library != nullptr && fill(table, library)) return table;
    return fail(ErrorClass::kError, "ERR_ZLIB_INITIALIZATION_FAILED", dlerror());  // NOLINT(concurrency-mt-unsafe)
  }();
  if (!loaded) return Failure(loaded.error().clone());
  return &*loaded;
}

template <class Function>
bool look_up(void* library, const char* name, Function*& out) {
  out = reinterpret_cast<Function*>(dlsym(library, name));
  return out != nullptr;
}

}  // namespace

#define RONDO_LOOK_UP(name) &&look_up(library, #name, table.name)

Result<const ZlibNg*> load_zlib_ng() {
  return load<ZlibNg>("libz-ng.so.2",
                      [](ZlibNg& table, void* library) { return true RONDO_ZLIB_NG_FUNCTIONS(RONDO_LOOK_UP); });
}

Result<const Libdeflate*> load_libdeflate() {
  return load<Libdeflate>("libdeflate.so.0", [](Libdeflate& table, void* library) {
    return true RONDO_LIBDEFLATE_FUNCTIONS(RONDO_LOOK_UP);
  });
}

}  // namespace rondo::zlib
