// Queues of packets between threads. The mailboxes of a group receive what the others in it send: a
// MessageChannel is a group of two, and a BroadcastChannel joins the group of its name.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>

#include "api/v8/clone.h"

namespace rondo::messaging {

// One thread at a time owns a mailbox. It keeps receiving while it travels, in a packet, to the next.
class Mailbox {
 public:
  static std::pair<std::unique_ptr<Mailbox>, std::unique_ptr<Mailbox>> make_pair();
  static std::unique_ptr<Mailbox> join(const std::string& name);
  // False if no mailbox has joined that name.
  static bool send_to(const std::string& name, Packet packet);

  Mailbox(Mailbox&&) = delete;
  ~Mailbox() { leave(); }

  // False if there is no other member.
  bool send(Packet packet);
  // Stops receiving. The other of a pair is told, after the packets that were sent before.
  void leave();
  [[nodiscard]] bool shares_group_with(const Mailbox& other) const { return group_ == other.group_; }

  // `ring` is called from any thread, under a lock, for the first news after collect().
  void notify_with(std::move_only_function<void()> ring);
  // Takes in what has arrived, and returns how many packets now wait.
  size_t collect();
  [[nodiscard]] size_t waiting() const { return collected_.size(); }
  // Only if one is waiting.
  Packet take();
  // Whether the last collect() saw that the other of a pair has left, and nothing waits.
  [[nodiscard]] bool has_ended() const { return saw_end_ && collected_.empty(); }

 private:
  struct Group;
  struct Directory;

  explicit Mailbox(std::shared_ptr<Group> group);
  void note_news();

  std::shared_ptr<Group> group_;
  // Under the group's lock.
  std::deque<Packet> arrived_;
  std::move_only_function<void()> ring_;
  bool has_rung_ = false;
  bool is_alone_ = false;
  // The owner's alone, so that a batch takes the lock once.
  std::deque<Packet> collected_;
  bool saw_end_ = false;
};

}  // namespace rondo::messaging
