#include "loop/inbox.h"

#include <sys/eventfd.h>

namespace rondo {
namespace {

template <class Item>
void move_all(std::vector<Item>& from, std::vector<Item>& to) {
  for (Item& item : from) to.push_back(std::move(item));
  from.clear();
}

}  // namespace

template <class Item>
void Inbox::deliver(std::vector<Item>& box, Item item) {
  const std::scoped_lock lock(mutex_);
  if (!bell_) return;
  box.push_back(std::move(item));
  has_mail_.store(true, std::memory_order_release);
  if (std::exchange(asleep_, false)) eventfd_write(bell_.get(), 1);
}

void Inbox::post(Task task) { deliver(tasks_, std::move(task)); }

void Inbox::post_answer(Answer answer) { deliver(answers_, std::move(answer)); }

void Inbox::post_chore(Task chore) { deliver(chores_, std::move(chore)); }

void Inbox::take_into(std::vector<Task>& tasks, std::vector<Answer>& answers, std::vector<Task>& chores) {
  const std::scoped_lock lock(mutex_);
  move_all(tasks_, tasks);
  move_all(answers_, answers);
  move_all(chores_, chores);
  has_mail_.store(false, std::memory_order_relaxed);
}

bool Inbox::begin_sleep() {
  const std::scoped_lock lock(mutex_);
  asleep_ = !has_mail();
  return asleep_;
}

void Inbox::end_sleep() {
  const std::scoped_lock lock(mutex_);
  asleep_ = false;
}

void Inbox::close() {
  std::vector<Task> dropped;  // outlives the lock: a task's destructor may post
  const std::scoped_lock lock(mutex_);
  bell_ = Fd();
  move_all(tasks_, dropped);
  move_all(chores_, dropped);
}

}  // namespace rondo
