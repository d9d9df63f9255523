// The versions of the libraries. Most come from their headers, since a call would load a library that is seldom needed.
#include <ares_version.h>
#include <brotli/encode.h>
#include <gnu/libc-version.h>
#include <link.h>
#include <nghttp2/nghttp2ver.h>
#include <openssl/opensslv.h>
#include <sqlite3.h>
#include <unicode/uchar.h>
#include <unicode/uversion.h>
#include <v8-initialization.h>
#include <zlib-ng.h>
#include <zstd.h>

#include "engine/binding.h"

namespace rondo {
namespace {

std::string icu_version(void (*read)(uint8_t*)) {
  std::array<uint8_t, U_MAX_VERSION_LENGTH> parts{};
  read(parts.data());
  return std::to_string(parts[0]) + "." + std::to_string(parts[1]);
}

std::string brotli_version() {
  const uint32_t packed = BrotliEncoderVersion();
  return std::to_string(packed >> 24) + "." + std::to_string((packed >> 12) & 0xfff) + "." +
         std::to_string(packed & 0xfff);
}

std::vector<std::pair<const char*, std::string>> library_versions() {
  return {{"ares", ARES_VERSION_STR},   {"icu", icu_version(u_getVersion)},
          {"nghttp2", NGHTTP2_VERSION}, {"openssl", OPENSSL_VERSION_STR},
          {"sqlite", SQLITE_VERSION},   {"unicode", icu_version(u_getUnicodeVersion)},
          {"uv", uv_version_string()},  {"v8", v8::V8::GetVersion()},
          {"zlib", ZLIBNG_VERSION},     {"zstd", ZSTD_VERSION_STRING}};
}

std::pair<const char*, std::string> glibc_versions() {
  return {gnu_get_libc_version(), std::to_string(__GLIBC__) + "." + std::to_string(__GLIBC_MINOR__)};
}

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> paths;
  auto add = [](dl_phdr_info* library, size_t /*size*/, void* list) {
    if (*library->dlpi_name != '\0') static_cast<decltype(paths)*>(list)->emplace_back(library->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(add, &paths);
  return paths;
}

constexpr std::array kBindings{
    expose<library_versions, "libraryVersions">,
    expose<brotli_version, "brotliVersion">,
    expose<glibc_versions, "glibcVersions">,
    expose<loaded_libraries, "loadedLibraries">,
};

}  // namespace

BindingTable versions_binding() { return kBindings; }

}  // namespace rondo
