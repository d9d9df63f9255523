// A certificate's contents as text, in the forms that X509Certificate and TLS sockets show.
#pragma once

#include "api/crypto/certificate.h"

namespace rondo::crypto {

using Attributes = std::vector<std::pair<std::string, std::string>>;

struct CertificateFields {
  // One attribute to a line.
  std::optional<std::string> subject;
  std::optional<std::string> issuer;
  Attributes subject_attributes;
  Attributes issuer_attributes;
  // "DNS:a, IP Address:b". A name that could be mistaken for several is quoted as a JSON string.
  std::optional<std::string> subject_alt_name;
  // "OCSP - URI:a", one to a line, quoted likewise.
  std::optional<std::string> info_access;
  std::string valid_from;
  std::string valid_to;
  double valid_from_ms = 0;
  double valid_to_ms = 0;
  std::string serial_number;
  std::optional<std::vector<std::string>> extended_key_usage;
  std::optional<std::string> signature_algorithm;
  std::string signature_algorithm_oid;
  bool is_ca = false;

  static constexpr auto fields() {
    using Self = CertificateFields;
    return std::tuple{Field{"subject", &Self::subject},
                      Field{"issuer", &Self::issuer},
                      Field{"subjectAttributes", &Self::subject_attributes},
                      Field{"issuerAttributes", &Self::issuer_attributes},
                      Field{"subjectAltName", &Self::subject_alt_name},
                      Field{"infoAccess", &Self::info_access},
                      Field{"validFrom", &Self::valid_from},
                      Field{"validTo", &Self::valid_to},
                      Field{"validFromMs", &Self::valid_from_ms},
                      Field{"validToMs", &Self::valid_to_ms},
                      Field{"serialNumber", &Self::serial_number},
                      Field{"keyUsage", &Self::extended_key_usage},
                      Field{"signatureAlgorithm", &Self::signature_algorithm},
                      Field{"signatureAlgorithmOid", &Self::signature_algorithm_oid},
                      Field{"ca", &Self::is_ca}};
  }
};

Result<CertificateFields> certificate_fields(const Certificate& certificate);

// Its parts as they are encoded, each under its OID. certificate_binding.d.ts names the tuples' members.
using NameEntry = std::tuple<int32_t, std::string, std::string>;
using EncodedName = std::tuple<Bytes, std::vector<NameEntry>>;
using Extension = std::tuple<std::string, bool, Bytes>;
using CertificateSignature = std::tuple<std::string, std::optional<Bytes>, Bytes>;

int32_t certificate_version(const Certificate& certificate);
Result<EncodedName> certificate_name(const Certificate& certificate, bool of_issuer);
Result<std::vector<Extension>> certificate_extensions(const Certificate& certificate);
Result<CertificateSignature> certificate_signature(const Certificate& certificate);
Result<Bytes> signed_part(const Certificate& certificate);

}  // namespace rondo::crypto
