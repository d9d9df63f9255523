#include "api/crypto/kdf.h"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/kdf.h>
#include <openssl/proverr.h>
#include <openssl/thread.h>

#include <algorithm>

#include "api/crypto/digest.h"
#include "api/crypto/parameter_list.h"
#include "base/cores.h"

namespace rondo::crypto {
namespace {

Result<Bytes> derive(OSSL_LIB_CTX* library, const char* name, ParameterList& parameters, size_t size) {
  Bytes key = TRY(Bytes::allocate(size));
  if (size == 0) return key;
  const auto method = TRY(own<Owned<EVP_KDF, EVP_KDF_free>>(EVP_KDF_fetch(library, name, nullptr)));
  const auto context = TRY(own<Owned<EVP_KDF_CTX, EVP_KDF_CTX_free>>(EVP_KDF_CTX_new(method.get())));
  TRY(ok(EVP_KDF_derive(context.get(), key.data(), size, TRY(parameters.build()).get())));
  return key;
}

}  // namespace

Result<Bytes> plain_pbkdf2(const std::string& digest, ByteView password, ByteView salt, uint32_t iterations,
                           size_t size) {
  const std::string name = EVP_MD_get0_name(TRY(require_digest(digest)).get());
  ParameterList parameters;
  parameters.add(OSSL_KDF_PARAM_DIGEST, name);
  parameters.add(OSSL_KDF_PARAM_PASSWORD, password);
  parameters.add(OSSL_KDF_PARAM_SALT, salt);
  parameters.add(OSSL_KDF_PARAM_ITER, iterations);
  parameters.add(OSSL_KDF_PARAM_PKCS5, 1);  // no lower bounds on the inputs
  return derive(nullptr, OSSL_KDF_NAME_PBKDF2, parameters, size);
}

// RFC 5869. OpenSSL takes four times as long, most of it to look up the same algorithms again for each HMAC.
Result<Bytes> hkdf(const std::string& digest, const Secret& key, const Secret& salt, const Secret& info,
                   uint32_t size) {
  Digest hmac = TRY(Digest::create(digest));
  Secret extracted(hmac.size());
  TRY(hmac.set_key(salt));
  TRY(hmac.update(key));
  TRY(hmac.finish_into(extracted));
  if (size > UINT8_MAX * hmac.size()) return fail_openssl(ERR_LIB_PROV, PROV_R_WRONG_OUTPUT_BUFFER_SIZE);

  Bytes derived = TRY(Bytes::allocate(size));
  Secret block;
  uint8_t number = 1;
  for (size_t done = 0; done < size; done += block.size(), ++number) {
    TRY(hmac.set_key(extracted));
    for (const ByteView part : {ByteView(block), ByteView(info), ByteView(&number, 1)}) TRY(hmac.update(part));
    block.resize(hmac.size());
    TRY(hmac.finish_into(block));
    std::copy_n(block.data(), std::min(block.size(), size - done), derived.data() + done);
  }
  return derived;
}

Result<void> check_scrypt_cost(const ScryptCost& cost) {
  if (EVP_PBE_scrypt(nullptr, 0, nullptr, 0, cost.n, cost.r, cost.p, cost.max_memory, nullptr, 0) == 1) return {};
  std::string message = "Invalid scrypt params";
  if (ERR_peek_error() != 0) message += ": " + fail_openssl().error()->message;
  return refuse(ErrorClass::kRangeError, "ERR_CRYPTO_INVALID_SCRYPT_PARAMS", message);
}

Result<Bytes> scrypt(const Secret& password, const Secret& salt, uint32_t size, const ScryptCost& cost) {
  ParameterList parameters;
  parameters.add(OSSL_KDF_PARAM_PASSWORD, password);
  parameters.add(OSSL_KDF_PARAM_SALT, salt);
  parameters.add(OSSL_KDF_PARAM_SCRYPT_N, cost.n);
  parameters.add(OSSL_KDF_PARAM_SCRYPT_R, cost.r);
  parameters.add(OSSL_KDF_PARAM_SCRYPT_P, cost.p);
  parameters.add(OSSL_KDF_PARAM_SCRYPT_MAXMEM, cost.max_memory);
  // OpenSSL's table then takes the place of this one, which has asked for huge pages: a tenth less time.
  std::ignore = Bytes::allocate(size_t{128} * cost.r * (size_t{cost.n} + 64));
  return derive(nullptr, OSSL_KDF_NAME_SCRYPT, parameters, size);
}

Result<Bytes> argon2(const std::string& variant, const Argon2Input& input) {
  ParameterList parameters;
  parameters.add(OSSL_KDF_PARAM_PASSWORD, input.message);
  parameters.add(OSSL_KDF_PARAM_SALT, input.nonce);
  parameters.add_if_given(OSSL_KDF_PARAM_SECRET, input.secret);
  parameters.add_if_given(OSSL_KDF_PARAM_ARGON2_AD, input.associated_data);
  parameters.add(OSSL_KDF_PARAM_ARGON2_LANES, input.parallelism);
  parameters.add(OSSL_KDF_PARAM_ARGON2_MEMCOST, input.memory_kib);
  parameters.add(OSSL_KDF_PARAM_ITER, input.passes);
  // OpenSSL's budget of threads belongs to a library context, so each job that wants some has its own.
  Owned<OSSL_LIB_CTX, OSSL_LIB_CTX_free> library;
  if (const uint32_t threads = std::min<size_t>(input.parallelism, core_count()); threads > 1) {
    library = TRY(own<decltype(library)>(OSSL_LIB_CTX_new()));
    if (OSSL_set_max_threads(library.get(), threads) == 1) parameters.add(OSSL_KDF_PARAM_THREADS, threads);
  }
  return derive(library.get(), variant.c_str(), parameters, input.tag_length);
}

}  // namespace rondo::crypto
