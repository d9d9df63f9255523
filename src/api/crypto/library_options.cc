#include "api/crypto/library_options.h"

#include <openssl/conf.h>
#include <openssl/crypto.h>
#include <openssl/provider.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "api/crypto/openssl.h"
#include "engine/launch.h"

namespace rondo::crypto {
namespace {

// Zero if the option is absent.
Result<size_t> power_of_two(const Launch& launch, const std::string& option) {
  if (!launch.has(option)) return 0;
  const std::string_view text = launch.value(option);
  size_t size = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), size);
  if (error == std::errc() && end == text.end() && std::popcount(size) <= 1) return size;
  return fail(ErrorClass::kError, "", option + " must be a power of 2");
}

Result<void> open_secure_heap(const Launch& launch) {
  Result<size_t> size = power_of_two(launch, "--secure-heap");
  Result<size_t> least = power_of_two(launch, "--secure-heap-min");
  if (!size && !least) return fail(ErrorClass::kError, "", size.error()->message + "\n" + least.error()->message);
  const size_t total = TRY(size);
  const size_t unit = TRY(least);
  if (total < 2) return {};
  if (CRYPTO_secure_malloc_init(total, std::clamp<size_t>(unit, 2, total)) != 0) return {};
  return fail(ErrorClass::kError, "", "Unable to initialize the secure heap");
}

Result<void> read_configuration(const Launch& launch) {
  const auto settings = TRY(own<Owned<OPENSSL_INIT_SETTINGS, OPENSSL_INIT_free>>(OPENSSL_INIT_new()));
  const char* section = launch.has("--openssl-shared-config") ? "openssl_conf" : "nodejs_conf";
  TRY(ok(OPENSSL_INIT_set_config_filename(settings.get(), std::string(launch.value("--openssl-config")).c_str())));
  TRY(ok(OPENSSL_INIT_set_config_appname(settings.get(), section)));
  OPENSSL_INIT_set_config_file_flags(settings.get(), CONF_MFLAGS_IGNORE_MISSING_FILE);
  return ok(OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, settings.get()));
}

}  // namespace

Result<void> apply_openssl_options(const Launch& launch) {
  TRY(open_secure_heap(launch));
  if (launch.has("--openssl-config")) TRY(read_configuration(launch));
  if (launch.has("--openssl-legacy-provider") && OSSL_PROVIDER_try_load(nullptr, "legacy", 1) == nullptr) {
    return fail_openssl("Unable to load the legacy provider");
  }
  return {};
}

}  // namespace rondo::crypto
