// X.509 certificates, and the containers that carry them: PKCS #12 bundles and Netscape's signed public keys.
#pragma once

#include <openssl/x509.h>

#include <utility>

#include "api/crypto/key.h"

namespace rondo::crypto {

// The numbers are those in x509.ts.
enum class NameKind : uint8_t { kHost, kEmail, kIp };

// Immutable, so copies share one X509.
class Certificate : public Opaque {
 public:
  // Takes over one reference. Null gives OpenSSL's error.
  static Result<Certificate> adopt(X509* certificate);
  // PEM or DER.
  static Result<Certificate> read(const Secret& encoded);

  [[nodiscard]] X509* get() const { return certificate_.get(); }
  [[nodiscard]] Result<Bytes> write(bool as_pem) const;
  [[nodiscard]] Result<Key> public_key() const { return Key::adopt(X509_get_pubkey(get())); }
  [[nodiscard]] bool is_issued_by(const Certificate& issuer) const;
  [[nodiscard]] bool is_signed_by(const Key& key) const { return succeeded(X509_verify(get(), key.get())); }
  [[nodiscard]] bool certifies(const Key& key) const { return succeeded(X509_check_private_key(get(), key.get())); }
  // The certificate's name that matches, if any. `flags` are OpenSSL's X509_CHECK_FLAG_ bits.
  [[nodiscard]] Result<std::optional<std::string>> match(NameKind kind, const std::string& name, uint32_t flags) const;

 private:
  std::shared_ptr<X509> certificate_;
};

struct Bundle {
  std::optional<Key> key;
  std::optional<Certificate> certificate;
  std::vector<Certificate> others;
  static constexpr auto fields() {
    return std::tuple{Field{"key", &Bundle::key}, Field{"certificate", &Bundle::certificate},
                      Field{"others", &Bundle::others}};
  }
};
Result<Bundle> read_pkcs12(const Secret& encoded, const std::optional<Secret>& passphrase);

struct SignedPublicKey {
  Key key;
  Bytes challenge;
  bool is_valid = false;
  static constexpr auto fields() {
    using Self = SignedPublicKey;
    return std::tuple{Field{"key", &Self::key}, Field{"challenge", &Self::challenge},
                      Field{"isValid", &Self::is_valid}};
  }
};
// Nothing if it is malformed.
Result<std::optional<SignedPublicKey>> read_spkac(ByteView base64);

}  // namespace rondo::crypto
