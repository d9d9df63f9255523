#include "api/tls/facts.h"

#include <openssl/core_names.h>

#include <algorithm>

namespace rondo::tls {
namespace {

using crypto::Certificate;

// The failures that Node's documentation names.
constexpr auto kFailureCodes = std::to_array<std::pair<long, std::string_view>>({
    {X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT, "UNABLE_TO_GET_ISSUER_CERT"},
    {X509_V_ERR_UNABLE_TO_GET_CRL, "UNABLE_TO_GET_CRL"},
    {X509_V_ERR_UNABLE_TO_DECRYPT_CERT_SIGNATURE, "UNABLE_TO_DECRYPT_CERT_SIGNATURE"},
    {X509_V_ERR_UNABLE_TO_DECRYPT_CRL_SIGNATURE, "UNABLE_TO_DECRYPT_CRL_SIGNATURE"},
    {X509_V_ERR_UNABLE_TO_DECODE_ISSUER_PUBLIC_KEY, "UNABLE_TO_DECODE_ISSUER_PUBLIC_KEY"},
    {X509_V_ERR_CERT_SIGNATURE_FAILURE, "CERT_SIGNATURE_FAILURE"},
    {X509_V_ERR_CRL_SIGNATURE_FAILURE, "CRL_SIGNATURE_FAILURE"},
    {X509_V_ERR_CERT_NOT_YET_VALID, "CERT_NOT_YET_VALID"},
    {X509_V_ERR_CERT_HAS_EXPIRED, "CERT_HAS_EXPIRED"},
    {X509_V_ERR_CRL_NOT_YET_VALID, "CRL_NOT_YET_VALID"},
    {X509_V_ERR_CRL_HAS_EXPIRED, "CRL_HAS_EXPIRED"},
    {X509_V_ERR_ERROR_IN_CERT_NOT_BEFORE_FIELD, "ERROR_IN_CERT_NOT_BEFORE_FIELD"},
    {X509_V_ERR_ERROR_IN_CERT_NOT_AFTER_FIELD, "ERROR_IN_CERT_NOT_AFTER_FIELD"},
    {X509_V_ERR_ERROR_IN_CRL_LAST_UPDATE_FIELD, "ERROR_IN_CRL_LAST_UPDATE_FIELD"},
    {X509_V_ERR_ERROR_IN_CRL_NEXT_UPDATE_FIELD, "ERROR_IN_CRL_NEXT_UPDATE_FIELD"},
    {X509_V_ERR_OUT_OF_MEM, "OUT_OF_MEM"},
    {X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT, "DEPTH_ZERO_SELF_SIGNED_CERT"},
    {X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN, "SELF_SIGNED_CERT_IN_CHAIN"},
    {X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY, "UNABLE_TO_GET_ISSUER_CERT_LOCALLY"},
    {X509_V_ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE, "UNABLE_TO_VERIFY_LEAF_SIGNATURE"},
    {X509_V_ERR_CERT_CHAIN_TOO_LONG, "CERT_CHAIN_TOO_LONG"},
    {X509_V_ERR_CERT_REVOKED, "CERT_REVOKED"},
    {X509_V_ERR_INVALID_CA, "INVALID_CA"},
    {X509_V_ERR_PATH_LENGTH_EXCEEDED, "PATH_LENGTH_EXCEEDED"},
    {X509_V_ERR_INVALID_PURPOSE, "INVALID_PURPOSE"},
    {X509_V_ERR_CERT_UNTRUSTED, "CERT_UNTRUSTED"},
    {X509_V_ERR_CERT_REJECTED, "CERT_REJECTED"},
    {X509_V_ERR_HOSTNAME_MISMATCH, "HOSTNAME_MISMATCH"},
});

Certificate share(X509* certificate) {
  X509_up_ref(certificate);
  return *Certificate::adopt(certificate);
}

bool is_keyed_by_secret(const Engine& engine) {
  if (!engine.has_shared_key()) return false;
  // TLS 1.3 treats a shared key as a session to resume.
  if (SSL_version(engine.get()) == TLS1_3_VERSION) return is_session_reused(engine);
  const SSL_CIPHER* current = SSL_get_current_cipher(engine.get());
  return current != nullptr && SSL_CIPHER_get_auth_nid(current) == NID_auth_psk;
}

std::string signature_name(int nid) {
  switch (nid) {
    case EVP_PKEY_RSA:
      return "RSA";
    case EVP_PKEY_RSA_PSS:
      return "RSA-PSS";
    case EVP_PKEY_DSA:
      return "DSA";
    case EVP_PKEY_EC:
      return "ECDSA";
    case EVP_PKEY_ED25519:
      return "Ed25519";
    case EVP_PKEY_ED448:
      return "Ed448";
    default:
      return OBJ_nid2sn(nid);
  }
}

}  // namespace

std::optional<std::pair<std::string_view, std::string_view>> verification_failure(const Engine& engine) {
  long result = SSL_get_verify_result(engine.get());
  // OpenSSL finds no fault with a certificate that is not there.
  if (SSL_get0_peer_certificate(engine.get()) == nullptr) {
    result = is_keyed_by_secret(engine) ? X509_V_OK : X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT;
  }
  if (result == X509_V_OK) return std::nullopt;
  const auto* known = std::ranges::find(kFailureCodes, result, [](const auto& entry) { return entry.first; });
  return {{known != kFailureCodes.end() ? known->second : "UNSPECIFIED", X509_verify_cert_error_string(result)}};
}

std::optional<Certificate> own_certificate(const Engine& engine) {
  X509* certificate = SSL_get_certificate(engine.get());
  return certificate != nullptr ? std::optional(share(certificate)) : std::nullopt;
}

std::optional<Certificate> own_issuer(const Engine& engine) {
  const std::optional<Certificate> own = own_certificate(engine);
  if (!own) return std::nullopt;
  STACK_OF(X509)* chain = nullptr;
  SSL_get0_chain_certs(engine.get(), static_cast<void*>(&chain));
  for (int i = 0; i < sk_X509_num(chain); ++i) {
    if (Certificate link = share(sk_X509_value(chain, i)); own->is_issued_by(link)) return link;
  }
  return trusted_issuer(engine, *own);
}

std::vector<Certificate> peer_chain(const Engine& engine) {
  X509* own = SSL_get0_peer_certificate(engine.get());
  if (own == nullptr) return {};
  std::vector<Certificate> certificates{share(own)};
  // On a client the chain starts with the peer's own; on a server it does not.
  const STACK_OF(X509)* chain = SSL_get_peer_cert_chain(engine.get());
  for (int i = engine.is_server() ? 0 : 1; i < sk_X509_num(chain); ++i) {
    certificates.push_back(share(sk_X509_value(chain, i)));
  }
  return certificates;
}

std::optional<Certificate> trusted_issuer(const Engine& engine, const Certificate& certificate) {
  X509_STORE* store = nullptr;
  SSL_get0_verify_cert_store(engine.get(),
                             static_cast<void*>(&store));  // NOLINT(bugprone-casting-through-void): OpenSSL's macro
  return find_issuer(store != nullptr ? store : SSL_CTX_get_cert_store(SSL_get_SSL_CTX(engine.get())), certificate);
}

std::string_view protocol_version(const Engine& engine) { return SSL_get_version(engine.get()); }

std::optional<CipherFacts> cipher(const Engine& engine) {
  const SSL_CIPHER* current = SSL_get_current_cipher(engine.get());
  if (current == nullptr) return std::nullopt;
  const char* standard_name = SSL_CIPHER_standard_name(current);
  return CipherFacts{.name = SSL_CIPHER_get_name(current),
                     .standard_name = standard_name != nullptr ? standard_name : "",
                     .version = SSL_CIPHER_get_version(current)};
}

EphemeralKeyFacts ephemeral_key(const Engine& engine) {
  EVP_PKEY* raw = nullptr;
  if (SSL_get_peer_tmp_key(engine.get(), static_cast<void*>(&raw)) == 1) {
    const crypto::Key key = *crypto::Key::adopt(raw);
    if (key.is("DH")) return {.type = "DH", .name = {}, .size = key.bits()};
    if (key.is("EC")) return {.type = "ECDH", .name = key.text(OSSL_PKEY_PARAM_GROUP_NAME), .size = key.bits()};
    if (key.is("X25519") || key.is("X448")) return {.type = "ECDH", .name = key.algorithm(), .size = key.bits()};
  }
  const bool has_group = SSL_version(engine.get()) == TLS1_3_VERSION && SSL_get_current_cipher(engine.get()) != nullptr;
  const char* group = has_group ? SSL_get0_group_name(engine.get()) : nullptr;
  if (group == nullptr) return {};
  return {.type = "TLSGroup", .name = group, .size = {}};
}

std::vector<std::string> shared_signature_algorithms(const Engine& engine) {
  std::vector<std::string> names;
  int signature = 0;
  int digest = 0;
  for (int i = 0; SSL_get_shared_sigalgs(engine.get(), i, &signature, &digest, nullptr, nullptr, nullptr) > 0; ++i) {
    names.push_back(signature_name(signature) + '+' + OBJ_nid2sn(digest));
  }
  return names;
}

std::optional<std::string_view> server_name(const Engine& engine) {
  const char* name = SSL_get_servername(engine.get(), TLSEXT_NAMETYPE_host_name);
  return name != nullptr ? std::optional<std::string_view>(name) : std::nullopt;
}

std::string_view application_protocol(const Engine& engine) {
  const uint8_t* name = nullptr;
  unsigned size = 0;
  SSL_get0_alpn_selected(engine.get(), &name, &size);
  return size > 0 ? as_text({name, size}) : "";
}

bool is_status_requested(const Engine& engine) {
  return SSL_get_tlsext_status_type(engine.get()) == TLSEXT_STATUSTYPE_ocsp;
}

bool is_session_reused(const Engine& engine) { return SSL_session_reused(engine.get()) == 1; }

Result<Bytes> finished_message(const Engine& engine, bool of_peer) {
  std::array<uint8_t, EVP_MAX_MD_SIZE> message{};
  const size_t size =
      (of_peer ? SSL_get_peer_finished : SSL_get_finished)(engine.get(), message.data(), message.size());
  return Bytes::copy_of(std::span(message).first(std::min(size, message.size())));
}

Result<Bytes> current_session(const Engine& engine) {
  const SSL_SESSION* session = SSL_get_session(engine.get());
  return session != nullptr ? session_bytes(session).value_or(Bytes()) : Bytes();
}

Result<Bytes> session_ticket(const Engine& engine) {
  const uint8_t* ticket = nullptr;
  size_t size = 0;
  if (const SSL_SESSION* session = SSL_get_session(engine.get())) SSL_SESSION_get0_ticket(session, &ticket, &size);
  return Bytes::copy_of({ticket, size});
}

Result<Bytes> export_keying_material(const Engine& engine, uint32_t size, std::string_view label,
                                     std::optional<ByteView> context) {
  Bytes material = TRY(Bytes::allocate(size));
  const ByteView extra = context.value_or(ByteView());
  TRY(crypto::ok(SSL_export_keying_material(engine.get(), material.data(), size, label.data(), label.size(),
                                            crypto::address_of(extra), extra.size(), context ? 1 : 0)));
  return material;
}

}  // namespace rondo::tls
