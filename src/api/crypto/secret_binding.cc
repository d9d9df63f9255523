// Making, keeping and comparing secret bytes.
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include <cstring>

#include "api/buffer/radix.h"
#include "api/crypto/params.h"

namespace rondo::crypto {
namespace {

Result<void> fill_random(MutableByteView out) { return ok(RAND_bytes_ex(nullptr, out.data(), out.size(), 0)); }

Result<Bytes> random_bytes(uint32_t size) {
  Bytes bytes = TRY(Bytes::allocate(size));
  TRY(fill_random(bytes.view()));
  return bytes;
}

// Wipes the sixteen bytes that it shows.
Result<v8::Local<v8::String>> take_uuid(Realm& realm, MutableByteView source, uint32_t start) {
  constexpr size_t kSize = 16;
  if (start + kSize > source.size()) return operation_failed("Too few bytes for a UUID");
  std::array<char, 2 * kSize> digits;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  encode_hex(source.subspan(start, kSize), digits.data());
  std::memset(&source[start], 0, kSize);
  std::array<uint8_t, 36> text;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::memcpy(text.data(), digits.data(), 8);
  for (size_t group = 0; group < 4; ++group) {
    text[8 + (5 * group)] = '-';
    std::memcpy(&text[9 + (5 * group)], &digits[8 + (4 * group)], 4);
  }
  std::memcpy(&text[28], &digits[24], 8);
  return bytes_to_string(realm, text, Encoding::kLatin1);
}

// Asking for `buffer` in JavaScript would move a small array out of V8's heap.
bool has_plain_memory(v8::Local<v8::Value> value) {
  if (!value->IsArrayBufferView()) return false;
  const auto view = value.As<v8::ArrayBufferView>();
  if (!view->HasBuffer()) return true;
  const v8::Local<v8::ArrayBuffer> memory = view->Buffer();
  return !memory->IsSharedArrayBuffer() && !memory->IsResizableByUserJavaScript();
}

void answer_later(Loop& loop, Callback callback) { complete_later(loop, std::move(callback), Result<void>()); }

bool same_bytes(ByteView first, ByteView second) {
  return first.size() == second.size() && CRYPTO_memcmp(first.data(), second.data(), first.size()) == 0;
}

SecretKey secret_import(Secret bytes) { return {.bytes = std::move(bytes)}; }

Result<SecretKey> secret_generate(uint32_t size) {
  SecretKey key{.bytes = Secret(size)};
  TRY(ok(RAND_priv_bytes_ex(nullptr, key.bytes.data(), size, 0)));
  return key;
}

Result<Bytes> secret_export(const SecretKey& key) { return Bytes::copy_of(key.bytes); }
size_t secret_size(const SecretKey& key) { return key.bytes.size(); }
bool secret_equals(const SecretKey& first, const SecretKey& second) { return same_bytes(first.bytes, second.bytes); }

// Of the headers: `import` reads crypto.constants, which should not load the library.
uint32_t version_number() { return OPENSSL_VERSION_NUMBER; }

bool is_fips_enabled() { return EVP_default_properties_is_fips_enabled(nullptr) == 1; }

constexpr std::array kBindings{
    expose<fill_random, "fillRandom", "buffer">,
    expose_blocking<Lane::kCompute, random_bytes, "randomBytes", "size">,
    expose<take_uuid, "takeUuid", "source", "start">,
    expose<has_plain_memory, "hasPlainMemory", "view">,
    expose<answer_later, "answerLater", "callback">,
    expose<same_bytes, "sameBytes", "buf1", "buf2">,
    expose<secret_import, "secretImport", "key">,
    expose_blocking<Lane::kCompute, secret_generate, "secretGenerate", "size">,
    expose<secret_export, "secretExport", "key">,
    expose<secret_size, "secretSize", "key">,
    expose<secret_equals, "secretEquals", "key", "otherKey">,
    expose<is_fips_enabled, "isFipsEnabled">,
    expose<CRYPTO_secure_used, "secureBytesUsed">,
    expose<version_number, "opensslVersionNumber">,
};

}  // namespace
}  // namespace rondo::crypto

namespace rondo {
BindingTable secret_binding() { return crypto::kBindings; }
}  // namespace rondo
