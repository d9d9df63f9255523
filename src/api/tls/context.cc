#include "api/tls/context.h"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/rand.h>

#include <algorithm>

#include "api/crypto/key_encoding.h"
#include "api/tls/engine.h"

namespace rondo::tls {
namespace {

using crypto::Certificate;
using crypto::ok;
using crypto::Secret;

constexpr size_t kTicketPartSize = Context::kTicketKeysSize / 3;

// Node words a PKCS #12 failure as OpenSSL's bare reason.
Failure unreadable_pkcs12(const Error& error) {
  for (const auto& [name, value] : error->properties) {
    if (name != "reason") continue;
    if (value != "unsupported") return fail(ErrorClass::kError, "", value);
    return crypto::refuse(ErrorClass::kError, "ERR_CRYPTO_UNSUPPORTED_OPERATION", "Unsupported PKCS12 PFX data");
  }
  return crypto::operation_failed("Unable to load PFX certificate");
}

}  // namespace

Result<Context> Context::create(int32_t min_version, int32_t max_version) {
  Context made;
  made.state_ = std::make_shared<State>();
  made.state_->context = TRY(crypto::own<decltype(State::context)>(SSL_CTX_new(TLS_method())));
  SSL_CTX* context = made.get();
  SSL_CTX_set_app_data(context, made.state_.get());
  TRY(made.set_versions(min_version, max_version));
  // A peer's renegotiations are counted and limited above this layer.
  made.set_options(SSL_OP_ALLOW_CLIENT_RENEGOTIATION);
  // Sessions are the program's to keep.
  SSL_CTX_set_session_cache_mode(context,
                                 SSL_SESS_CACHE_BOTH | SSL_SESS_CACHE_NO_INTERNAL | SSL_SESS_CACHE_NO_AUTO_CLEAR);
  TRY(ok(RAND_priv_bytes(made.state_->ticket_keys.data(), kTicketKeysSize)));
  SSL_CTX_set_tlsext_ticket_key_evp_cb(context, prepare_ticket);
  Engine::install_hooks(context);
  return made;
}

Result<void> Context::set_versions(int32_t min_version, int32_t max_version) const {
  TRY(ok(SSL_CTX_set_min_proto_version(get(), min_version)));
  return ok(SSL_CTX_set_max_proto_version(get(), max_version));
}

std::pair<int32_t, int32_t> Context::versions() const {
  return {SSL_CTX_get_min_proto_version(get()), SSL_CTX_get_max_proto_version(get())};
}

Result<void> Context::set_cipher_suites(const std::string& names) const {
  return ok(SSL_CTX_set_ciphersuites(get(), names.c_str()));
}

Result<void> Context::set_ciphers(const std::string& names) const {
  // OpenSSL calls an empty list an error, but takes it.
  if (SSL_CTX_set_cipher_list(get(), names.c_str()) != 1 && !names.empty()) return crypto::fail_openssl();
  ERR_clear_error();
  return {};
}

std::vector<std::string> Context::cipher_names() const {
  std::vector<std::string> names;
  const STACK_OF(SSL_CIPHER)* ciphers = SSL_CTX_get_ciphers(get());
  names.reserve(std::max(0, sk_SSL_CIPHER_num(ciphers)));
  for (int i = 0; i < sk_SSL_CIPHER_num(ciphers); ++i) {
    names.emplace_back(SSL_CIPHER_get_name(sk_SSL_CIPHER_value(ciphers, i)));
  }
  return names;
}

Result<void> Context::set_signature_algorithms(const std::string& names) const {
  if (SSL_CTX_set1_sigalgs_list(get(), names.c_str()) == 1) return {};
  return crypto::fail_openssl("Failed to set signature algorithms");
}

Result<void> Context::set_groups(const std::string& names) const {
  if (SSL_CTX_set1_groups_list(get(), names.c_str()) == 1) return {};
  return crypto::operation_failed("Failed to set ECDH curve");
}

Result<int32_t> Context::set_dh_parameters(const std::optional<Secret>& pem) const {
  if (!pem) {
    SSL_CTX_set_dh_auto(get(), 1);
    return 0;
  }
  const Result<crypto::Key> domain =
      crypto::Key::adopt(PEM_read_bio_Parameters(TRY(crypto::reading_bio(*pem)).get(), nullptr));
  if (!domain || !domain->is("DH")) return 0;
  constexpr int kFewestBits = 1024;
  if (domain->bits() < kFewestBits) {
    return crypto::refuse(ErrorClass::kTypeError, "ERR_INVALID_ARG_VALUE", "DH parameter is less than 1024 bits");
  }
  if (SSL_CTX_set0_tmp_dh_pkey(get(), domain->get()) != 1) {
    return crypto::operation_failed("Error setting temp DH parameter");
  }
  EVP_PKEY_up_ref(domain->get());
  return domain->bits();
}

Result<void> Context::use_certificates(const Certificate& own, std::span<const Certificate> chain) const {
  TRY(ok(SSL_CTX_use_certificate(get(), own.get())));
  SSL_CTX_clear_chain_certs(get());
  for (const Certificate& link : chain) TRY(ok(SSL_CTX_add1_chain_cert(get(), link.get())));
  return {};
}

Result<void> Context::use_chain(const Secret& pem) const {
  const std::vector<Certificate> chain = TRY(read_certificates(pem));
  if (chain.empty()) return crypto::fail_openssl(ERR_LIB_PEM, PEM_R_NO_START_LINE);
  return use_certificates(chain.front(), std::span(chain).subspan(1));
}

Result<void> Context::use_key(const Secret& pem, const std::optional<Secret>& passphrase) const {
  const crypto::Key key = TRY(crypto::read_private_key(pem, std::nullopt, passphrase.value_or(Secret())));
  return ok(SSL_CTX_use_PrivateKey(get(), key.get()));
}

Result<void> Context::use_pkcs12(const Secret& encoded, const std::optional<Secret>& passphrase) const {
  const Result<crypto::Bundle> bundle = crypto::read_pkcs12(encoded, passphrase);
  if (!bundle) return unreadable_pkcs12(bundle.error());
  if (!bundle->key) return crypto::operation_failed("Unable to load private key from PFX data");
  if (!bundle->certificate) return crypto::operation_failed("Unable to load certificate from PFX data");
  TRY(use_certificates(*bundle->certificate, bundle->others));
  TRY(ok(SSL_CTX_use_PrivateKey(get(), bundle->key->get())));
  return trust_all(bundle->others);
}

Result<void> Context::trust_roots(const Roots& roots) const {
  TRY(roots.lend_to(SSL_CTX_get_cert_store(get())));
  state_->roots = roots;
  return {};
}

Result<void> Context::trust_all(std::span<const Certificate> authorities) const {
  for (const Certificate& authority : authorities) {
    TRY(ok(X509_STORE_add_cert(SSL_CTX_get_cert_store(get()), authority.get())));
    TRY(ok(SSL_CTX_add_client_CA(get(), authority.get())));
  }
  return {};
}

Result<void> Context::trust(const Secret& pem) const { return trust_all(read_leading_certificates(pem)); }

void Context::add_verify_flags(unsigned long flags) const {
  X509_STORE_set_flags(SSL_CTX_get_cert_store(get()), flags);
}

Result<void> Context::add_revocations(const Secret& pem) const {
  using Revocations = crypto::Owned<X509_CRL, X509_CRL_free>;
  const crypto::Bio bio = TRY(crypto::reading_bio(pem));
  size_t count = 0;
  while (const Revocations list{PEM_read_bio_X509_CRL(bio.get(), nullptr, refuse_passphrase, nullptr)}) {
    TRY(ok(X509_STORE_add_crl(SSL_CTX_get_cert_store(get()), list.get())));
    ++count;
  }
  if (count == 0 || ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
    return crypto::operation_failed("Failed to parse CRL");
  }
  ERR_clear_error();
  add_verify_flags(X509_V_FLAG_CRL_CHECK | X509_V_FLAG_CRL_CHECK_ALL);
  return {};
}

void Context::allow_partial_chain() const { add_verify_flags(X509_V_FLAG_PARTIAL_CHAIN); }

Result<void> Context::set_session_id_context(const std::string& id) const {
  Result<void> status = ok(SSL_CTX_set_session_id_context(get(), as_bytes(id).data(), id.size()));
  if (status) state_->session_id_context = id;
  if (!status) status.error()->type = ErrorClass::kTypeError;
  return status;
}

Result<void> Context::set_ticket_keys(ByteView keys) const {
  if (keys.size() != kTicketKeysSize) {
    return fail(ErrorClass::kTypeError, "ERR_INVALID_ARG_VALUE", "Session ticket keys must be a 48-byte buffer");
  }
  std::ranges::copy(keys, state_->ticket_keys.begin());
  return {};
}

// Answers 1 to go on, 0 for a ticket under other keys, and -1 for a failure.
int Context::prepare_ticket(SSL* connection, uint8_t* name, uint8_t* iv, EVP_CIPHER_CTX* cipher, EVP_MAC_CTX* mac,
                            int is_sealing) {
  const uint8_t* own_name = static_cast<State*>(SSL_CTX_get_app_data(SSL_get_SSL_CTX(connection)))->ticket_keys.data();
  const uint8_t* mac_key = own_name + kTicketPartSize;
  const uint8_t* cipher_key = mac_key + kTicketPartSize;
  if (is_sealing != 0) {
    std::copy_n(own_name, kTicketPartSize, name);
    if (RAND_bytes(iv, kTicketPartSize) != 1) return -1;
  } else if (!std::equal(name, name + kTicketPartSize, own_name)) {
    return 0;
  }
  std::array digest = std::to_array("SHA256");
  const std::array settings{OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest.data(), 0),
                            OSSL_PARAM_construct_end()};
  const bool is_ready = EVP_CipherInit_ex(cipher, EVP_aes_128_cbc(), nullptr, cipher_key, iv, is_sealing) == 1 &&
                        EVP_MAC_init(mac, mac_key, kTicketPartSize, settings.data()) == 1;
  return is_ready ? 1 : -1;
}

Result<void> Context::lend_identity(SSL* connection) const {
  // With a key of another kind left in place, the handshake might present that instead.
  const bool has_chosen_cipher =
      SSL_get_pending_cipher(connection) != nullptr && SSL_version(connection) < TLS1_3_VERSION;
  long found = SSL_CTX_set_current_cert(get(), SSL_CERT_SET_FIRST);
  if (found == 1 && !has_chosen_cipher) SSL_certs_clear(connection);
  for (; found == 1; found = SSL_CTX_set_current_cert(get(), SSL_CERT_SET_NEXT)) {
    STACK_OF(X509)* chain = nullptr;
    SSL_CTX_get0_chain_certs(get(), static_cast<void*>(&chain));
    TRY(ok(
        SSL_use_cert_and_key(connection, SSL_CTX_get0_certificate(get()), SSL_CTX_get0_privatekey(get()), chain, 1)));
  }
  X509_STORE* store = SSL_CTX_get_cert_store(get());
  TRY(ok(SSL_set1_verify_cert_store(connection, store)));
  TRY(ok(SSL_set1_chain_cert_store(connection, store)));
  SSL_set_client_CA_list(connection, SSL_dup_CA_list(SSL_CTX_get_client_CA_list(get())));
  return {};
}

std::optional<Certificate> find_issuer(X509_STORE* store, const Certificate& certificate) {
  const crypto::Owned<X509_STORE_CTX, X509_STORE_CTX_free> search(X509_STORE_CTX_new());
  X509* issuer = nullptr;
  if (search && X509_STORE_CTX_init(search.get(), store, nullptr, nullptr) == 1) {
    X509_STORE_CTX_get1_issuer(&issuer, search.get(), certificate.get());
  }
  ERR_clear_error();
  return issuer != nullptr ? std::optional(*Certificate::adopt(issuer)) : std::nullopt;
}

}  // namespace rondo::tls
