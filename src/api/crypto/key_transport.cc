#include "api/crypto/key_transport.h"

#include <openssl/core_names.h>
#include <openssl/dh.h>
#include <openssl/rsa.h>

#include <array>

#include "api/crypto/digest.h"
#include "api/crypto/parameter_list.h"

namespace rondo::crypto {
namespace {

struct RsaSteps {
  int (*init)(EVP_PKEY_CTX*);
  int (*run)(EVP_PKEY_CTX*, uint8_t*, size_t*, const uint8_t*, size_t);
};
constexpr std::array<RsaSteps, 4> kRsaSteps{{{.init = EVP_PKEY_encrypt_init, .run = EVP_PKEY_encrypt},
                                             {.init = EVP_PKEY_decrypt_init, .run = EVP_PKEY_decrypt},
                                             {.init = EVP_PKEY_sign_init, .run = EVP_PKEY_sign},
                                             {.init = EVP_PKEY_verify_recover_init, .run = EVP_PKEY_verify_recover}}};

}  // namespace

// OpenSSL 3.2 and later answer bad PKCS #1 v1.5 padding with a pseudo-random message, so decryption is no oracle.
Result<Bytes> rsa_crypt(RsaOperation operation, const Key& key, const Secret& data, int32_t padding,
                        const std::optional<std::string>& oaep_digest, const std::optional<Secret>& oaep_label) {
  const RsaSteps steps = kRsaSteps[static_cast<size_t>(operation) % kRsaSteps.size()];
  const KeyContext context = TRY(key.new_context());
  TRY(ok(steps.init(context.get())));
  TRY(ok(EVP_PKEY_CTX_set_rsa_padding(context.get(), padding)));
  if (padding == RSA_PKCS1_OAEP_PADDING) {
    const std::string digest = EVP_MD_get0_name(TRY(require_digest(oaep_digest.value_or("SHA1"))).get());
    ParameterList parameters;
    parameters.add(OSSL_ASYM_CIPHER_PARAM_OAEP_DIGEST, digest);
    if (oaep_label && !oaep_label->empty()) parameters.add(OSSL_ASYM_CIPHER_PARAM_OAEP_LABEL, *oaep_label);
    TRY(ok(EVP_PKEY_CTX_set_params(context.get(), TRY(parameters.build()).get())));
  }
  return sized_output(
      [&](uint8_t* out, size_t* size) { return steps.run(context.get(), out, size, address_of(data), data.size()); });
}

Result<std::pair<Bytes, Bytes>> encapsulate(const Key& key) {
  const KeyContext context = TRY(key.new_context());
  size_t ciphertext_size = 0;
  size_t shared_size = 0;
  if (EVP_PKEY_encapsulate_init(context.get(), nullptr) > 0 &&
      EVP_PKEY_encapsulate(context.get(), nullptr, &ciphertext_size, nullptr, &shared_size) > 0) {
    Bytes ciphertext = TRY(Bytes::allocate(ciphertext_size));
    Bytes shared = TRY(Bytes::allocate(shared_size));
    if (EVP_PKEY_encapsulate(context.get(), ciphertext.data(), &ciphertext_size, shared.data(), &shared_size) > 0) {
      return std::pair(std::move(shared), std::move(ciphertext));
    }
  }
  return operation_failed("Encapsulation failed");
}

Result<Bytes> decapsulate(const Key& key, const Secret& ciphertext) {
  const KeyContext context = TRY(key.new_context());
  if (EVP_PKEY_decapsulate_init(context.get(), nullptr) > 0) {
    Result<Bytes> shared = sized_output([&](uint8_t* out, size_t* size) {
      return EVP_PKEY_decapsulate(context.get(), out, size, address_of(ciphertext), ciphertext.size());
    });
    if (shared) return shared;
  }
  return operation_failed("Decapsulation failed");
}

Result<Bytes> agree(const Key& own_key, const Key& peer_key) {
  const KeyContext context = TRY(own_key.new_context());
  TRY(ok(EVP_PKEY_derive_init(context.get())));
  if (own_key.is("DH")) TRY(ok(EVP_PKEY_CTX_set_dh_pad(context.get(), 1)));
  TRY(ok(EVP_PKEY_derive_set_peer(context.get(), peer_key.get())));
  return sized_output([&](uint8_t* out, size_t* size) { return EVP_PKEY_derive(context.get(), out, size); });
}

}  // namespace rondo::crypto
