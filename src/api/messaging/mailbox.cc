#include "api/messaging/mailbox.h"

#include <map>
#include <mutex>

namespace rondo::messaging {

// The named groups of the process.
struct Mailbox::Directory {
  static Directory& get() {
    static auto* const directory = new Directory();  // never destroyed: threads may outlive main
    return *directory;
  }

  std::mutex mutex;
  std::map<std::string, std::weak_ptr<Group>> groups;
};

struct Mailbox::Group {
  ~Group() {
    if (!name) return;
    Directory& directory = Directory::get();
    const std::scoped_lock lock(directory.mutex);
    // The name may have been taken again meanwhile.
    const auto found = directory.groups.find(*name);
    if (found != directory.groups.end() && found->second.expired()) directory.groups.erase(found);
  }

  // The packet stays with the caller if no one takes it: its destructor may close a port, and so take a lock.
  bool deliver(Packet& packet, const Mailbox* sender) {
    const std::scoped_lock lock(mutex);
    Mailbox* last = nullptr;
    for (Mailbox* member : members) {
      if (member == sender) continue;
      if (last != nullptr) last->arrived_.push_back(packet);
      last = member;
      member->note_news();
    }
    if (last != nullptr) last->arrived_.push_back(std::move(packet));
    return last != nullptr;
  }

  std::optional<std::string> name;
  std::mutex mutex;
  std::vector<Mailbox*> members;
};

Mailbox::Mailbox(std::shared_ptr<Group> group) : group_(std::move(group)) {
  const std::scoped_lock lock(group_->mutex);
  group_->members.push_back(this);
}

std::pair<std::unique_ptr<Mailbox>, std::unique_ptr<Mailbox>> Mailbox::make_pair() {
  const auto group = std::make_shared<Group>();
  return {std::unique_ptr<Mailbox>(new Mailbox(group)), std::unique_ptr<Mailbox>(new Mailbox(group))};
}

std::unique_ptr<Mailbox> Mailbox::join(const std::string& name) {
  Directory& directory = Directory::get();
  const std::scoped_lock lock(directory.mutex);
  std::shared_ptr<Group> group = directory.groups[name].lock();
  if (!group) {
    directory.groups[name] = group = std::make_shared<Group>();
    group->name = name;
  }
  return std::unique_ptr<Mailbox>(new Mailbox(std::move(group)));
}

bool Mailbox::send_to(const std::string& name, Packet packet) {
  Directory& directory = Directory::get();
  std::shared_ptr<Group> group;
  {
    const std::scoped_lock lock(directory.mutex);
    if (const auto found = directory.groups.find(name); found != directory.groups.end()) group = found->second.lock();
  }
  return group && group->deliver(packet, nullptr);
}

bool Mailbox::send(Packet packet) { return group_->deliver(packet, this); }

void Mailbox::leave() {
  const std::scoped_lock lock(group_->mutex);
  if (std::erase(group_->members, this) == 0 || group_->name) return;
  for (Mailbox* other : group_->members) {
    other->is_alone_ = true;
    other->note_news();
  }
}

void Mailbox::note_news() {
  if (ring_ && !std::exchange(has_rung_, true)) ring_();
}

void Mailbox::notify_with(std::move_only_function<void()> ring) {
  const std::scoped_lock lock(group_->mutex);
  ring_ = std::move(ring);
  has_rung_ = false;
  if (is_alone_ || !arrived_.empty() || !collected_.empty()) note_news();
}

size_t Mailbox::collect() {
  const std::scoped_lock lock(group_->mutex);
  if (collected_.empty()) collected_.swap(arrived_);
  for (Packet& packet : arrived_) collected_.push_back(std::move(packet));
  arrived_.clear();
  has_rung_ = false;
  saw_end_ = is_alone_;
  return collected_.size();
}

Packet Mailbox::take() {
  Packet packet = std::move(collected_.front());
  collected_.pop_front();
  return packet;
}

}  // namespace rondo::messaging
