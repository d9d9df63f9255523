// The descriptors that a loop watches, and whether any leads out of the family. Within it, bytes arrive before
// the call that sends them returns, so a silent socket has nothing on its way. Outside, nobody can tell.
#pragma once

#include <sys/socket.h>

#include <map>
#include <optional>

#include "api/net/address.h"
#include "observe/schedule/family.h"

namespace rondo::schedule {

class Descriptors {
 public:
  enum class Kind : uint8_t { kListener, kAccepted, kDialed, kUnix, kUdp, kProcess, kDevice };

  // Of those that keep the loop alive.
  struct Waits {
    bool for_outside = false;
    // All of them wait for a stranger to call.
    bool only_listens = false;
  };

  explicit Descriptors(Family& family) : family_(family) {}

  void add(int fd);
  void remove(int fd);
  void set_keeps_loop_alive(int fd, bool keeps);
  // While an event is held, the descriptor has nothing more to wait for.
  void set_held(int fd, bool held);
  void note_datagram(int fd, const sockaddr* to, socklen_t size);
  [[nodiscard]] Kind kind(int fd) const { return entries_.at(fd).kind; }

  // Tells the family of the ports that were bound since the last call.
  void claim_ports();
  Waits waits();

 private:
  struct Entry {
    Kind kind;
    bool keeps_loop_alive = false;
    bool held = false;
    bool known_inside = false;
    std::optional<net::Address> last_sent_to;
  };

  void claim_port(int fd);
  [[nodiscard]] bool leads_inside(int fd, const Entry& entry) const;

  Family& family_;
  std::map<int, Entry> entries_;
  std::vector<int> unclaimed_;
};

}  // namespace rondo::schedule
