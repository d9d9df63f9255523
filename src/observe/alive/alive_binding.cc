// The parts of --why-alive that the program must not notice, or that JavaScript is too busy for.
#include <csignal>

#include "api/net/connection.h"
#include "engine/binding.h"
#include "engine/library.h"
#include "observe/ending.h"
#include "observe/stack.h"
#include "observe/text.h"

namespace rondo {
namespace observe {
namespace {

class WhyAlive final : public ModuleState {
 public:
  explicit WhyAlive(Realm& realm) : realm_(realm) {}

  void start(std::optional<int32_t> delay_ms) {
    if (delay_ms) realm_.loop().post_at(*delay_ms, [this] { report(); });
    if (gettid() == getpid()) last_words_.emplace(LastWords::Needs::kNothing, [this] { explain_silence(); });
  }

  void note_reported() { has_reported_ = Ending::held_signal() != 0; }

 private:
  void report() {
    const v8::HandleScope scope(realm_.isolate());
    const v8::TryCatch failure(realm_.isolate());
    if (realm_.loop().alive()) std::ignore = call_library(realm_, "observe/alive/start", "report");
  }

  // On Ctrl-C, if the loop did not come round to make the list.
  void explain_silence() {
    if (Ending::held_signal() != SIGINT || has_reported_) return;
    std::string text = "rondo: the process is alive because a callback has not returned\n";
    if (gettid() == getpid()) {
      for (const Frame& frame : capture_stack(realm_.isolate()).frames) text += "    at " + frame.place() + "\n";
    } else {
      text += "    It is in a synchronous call, which --stalls can name.\n";
    }
    write_fully(STDERR_FILENO, text);
  }

  Realm& realm_;
  std::atomic<bool> has_reported_ = false;
  std::optional<LastWords> last_words_;
};

bool is_idle(net::Stream& stream) {
  const auto* connection = dynamic_cast<net::Connection*>(&stream);
  return connection != nullptr && !connection->keeps_loop_alive();
}

constexpr std::array kBindings{
    expose<is_idle, "streamIsIdle", "stream">,
    expose<&WhyAlive::start, "startWhyAlive", "delay">,
    expose<&WhyAlive::note_reported, "noteReported">,
};

}  // namespace
}  // namespace observe

BindingTable alive_binding() { return observe::kBindings; }

}  // namespace rondo
