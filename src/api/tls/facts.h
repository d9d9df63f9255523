// What a connection has agreed on, and with whom.
#pragma once

#include "api/tls/engine.h"
#include "base/record.h"

namespace rondo::tls {

struct CipherFacts {
  std::string name;
  std::string standard_name;
  std::string version;
  static constexpr auto fields() {
    using Self = CipherFacts;
    return std::tuple{Field{"name", &Self::name}, Field{"standardName", &Self::standard_name},
                      Field{"version", &Self::version}};
  }
};

struct EphemeralKeyFacts {
  std::optional<std::string> type;
  std::optional<std::string> name;
  std::optional<int32_t> size;
  static constexpr auto fields() {
    using Self = EphemeralKeyFacts;
    return std::tuple{Field{"type", &Self::type}, Field{"name", &Self::name}, Field{"size", &Self::size}};
  }
};

// Node's code for why the peer's certificate is not to be trusted, and OpenSSL's words. Nothing if it is.
std::optional<std::pair<std::string_view, std::string_view>> verification_failure(const Engine& engine);

std::optional<crypto::Certificate> own_certificate(const Engine& engine);
// From the connection's chain or its store.
std::optional<crypto::Certificate> own_issuer(const Engine& engine);
// As it was sent, the peer's own first.
std::vector<crypto::Certificate> peer_chain(const Engine& engine);
std::optional<crypto::Certificate> trusted_issuer(const Engine& engine, const crypto::Certificate& certificate);

std::string_view protocol_version(const Engine& engine);
std::optional<CipherFacts> cipher(const Engine& engine);
EphemeralKeyFacts ephemeral_key(const Engine& engine);
std::vector<std::string> shared_signature_algorithms(const Engine& engine);
std::optional<std::string_view> server_name(const Engine& engine);
std::string_view application_protocol(const Engine& engine);
bool is_status_requested(const Engine& engine);
bool is_session_reused(const Engine& engine);

// These are empty when there is none.
Result<Bytes> finished_message(const Engine& engine, bool of_peer);
Result<Bytes> current_session(const Engine& engine);
Result<Bytes> session_ticket(const Engine& engine);

Result<Bytes> export_keying_material(const Engine& engine, uint32_t size, std::string_view label,
                                     std::optional<ByteView> context);

}  // namespace rondo::tls
