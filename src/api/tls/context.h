// What connections share: credentials, trust, the versions and ciphers on offer, and ticket keys.
#pragma once

#include <openssl/ssl.h>

#include <array>

#include "api/tls/roots.h"

namespace rondo::tls {

// Copies share one SSL_CTX.
class Context : public crypto::Opaque {
 public:
  // A name, an HMAC key and an AES key, 16 bytes each.
  static constexpr size_t kTicketKeysSize = 48;

  // A version of zero sets no bound.
  static Result<Context> create(int32_t min_version, int32_t max_version);

  [[nodiscard]] SSL_CTX* get() const { return state_->context.get(); }

  void set_options(uint64_t options) const { SSL_CTX_set_options(get(), options); }
  Result<void> set_versions(int32_t min_version, int32_t max_version) const;
  [[nodiscard]] std::pair<int32_t, int32_t> versions() const;
  // Those of TLS 1.3.
  Result<void> set_cipher_suites(const std::string& names) const;
  // Those of earlier versions, which may be none.
  Result<void> set_ciphers(const std::string& names) const;
  [[nodiscard]] std::vector<std::string> cipher_names() const;
  Result<void> set_signature_algorithms(const std::string& names) const;
  Result<void> set_groups(const std::string& names) const;
  // Without any, OpenSSL picks well-known ones. Gives their size in bits, or zero if they cannot be read.
  Result<int32_t> set_dh_parameters(const std::optional<crypto::Secret>& pem) const;

  // A certificate, then the chain that leads to its root.
  Result<void> use_chain(const crypto::Secret& pem) const;
  Result<void> use_key(const crypto::Secret& pem, const std::optional<crypto::Secret>& passphrase) const;
  Result<void> use_pkcs12(const crypto::Secret& encoded, const std::optional<crypto::Secret>& passphrase) const;

  Result<void> trust_roots(const Roots& roots) const;
  Result<void> trust(const crypto::Secret& pem) const;
  Result<void> add_revocations(const crypto::Secret& pem) const;
  void allow_partial_chain() const;

  Result<void> set_session_id_context(const std::string& id) const;
  [[nodiscard]] const std::string& session_id_context() const { return state_->session_id_context; }
  void set_session_timeout(int32_t seconds) const { SSL_CTX_set_timeout(get(), seconds); }
  Result<void> set_ticket_keys(ByteView keys) const;
  [[nodiscard]] Result<Bytes> ticket_keys() const { return Bytes::copy_of(state_->ticket_keys); }

  // Gives a connection that was made from another context this one's credentials and trust, and nothing else.
  Result<void> lend_identity(SSL* connection) const;

 private:
  struct State {
    std::optional<Roots> roots;
    std::string session_id_context;
    crypto::Secret ticket_keys = crypto::Secret(kTicketKeysSize);
    crypto::Owned<SSL_CTX, SSL_CTX_free> context;
  };

  static int prepare_ticket(SSL* connection, uint8_t* name, uint8_t* iv, EVP_CIPHER_CTX* cipher, EVP_MAC_CTX* mac,
                            int is_sealing);
  Result<void> use_certificates(const crypto::Certificate& own, std::span<const crypto::Certificate> chain) const;
  Result<void> trust_all(std::span<const crypto::Certificate> authorities) const;
  void add_verify_flags(unsigned long flags) const;

  std::shared_ptr<State> state_;
};

// The certificate's issuer among those in the store.
std::optional<crypto::Certificate> find_issuer(X509_STORE* store, const crypto::Certificate& certificate);

}  // namespace rondo::tls
