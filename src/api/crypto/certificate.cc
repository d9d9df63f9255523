#include "api/crypto/certificate.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <openssl/x509v3.h>

namespace rondo::crypto {

Result<Certificate> Certificate::adopt(X509* certificate) {
  if (certificate == nullptr) return fail_openssl("Failed to parse certificate");
  Certificate adopted;
  adopted.certificate_.reset(certificate, X509_free);
  return adopted;
}

Result<Certificate> Certificate::read(const Secret& encoded) {
  auto no_passphrase = [](char* /*out*/, int /*room*/, int /*is_writing*/, void* /*data*/) { return -1; };
  Result<Certificate> from_pem =
      adopt(PEM_read_bio_X509_AUX(TRY(reading_bio(encoded)).get(), nullptr, no_passphrase, nullptr));
  if (from_pem) return from_pem;
  const uint8_t* cursor = address_of(encoded);
  Result<Certificate> from_der = adopt(d2i_X509(nullptr, &cursor, static_cast<long>(encoded.size())));
  return from_der ? std::move(from_der) : std::move(from_pem);
}

Result<Bytes> Certificate::write(bool as_pem) const {
  return written_by([&](BIO* bio) { return as_pem ? PEM_write_bio_X509(bio, get()) : i2d_X509_bio(bio, get()); });
}

bool Certificate::is_issued_by(const Certificate& issuer) const {
  return succeeded(X509_check_issued(issuer.get(), get()) == X509_V_OK ? 1 : 0);
}

Result<std::optional<std::string>> Certificate::match(NameKind kind, const std::string& name, uint32_t flags) const {
  constexpr int kMalformed = -2;
  char* matched = nullptr;
  int verdict = kMalformed;
  if (const char* text = name_or_null(name)) {
    if (kind == NameKind::kHost) verdict = X509_check_host(get(), text, name.size(), flags, &matched);
    if (kind == NameKind::kEmail) verdict = X509_check_email(get(), text, name.size(), flags);
    if (kind == NameKind::kIp) verdict = X509_check_ip_asc(get(), text, flags);
  }
  std::string found = matched != nullptr ? matched : name;
  OPENSSL_free(matched);
  if (verdict == kMalformed) return refuse(ErrorClass::kTypeError, "ERR_INVALID_ARG_VALUE", "Invalid name");
  return succeeded(verdict) ? std::optional(std::move(found)) : std::nullopt;
}

Result<Bundle> read_pkcs12(const Secret& encoded, const std::optional<Secret>& passphrase) {
  const auto container = TRY(own<Owned<PKCS12, PKCS12_free>>(d2i_PKCS12_bio(TRY(reading_bio(encoded)).get(), nullptr)));
  Secret phrase = passphrase.value_or(Secret());
  phrase.push_back(0);
  EVP_PKEY* key = nullptr;
  X509* certificate = nullptr;
  STACK_OF(X509)* others = nullptr;
  TRY(ok(PKCS12_parse(container.get(), reinterpret_cast<const char*>(phrase.data()), &key, &certificate, &others)));
  Bundle bundle;
  if (key != nullptr) bundle.key = *Key::adopt(key);
  if (certificate != nullptr) bundle.certificate = *Certificate::adopt(certificate);
  while (X509* other = sk_X509_shift(others)) bundle.others.push_back(*Certificate::adopt(other));
  sk_X509_free(others);
  return bundle;
}

Result<std::optional<SignedPublicKey>> read_spkac(ByteView base64) {
  const int size = TRY(int_size(base64, "spkac"));
  if (size == 0) return std::nullopt;  // OpenSSL would look for a NUL
  const Owned<NETSCAPE_SPKI, NETSCAPE_SPKI_free> spki(
      NETSCAPE_SPKI_b64_decode(reinterpret_cast<const char*>(base64.data()), size));
  const Result<Key> key = Key::adopt(spki ? NETSCAPE_SPKI_get_pubkey(spki.get()) : nullptr);
  if (!key) return std::nullopt;
  const ASN1_IA5STRING* challenge = spki->spkac->challenge;
  Bytes text =
      TRY(Bytes::copy_of({ASN1_STRING_get0_data(challenge), static_cast<size_t>(ASN1_STRING_length(challenge))}));
  return SignedPublicKey{
      .key = *key, .challenge = std::move(text), .is_valid = succeeded(NETSCAPE_SPKI_verify(spki.get(), key->get()))};
}

}  // namespace rondo::crypto
