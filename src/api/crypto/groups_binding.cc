// Primes, Diffie-Hellman groups and elliptic curves.
#include "api/crypto/groups.h"
#include "api/crypto/params.h"

namespace rondo::crypto {
namespace {

constexpr std::array kBindings{
    expose_blocking<Lane::kCompute, generate_prime, "generatePrime", "size", "options.safe", "options.add",
                    "options.rem">,
    expose_blocking<Lane::kCompute, is_prime, "isPrime", "candidate">,
    expose<check_number, "checkNumber", "candidate">,
    expose<dh_group_prime, "dhGroupPrime", "name">,
    expose<dh_generate_prime, "dhGeneratePrime", "sizeOrKey", "generator">,
    expose<dh_check, "dhCheck", "prime", "generator">,
    expose<dh_generate_keys, "dhGenerateKeys", "prime", "generator", "privateKey">,
    expose<dh_compute_secret, "dhComputeSecret", "prime", "generator", "privateKey", "key">,
    expose<curve_names, "curveNames">,
    expose<canonical_curve, "canonicalCurve", "curve">,
    expose<ec_generate_scalar, "ecGenerateScalar", "curve">,
    expose<ec_public_point, "ecPublicPoint", "curve", "key">,
    expose<ec_convert_point, "ecConvertPoint", "curve", "key", "format">,
    expose<ec_compute_secret, "ecComputeSecret", "curve", "privateKey", "key">,
};

}  // namespace
}  // namespace rondo::crypto

namespace rondo {
BindingTable groups_binding() { return crypto::kBindings; }
}  // namespace rondo
