// The Web Locks of the process. Each name has one line, with those who hold it at the front.
#include <algorithm>
#include <list>
#include <map>
#include <mutex>

#include "api/messaging/port.h"
#include "engine/binding.h"

namespace rondo::locks {
namespace {

// In the order of lock_manager.ts.
enum class Manner : uint8_t { kWait, kIfAvailable, kSteal };
enum class Outcome : uint8_t { kGranted, kRefused, kBehindOwnThread, kBehindOtherThread, kStolen };

class Client;

struct Claim {
  Client* client;
  uint32_t id;
  uint32_t thread_id;
  bool is_shared;
  bool is_held = false;
};

struct Table {
  static Table& get() {
    static auto* const table = new Table();  // never destroyed: threads may outlive main
    return *table;
  }

  std::mutex mutex;
  std::map<std::string, std::list<Claim>> lines;
};

// One runtime's part. When it ends, whatever it held is released.
class Client final : public ModuleState {
 public:
  explicit Client(Realm& realm) : board_(realm.state<messaging::Switchboard>()), loop_(realm.loop()) {}

  ~Client() override {
    const std::scoped_lock lock(table_.mutex);
    for (auto line = table_.lines.begin(); line != table_.lines.end();) withdraw(line++, std::nullopt);
  }

  void listen(Callback on_change) { on_change_ = std::move(on_change); }
  void hold_loop(bool holds) { board_.hold_loop(holds_loop_, holds); }

  Outcome claim(const std::string& name, uint32_t id, uint32_t thread_id, bool is_shared, Manner manner) {
    const std::scoped_lock lock(table_.mutex);
    std::list<Claim>& line = table_.lines[name];
    Claim claim{.client = this, .id = id, .thread_id = thread_id, .is_shared = is_shared, .is_held = true};
    if (manner == Manner::kSteal) {
      for (; !line.empty() && line.front().is_held; line.pop_front()) tell(line.front(), Outcome::kStolen);
      line.push_front(claim);
      return Outcome::kGranted;
    }
    claim.is_held = line.empty() || (is_shared && line.back().is_shared && line.back().is_held);
    if (!claim.is_held && manner == Manner::kIfAvailable) return Outcome::kRefused;
    line.push_back(claim);
    if (claim.is_held) return Outcome::kGranted;
    const bool is_all_own = std::ranges::all_of(line, [this](const Claim& other) { return other.client == this; });
    return is_all_own ? Outcome::kBehindOwnThread : Outcome::kBehindOtherThread;
  }

  // Whether it is held or still waiting.
  void release(const std::string& name, uint32_t id) {
    const std::scoped_lock lock(table_.mutex);
    if (const auto line = table_.lines.find(name); line != table_.lines.end()) withdraw(line, id);
  }

  std::vector<std::tuple<std::string, bool, uint32_t, bool>> list() {
    const std::scoped_lock lock(table_.mutex);
    std::vector<std::tuple<std::string, bool, uint32_t, bool>> all;
    for (const auto& [name, line] : table_.lines) {
      for (const Claim& claim : line) all.emplace_back(name, claim.is_shared, claim.thread_id, claim.is_held);
    }
    return all;
  }

 private:
  // Without an id, all of this client's claims go.
  void withdraw(decltype(Table::lines)::iterator entry, std::optional<uint32_t> id) {
    std::list<Claim>& line = entry->second;
    for (auto claim = line.begin(); claim != line.end();) {
      const bool goes = claim->client == this && claim->id == id.value_or(claim->id);
      claim = goes ? line.erase(claim) : std::next(claim);
      if (goes && id) break;
    }
    for (Claim& claim : line) {
      if (&claim != &line.front() && !(claim.is_shared && line.front().is_shared)) break;
      if (!std::exchange(claim.is_held, true)) tell(claim, Outcome::kGranted);
    }
    if (line.empty()) table_.lines.erase(entry);
  }

  // A task in the loop's own queue keeps it alive; one in the inbox does not.
  void tell(const Claim& claim, Outcome outcome) {
    Task task = [client = claim.client, id = claim.id, outcome] { client->on_change_(id, outcome); };
    if (claim.client == this) return loop_.post(std::move(task));
    claim.client->loop_.inbox()->post(std::move(task));
  }

  Table& table_ = Table::get();
  messaging::Switchboard& board_;
  Loop& loop_;
  Callback on_change_;
  bool holds_loop_ = false;
};

constexpr std::array kBindings{
    expose<&Client::listen, "listen", "onChange">,
    expose<&Client::hold_loop, "holdLoop", "holds">,
    expose<&Client::claim, "claim", "name", "id", "threadId", "isShared", "manner">,
    expose<&Client::release, "release", "name", "id">,
    expose<&Client::list, "list">,
};

}  // namespace
}  // namespace rondo::locks

namespace rondo {
BindingTable lock_binding() { return locks::kBindings; }
}  // namespace rondo
