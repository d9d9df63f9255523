// A step of a handshake, taken on the pool. Key exchange and signatures are half the cost of a connection, so a loop
// with several handshakes under way gets on with the other half meanwhile.
#pragma once

#include <deque>
#include <mutex>

#include "api/tls/engine.h"
#include "base/cores.h"
#include "engine/realm.h"

namespace rondo::tls {

class Errand {
 public:
  Errand(Engine& engine, ByteView input) : engine_(engine), input_(as_text(input)) {}

  // Takes the step, or waits for the thread that is taking it. Until then, nothing else may touch the engine.
  void finish();
  // These two only afterwards.
  [[nodiscard]] const std::string& unused_input() const { return input_; }
  Engine::Step take_step() { return std::move(step_); }

 private:
  Engine& engine_;
  std::string input_;
  Engine::Step step_;
  std::once_flag once_;
};

class Errands : public ModuleState {
 public:
  explicit Errands(Realm& realm) : realm_(realm) {}

  void count_handshake(bool begins) { begins ? ++handshakes_ : --handshakes_; }
  // Whether a thread can soon take one, and the loop has enough else to do for the trip to pay.
  [[nodiscard]] bool are_worthwhile() const;
  // `on_return` runs in a later turn, once the errand has been finished.
  std::shared_ptr<Errand> send(Engine& engine, ByteView input, Task on_return);
  // For a caller that is about to change what connections share.
  void finish_all();

 private:
  // Threads take errands until there are none. More threads than spare cores would only take turns with the loop's.
  struct Desk {
    std::mutex mutex;
    std::deque<Task> waiting;
    size_t threads = 0;

    void serve();
  };

  [[nodiscard]] bool can_add_thread() const;

  Realm& realm_;
  std::shared_ptr<Desk> desk_ = std::make_shared<Desk>();
  std::vector<std::shared_ptr<Errand>> away_;
  size_t handshakes_ = 0;
  size_t spare_cores_ = core_count() - 1;
};

}  // namespace rondo::tls
