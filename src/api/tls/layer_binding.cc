// TLS connections. As a Stream, a layer also serves the functions in net's connection_binding.cc.
#include "api/crypto/params.h"
#include "api/tls/facts.h"
#include "api/tls/layer.h"

namespace rondo {

// A layer's handle stands for its engine too.
template <>
struct Param<tls::Engine> : Param<tls::Layer> {
  bool load(const Argument& argument) {
    if (!Param<tls::Layer>::load(argument)) return false;
    if (Param<tls::Layer>::get().engine() != nullptr) return true;
    throw_error(argument.realm, fail(ErrorClass::kError, "ERR_SOCKET_CLOSED", "Socket is closed").error());
    return false;
  }
  [[nodiscard]] tls::Engine& get() const { return *Param<tls::Layer>::get().engine(); }
};

namespace tls {
namespace {

void answer(Layer& layer, std::string name, std::optional<crypto::Secret> key) {
  layer.answer({.key = std::move(key).value_or(crypto::Secret()), .identity = std::move(name)});
}

Result<void> set_server_name(const Engine& engine, const std::string& name) {
  return crypto::ok(SSL_set_tlsext_host_name(engine.get(), name.c_str()));
}

Result<void> set_identity_hint(const Engine& engine, const std::string& hint) {
  return crypto::ok(SSL_use_psk_identity_hint(engine.get(), hint.c_str()));
}

bool set_fragment_size(const Engine& engine, int32_t size) {
  return crypto::succeeded(SSL_set_max_send_fragment(engine.get(), size));
}

void trace(const Engine& engine) {
  static BIO* const standard_error = BIO_new_fp(stderr, BIO_NOCLOSE | BIO_FP_TEXT);
  SSL_set_msg_callback_arg(engine.get(), standard_error);
  SSL_set_msg_callback(engine.get(), SSL_trace);
}

constexpr std::array kBindings{
    expose<Layer::create, "newLayer", "context", "isServer", "onNotice">,
    expose<&Layer::attach, "attach", "layer", "transport", "head">,
    expose<&Layer::start, "start", "layer">,
    expose<&Layer::pause, "pause", "layer">,
    expose<&Layer::resume, "resume", "layer">,
    expose<&Layer::accept_peer, "acceptPeer", "layer">,
    expose<&Layer::renegotiate, "renegotiate", "layer">,
    expose<answer, "answer", "layer", "name", "psk">,
    expose<&Engine::set_interests, "setInterests", "layer", "interests">,
    expose<&Engine::set_verification, "setVerification", "layer", "requestCert", "rejectUnauthorized">,
    expose<&Engine::set_protocols, "setProtocols", "layer", "protocols">,
    expose<&Engine::set_identity, "setIdentity", "layer", "context">,
    expose<&Engine::set_session, "setSession", "layer", "session", "host">,
    expose<&Engine::label_session, "labelSession", "layer", "host", "isVerified">,
    expose<&Engine::is_session_verified_for, "isSessionVerifiedFor", "layer", "host">,
    expose<&Engine::staple, "staple", "layer", "response">,
    expose<set_server_name, "setServerName", "layer", "name">,
    expose<set_identity_hint, "setIdentityHint", "layer", "hint">,
    expose<set_fragment_size, "setFragmentSize", "layer", "size">,
    expose<trace, "trace", "layer">,
    expose<verification_failure, "verificationFailure", "layer">,
    expose<own_certificate, "ownCertificate", "layer">,
    expose<own_issuer, "ownIssuer", "layer">,
    expose<peer_chain, "peerChain", "layer">,
    expose<trusted_issuer, "trustedIssuer", "layer", "certificate">,
    expose<protocol_version, "protocolVersion", "layer">,
    expose<cipher, "cipher", "layer">,
    expose<ephemeral_key, "ephemeralKey", "layer">,
    expose<shared_signature_algorithms, "sharedSignatureAlgorithms", "layer">,
    expose<server_name, "serverName", "layer">,
    expose<application_protocol, "applicationProtocol", "layer">,
    expose<is_status_requested, "isStatusRequested", "layer">,
    expose<is_session_reused, "isSessionReused", "layer">,
    expose<finished_message, "finishedMessage", "layer", "ofPeer">,
    expose<current_session, "currentSession", "layer">,
    expose<session_ticket, "sessionTicket", "layer">,
    expose<export_keying_material, "exportKeyingMaterial", "layer", "length", "label", "context">,
};

}  // namespace
}  // namespace tls

BindingTable layer_binding() { return tls::kBindings; }

}  // namespace rondo
