#include "api/crypto/key_encoding.h"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <openssl/store.h>
#include <openssl/ui.h>
#include <openssl/x509.h>

#include <algorithm>

#include "api/crypto/cipher.h"

namespace rondo::crypto {
namespace {

using PrivateKeyInfo = Owned<PKCS8_PRIV_KEY_INFO, PKCS8_PRIV_KEY_INFO_free>;
using SealedKeyInfo = Owned<X509_SIG, X509_SIG_free>;
constexpr std::string_view kUnreadablePrivateKey = "Failed to read private key";

int give_passphrase(char* out, int room, int /*is_writing*/, void* data) {
  const auto& passphrase = *static_cast<const std::optional<Secret>*>(data);
  if (!passphrase || std::cmp_greater(passphrase->size(), room)) return -1;
  std::ranges::copy(*passphrase, out);
  return static_cast<int>(passphrase->size());
}

template <class Pointer>
Pointer decode(auto d2i, ByteView der) {
  const uint8_t* cursor = address_of(der);
  return Pointer(d2i(nullptr, &cursor, static_cast<long>(der.size())));
}

EVP_PKEY* decode_rsa_public_key(EVP_PKEY** out, const uint8_t** cursor, long size) {
  return d2i_PublicKey(EVP_PKEY_RSA, out, cursor, size);
}

EVP_PKEY* decode_certified_key(EVP_PKEY** /*out*/, const uint8_t** cursor, long size) {
  const Owned<X509, X509_free> certificate(d2i_X509(nullptr, cursor, size));
  return certificate ? X509_get_pubkey(certificate.get()) : nullptr;
}

// The contents of the first block with that label.
Result<std::optional<Bytes>> find_pem_block(ByteView pem, const char* label) {
  if (!as_text(pem).contains(label)) return std::nullopt;
  std::optional<Secret> no_passphrase;
  uint8_t* der = nullptr;
  long size = 0;
  const Bio bio = TRY(reading_bio(pem));
  if (!succeeded(PEM_bytes_read_bio(&der, &size, nullptr, label, bio.get(), give_passphrase, &no_passphrase))) {
    return std::nullopt;
  }
  Result<Bytes> copy = Bytes::copy_of({der, static_cast<size_t>(size)});
  OPENSSL_free(der);
  return TRY(std::move(copy));
}

Result<Key> read_pkcs8(ByteView der, const std::optional<Secret>& passphrase) {
  PrivateKeyInfo info;
  if (const auto sealed = decode<SealedKeyInfo>(d2i_X509_SIG, der)) {
    if (!passphrase) {
      return refuse(ErrorClass::kTypeError, "ERR_MISSING_PASSPHRASE", "Passphrase required for encrypted key");
    }
    const auto* text = reinterpret_cast<const char*>(address_of(*passphrase));
    info.reset(PKCS8_decrypt(sealed.get(), text, TRY(int_size(*passphrase, "passphrase"))));
  } else {
    ERR_clear_error();
    info = decode<PrivateKeyInfo>(d2i_PKCS8_PRIV_KEY_INFO, der);
  }
  return Key::adopt(info ? EVP_PKCS82PKEY(info.get()) : nullptr, kUnreadablePrivateKey);
}

// OpenSSL would write a post-quantum key's expansion beside its seed; the seed alone is the portable form.
Result<PrivateKeyInfo> private_key_info(const Key& key) {
  const std::string algorithm = key.algorithm();
  std::optional<Bytes> seed =
      algorithm.starts_with("ML-") ? TRY(key.octets(OSSL_PKEY_PARAM_ML_DSA_SEED)) : std::nullopt;
  if (!seed) return own<PrivateKeyInfo>(EVP_PKEY2PKCS8(key.get()));
  Secret tagged{V_ASN1_CONTEXT_SPECIFIC, static_cast<uint8_t>(seed->size())};
  for (const uint8_t byte : seed->view()) tagged.push_back(byte);
  wipe(seed->data(), seed->size());
  PrivateKeyInfo info = TRY(own<PrivateKeyInfo>(PKCS8_PRIV_KEY_INFO_new()));
  auto* owned = static_cast<uint8_t*>(OPENSSL_memdup(tagged.data(), tagged.size()));
  TRY(ok(PKCS8_pkey_set0(info.get(), OBJ_txt2obj(algorithm.c_str(), 0), 0, V_ASN1_UNDEF, nullptr, owned,
                         static_cast<int>(tagged.size()))));
  return info;
}

}  // namespace

Result<Key> read_private_key(const Secret& encoded, std::optional<KeyStructure> der,
                             const std::optional<Secret>& passphrase) {
  if (der == KeyStructure::kPkcs8) return read_pkcs8(encoded, passphrase);
  if (der) {
    if (encoded.empty()) return fail_openssl(kUnreadablePrivateKey);
    // Programs name the wrong structure, and Node goes by what is there.
    if (decode<PrivateKeyInfo>(d2i_PKCS8_PRIV_KEY_INFO, encoded)) return read_pkcs8(encoded, passphrase);
    ERR_clear_error();
    const uint8_t* cursor = encoded.data();
    const int type = der == KeyStructure::kSec1 ? EVP_PKEY_EC : EVP_PKEY_RSA;
    return Key::adopt(d2i_PrivateKey(type, nullptr, &cursor, static_cast<long>(encoded.size())), kUnreadablePrivateKey);
  }
  std::optional<Secret> given = passphrase;
  const Bio bio = TRY(reading_bio(encoded));
  return Key::adopt(PEM_read_bio_PrivateKey(bio.get(), nullptr, give_passphrase, &given), kUnreadablePrivateKey);
}

Result<Key> load_private_key(const std::string& uri, const std::optional<Secret>& passphrase) {
  std::optional<Secret> given = passphrase;
  const auto asker = TRY(own<Owned<UI_METHOD, UI_destroy_method>>(UI_UTIL_wrap_read_pem_callback(give_passphrase, 0)));
  const auto store = TRY(own<Owned<OSSL_STORE_CTX, OSSL_STORE_close>>(
      OSSL_STORE_open(uri.c_str(), asker.get(), &given, nullptr, nullptr)));
  TRY(ok(OSSL_STORE_expect(store.get(), OSSL_STORE_INFO_PKEY)));
  const Owned<OSSL_STORE_INFO, OSSL_STORE_INFO_free> found(OSSL_STORE_load(store.get()));
  if (found) return Key::adopt(OSSL_STORE_INFO_get1_PKEY(found.get()), kUnreadablePrivateKey);
  if (ERR_peek_error() != 0) return fail_openssl();
  return operation_failed("Failed to load private key through an OpenSSL STORE loader");
}

Result<Key> read_public_key(const Secret& encoded, std::optional<KeyStructure> der,
                            const std::optional<Secret>& passphrase) {
  if (der == KeyStructure::kSpki) return Key::adopt(decode<EVP_PKEY*>(d2i_PUBKEY, encoded));
  if (der == KeyStructure::kPkcs1) {
    if (Result<Key> key = Key::adopt(decode<EVP_PKEY*>(decode_rsa_public_key, encoded))) return key;
  } else if (!der) {
    for (const auto& [label, d2i] : {std::pair{PEM_STRING_PUBLIC, &d2i_PUBKEY},
                                     {PEM_STRING_RSA_PUBLIC, &decode_rsa_public_key},
                                     {PEM_STRING_X509, &decode_certified_key}}) {
      if (const auto block = TRY(find_pem_block(encoded, label)))
        return Key::adopt(decode<EVP_PKEY*>(d2i, block->view()));
    }
  }
  return read_private_key(encoded, der, passphrase);
}

Result<Bytes> write_public_key(const Key& key, KeyStructure structure, bool as_pem) {
  const bool is_pkcs1 = structure == KeyStructure::kPkcs1;
  return written_by([&](BIO* bio) {
    uint8_t* der = nullptr;
    const int size = is_pkcs1 ? i2d_PublicKey(key.get(), &der) : i2d_PUBKEY(key.get(), &der);
    if (size <= 0) return 0;
    const char* label = is_pkcs1 ? PEM_STRING_RSA_PUBLIC : PEM_STRING_PUBLIC;
    const int status = as_pem ? PEM_write_bio(bio, label, "", der, size) : BIO_write(bio, der, size);
    OPENSSL_free(der);
    return status;
  });
}

Result<Bytes> write_private_key(const Key& key, KeyStructure structure, bool as_pem,
                                const std::optional<std::string>& cipher, const std::optional<Secret>& passphrase) {
  const std::optional<CipherMethod> found = cipher ? CipherMethod::find(*cipher) : std::nullopt;
  if (cipher && !found) return refuse(ErrorClass::kError, "ERR_CRYPTO_UNKNOWN_CIPHER", "Unknown cipher");
  const EVP_CIPHER* method = found ? found->get() : nullptr;
  const ByteView phrase = passphrase ? ByteView(*passphrase) : ByteView();
  const int phrase_size = TRY(int_size(phrase, "passphrase"));

  if (structure != KeyStructure::kPkcs8) {
    return written_by([&](BIO* bio) {
      if (!as_pem) return i2d_PrivateKey_bio(bio, key.get());
      return PEM_write_bio_PrivateKey_traditional(bio, key.get(), method, address_of(phrase), phrase_size, nullptr,
                                                  nullptr);
    });
  }
  const PrivateKeyInfo info = TRY(private_key_info(key));
  if (method == nullptr) {
    return written_by([&](BIO* bio) {
      return as_pem ? PEM_write_bio_PKCS8_PRIV_KEY_INFO(bio, info.get()) : i2d_PKCS8_PRIV_KEY_INFO_bio(bio, info.get());
    });
  }
  const auto* text = reinterpret_cast<const char*>(address_of(phrase));
  const auto sealed = TRY(own<SealedKeyInfo>(PKCS8_encrypt(-1, method, text, phrase_size, nullptr, 0, 0, info.get())));
  return written_by(
      [&](BIO* bio) { return as_pem ? PEM_write_bio_PKCS8(bio, sealed.get()) : i2d_PKCS8_bio(bio, sealed.get()); });
}

}  // namespace rondo::crypto
