// --cpu-prof. It is written from C++ so that Ctrl-C saves the profile of a loop that never ends.
#include <fcntl.h>

#include <cstring>

#include "api/v8/cpu_profile.h"
#include "engine/binding.h"
#include "observe/ending.h"
#include "observe/lookout.h"
#include "observe/text.h"

namespace rondo {
namespace observe {
namespace {

class RunProfile final : public ModuleState, public Tool {
 public:
  explicit RunProfile(Realm& realm) : isolate_(realm.isolate()), lookout_(realm.state<Lookout>()) {}
  ~RunProfile() override { lookout_.remove(this); }

  void start(Path path, int32_t interval_us) {
    profiling_.emplace(isolate_, interval_us);
    lookout_.add(this);
    last_words_.emplace(LastWords::Needs::kItsOwnThread, [this, path = std::move(path)] { save(path); });
  }

 private:
  void callback_began() override { isolate_->SetIdle(false); }
  void callback_ended() override { isolate_->SetIdle(true); }

  void save(const Path& path) {
    const std::string json = profiling_->stop();
    const Fd file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (const int error = file ? write_fully(file.get(), json) : errno; error != 0) {
      write_fully(STDERR_FILENO, "rondo: could not write " + path.text + ": " + std::strerror(error) + "\n");
    }
  }

  v8::Isolate* isolate_;
  Lookout& lookout_;
  std::optional<CpuProfiling> profiling_;
  std::optional<LastWords> last_words_;
};

constexpr std::array kBindings{expose<&RunProfile::start, "profileRun", "path", "interval">};

}  // namespace
}  // namespace observe

BindingTable profile_binding() { return observe::kBindings; }

}  // namespace rondo
