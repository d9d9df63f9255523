// Descriptors that must not outlive their owner: a message in transit, or a worker.
#include <sys/stat.h>

#include <unordered_map>

#include "api/v8/clone.h"
#include "engine/binding.h"

namespace rondo::fs {
namespace {

class Shipment final : public Movable, public Parcel {
 public:
  explicit Shipment(Fd fd) : fd_(std::move(fd)) {}
  static std::unique_ptr<Shipment> of(int fd) { return std::make_unique<Shipment>(Fd(fd)); }

  int unload() { return fd_.release(); }
  std::unique_ptr<Parcel> depart() override { return of(unload()); }
  MaybeValue arrive(Realm& realm) override { return to_js(realm, of(unload())); }

 private:
  Fd fd_;
};

class OwnedDescriptors final : public ModuleState {
 public:
  // Someone else may have closed a descriptor, and the number may now be another thread's file.
  ~OwnedDescriptors() override {
    for (const auto& [fd, identity] : owned_) {
      if (identify(fd) == identity) ::close(fd);
    }
  }

  bool own(int fd) { return owned_.insert_or_assign(fd, identify(fd)).second; }
  bool disown(int fd) { return owned_.erase(fd) > 0; }

 private:
  using Identity = std::pair<dev_t, ino_t>;

  static Identity identify(int fd) {
    struct stat status{};
    fstat(fd, &status);
    return {status.st_dev, status.st_ino};
  }

  std::unordered_map<int, Identity> owned_;
};

constexpr std::array kBindings{
    expose<&Shipment::of, "shipDescriptor", "fd">,
    expose<&Shipment::unload, "unloadDescriptor", "shipment">,
    expose<&OwnedDescriptors::own, "own", "fd">,
    expose<&OwnedDescriptors::disown, "disown", "fd">,
};

}  // namespace
}  // namespace rondo::fs

namespace rondo {
BindingTable ownership_binding() { return fs::kBindings; }
}  // namespace rondo
