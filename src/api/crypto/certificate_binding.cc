// Certificates.
#include "api/crypto/certificate_fields.h"
#include "api/crypto/params.h"

namespace rondo::crypto {
namespace {

constexpr std::array kBindings{
    expose<Certificate::read, "readCertificate", "buffer">,
    expose<&Certificate::write, "writeCertificate", "certificate", "asPem">,
    expose<certificate_fields, "certificateFields", "certificate">,
    expose<certificate_version, "certificateVersion", "certificate">,
    expose<certificate_name, "certificateName", "certificate", "ofIssuer">,
    expose<certificate_extensions, "certificateExtensions", "certificate">,
    expose<certificate_signature, "certificateSignature", "certificate">,
    expose<signed_part, "signedPart", "certificate">,
    expose<&Certificate::public_key, "certificateKey", "certificate">,
    expose<&Certificate::is_issued_by, "isIssuedBy", "certificate", "otherCert">,
    expose<&Certificate::is_signed_by, "isSignedBy", "certificate", "pkey">,
    expose<&Certificate::certifies, "certifies", "certificate", "pkey">,
    expose<&Certificate::match, "matchName", "certificate", "kind", "name", "flags">,
    expose<read_pkcs12, "readPkcs12", "bundle", "options.passphrase">,
    expose<read_spkac, "readSpkac", "spkac">,
};

}  // namespace
}  // namespace rondo::crypto

namespace rondo {
BindingTable certificate_binding() { return crypto::kBindings; }
}  // namespace rondo
