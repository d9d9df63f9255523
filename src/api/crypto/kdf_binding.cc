// Key derivation.
#include "api/crypto/digest.h"
#include "api/crypto/kdf.h"
#include "api/crypto/params.h"
#include "api/crypto/pbkdf2_scheduler.h"
#include "base/cores.h"

namespace rondo::crypto {
namespace {

class Pbkdf2State : public ModuleState {
 public:
  explicit Pbkdf2State(Realm& realm) : pool_(realm.pool()) {
    if (const auto kernels = lane_kernels(); !kernels.empty()) kernel_ = kernels.front();
  }

  [[nodiscard]] std::shared_ptr<Pbkdf2Scheduler> new_scheduler(const Derivation& derivation) const {
    return std::make_shared<Pbkdf2Scheduler>(pool_, derivation.fits_lanes() ? kernel_ : std::nullopt, cores_);
  }

  Pbkdf2Scheduler& shared_scheduler(const Derivation& derivation) {
    auto& scheduler = derivation.fits_lanes() ? with_lanes_ : without_lanes_;
    if (!scheduler) scheduler = new_scheduler(derivation);
    return *scheduler;
  }

 private:
  Pool& pool_;
  size_t cores_ = core_count();
  std::optional<LaneKernel> kernel_;
  std::shared_ptr<Pbkdf2Scheduler> with_lanes_;
  std::shared_ptr<Pbkdf2Scheduler> without_lanes_;
};

Result<Bytes> pbkdf2_now(Pbkdf2State& state, const Secret& password, const Secret& salt, uint32_t iterations,
                         uint32_t size, const std::string& digest) {
  auto derivation = TRY(Derivation::create(OBJ_ln2nid(digest.c_str()), password, salt, iterations, size));
  if (!derivation) return plain_pbkdf2(digest, password, salt, iterations, size);
  if (!derivation->is_worth_sharing()) return derivation->derive_alone();
  const auto scheduler = state.new_scheduler(*derivation);
  return scheduler->derive_now(std::move(derivation));
}

Result<void> pbkdf2_later(Realm& realm, Pbkdf2State& state, Callback callback, Secret password, Secret salt,
                          uint32_t iterations, uint32_t size, std::string digest) {
  auto derivation = TRY(Derivation::create(OBJ_ln2nid(digest.c_str()), password, salt, iterations, size));
  if (!derivation) {
    return run_on_pool(realm, Lane::kCompute, std::move(callback),
                       [=, password = std::move(password), salt = std::move(salt), digest = std::move(digest)] {
                         return plain_pbkdf2(digest, password, salt, iterations, size);
                       });
  }
  if (!derivation->is_worth_sharing()) {
    return run_on_pool(realm, Lane::kCompute, std::move(callback),
                       [derivation = std::move(derivation)] { return Result<Bytes>(derivation->derive_alone()); });
  }
  TRY(realm.pool().prepare(Lane::kCompute));
  Pbkdf2Scheduler& scheduler = state.shared_scheduler(*derivation);
  scheduler.submit(std::move(derivation),
                   [request = Request(realm.loop()), callback = std::move(callback)](Bytes key) mutable {
                     std::move(request).answer(completion(std::move(callback), Result<Bytes>(std::move(key))));
                   });
  return {};
}

constexpr std::array kBindings{
    expose<pbkdf2_now, "pbkdf2Now", "password", "salt", "iterations", "keylen", "digest">,
    expose<pbkdf2_later, "pbkdf2Later", "callback", "password", "salt", "iterations", "keylen", "digest">,
    expose_blocking<Lane::kCompute, hkdf, "hkdf", "digest", "ikm", "salt", "info", "length">,
    expose<check_scrypt_cost, "checkScryptCost", "options">,
    expose_blocking<Lane::kCompute, scrypt, "scrypt", "password", "salt", "keylen", "options">,
    expose_blocking<Lane::kCompute, argon2, "argon2", "algorithm", "parameters">,
};

}  // namespace
}  // namespace rondo::crypto

namespace rondo {
BindingTable kdf_binding() { return crypto::kBindings; }
}  // namespace rondo
