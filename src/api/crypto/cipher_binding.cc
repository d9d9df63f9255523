// Symmetric ciphers.
#include "api/crypto/cipher.h"
#include "api/crypto/params.h"

namespace rondo::crypto {
namespace {

Result<Bytes> update(Cipher& cipher, Data data) { return cipher.update(data); }

constexpr std::array kBindings{
    expose<cipher_names, "cipherNames">,
    expose<cipher_name_of, "cipherNameOf", "nameOrNid">,
    expose<CipherMethod::find, "findCipher", "cipher">,
    expose<describe_cipher, "describeCipher", "cipher", "options.keyLength", "options.ivLength">,
    expose<Cipher::create, "cipherCreate", "cipher", "encrypts", "key", "iv", "options.authTagLength">,
    expose<update, "cipherUpdate", "cipher", "data">,
    expose<&Cipher::finish, "cipherFinish", "cipher">,
    expose<&Cipher::set_padding, "cipherSetPadding", "cipher", "autoPadding">,
    expose<&Cipher::add_associated_data, "cipherAddAssociatedData", "cipher", "buffer", "options.plaintextLength">,
    expose<&Cipher::set_tag, "cipherSetTag", "cipher", "buffer">,
    expose<&Cipher::tag, "cipherTag", "cipher">,
    expose_blocking<Lane::kCompute, crypt_whole, "cryptWhole", "cipher", "encrypts", "key", "iv", "data", "tagLength",
                    "additionalData">,
};

}  // namespace
}  // namespace rondo::crypto

namespace rondo {
BindingTable cipher_binding() { return crypto::kBindings; }
}  // namespace rondo
