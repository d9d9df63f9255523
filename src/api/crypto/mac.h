// Any of OpenSSL's message authentication codes: CMAC, GMAC, KMAC, Poly1305 and the rest.
#pragma once

#include <openssl/evp.h>

#include "api/crypto/openssl.h"
#include "base/record.h"

namespace rondo::crypto {

struct MacOptions {
  std::optional<std::string> digest;
  std::optional<std::string> cipher;
  std::optional<Secret> iv;
  std::optional<Secret> customization;
  std::optional<Secret> salt;
  std::optional<uint32_t> output_length;

  static constexpr auto fields() {
    return std::tuple{Field{"digest", &MacOptions::digest}, Field{"cipher", &MacOptions::cipher},
                      Field{"iv", &MacOptions::iv},         Field{"customization", &MacOptions::customization},
                      Field{"salt", &MacOptions::salt},     Field{"outputLength", &MacOptions::output_length}};
  }
};

std::vector<std::string> mac_names();

class Mac : public Opaque {
 public:
  static Result<Mac> create(const std::string& name, const Secret& key, const MacOptions& options);
  Result<void> update(ByteView data);
  Result<Bytes> finish();

 private:
  Owned<EVP_MAC_CTX, EVP_MAC_CTX_free> context_;
};

}  // namespace rondo::crypto
