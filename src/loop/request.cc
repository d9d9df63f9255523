#include "loop/request.h"

#include "loop/steering.h"

namespace rondo {
namespace {

uint64_t name_request(Loop& loop) { return loop.steering() != nullptr ? loop.steering()->request_began() : 0; }

}  // namespace

Request::Request(Loop& loop) : inbox_(loop.inbox()), turn_(loop.turn()), name_(name_request(loop)) {
  ++loop.requests_in_flight_;
}

void Request::answer(Task task) && {
  inbox_->post_answer({.asked_in_turn = turn_, .name = name_, .task = std::move(task)});
}

void Request::answer_at_once(Loop& loop, Task task) {
  ++loop.requests_in_flight_;
  loop.answers_.push_back({.asked_in_turn = loop.turn(), .name = name_request(loop), .task = std::move(task)});
}

void start_job(Loop& loop, Pool& pool, Lane lane, std::string_view operation, Task job) {
  Steering* steering = loop.steering();
  if (steering == nullptr) return pool.submit(lane, std::move(job));
  steering->start_job(operation, lane,
                      [&pool, lane, job = std::move(job)]() mutable { pool.submit(lane, std::move(job)); });
}

}  // namespace rondo
