// Digital signatures, over a message or over its hash.
#pragma once

#include "api/crypto/key.h"

namespace rondo::crypto {

struct SignatureOptions {
  std::optional<std::string> digest;
  std::optional<int32_t> padding;
  std::optional<int32_t> salt_length;
  std::optional<Secret> context;
  bool is_p1363 = false;  // for DSA and ECDSA: r and s side by side, not in DER
  bool is_prehashed = false;
  static constexpr auto fields() {
    using Self = SignatureOptions;
    return std::tuple{Field{"digest", &Self::digest},          Field{"padding", &Self::padding},
                      Field{"saltLength", &Self::salt_length}, Field{"context", &Self::context},
                      Field{"isP1363", &Self::is_p1363},       Field{"isPrehashed", &Self::is_prehashed}};
  }
};

Result<Bytes> sign(const Key& key, const Secret& data, const SignatureOptions& options);
Result<bool> verify(const Key& key, const Secret& data, const Secret& signature, const SignatureOptions& options);

}  // namespace rondo::crypto
