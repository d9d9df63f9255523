#include "loop/request.h"

namespace rondo {

Request::Request(Loop& loop) : inbox_(loop.inbox()), turn_(loop.turn()) { ++loop.requests_in_flight_; }

void Request::answer(Task task) && { inbox_->post_answer({.asked_in_turn = turn_, .task = std::move(task)}); }

void Request::answer_at_once(Loop& loop, Task task) {
  ++loop.requests_in_flight_;
  loop.answers_.push_back({.asked_in_turn = loop.turn(), .task = std::move(task)});
}

}  // namespace rondo
