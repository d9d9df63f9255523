// Node-API: work on the pool.
#include <atomic>

#include "api/napi/env.h"

using namespace rondo;
using namespace rondo::napi;

struct napi_async_work__ {
  enum class Stage : uint8_t { kQueued, kStarted, kCancelled };

  napi_async_execute_callback execute;
  napi_async_complete_callback complete;
  void* data;
  // Shared with the job, since the add-on deletes this object from inside `complete`.
  std::shared_ptr<Callback> way_in;
  std::shared_ptr<std::atomic<Stage>> stage;
};

using enum napi_async_work__::Stage;

napi_status napi_create_async_work(napi_env env, napi_value /*resource*/, napi_value name,
                                   napi_async_execute_callback execute, napi_async_complete_callback complete,
                                   void* data, napi_async_work* result) {
  auto make = [&] {
    return new napi_async_work__{execute, complete, data, std::make_shared<Callback>(env->capture())};
  };
  return produce(env, result, make, name, execute);
}

napi_status napi_delete_async_work(napi_env env, napi_async_work work) {
  return checked_call(env, [&] { return delete work, napi_ok; }, work);
}

napi_status napi_queue_async_work(napi_env env, napi_async_work work) {
  auto body = [&] {
    if (env->ending || !env->realm.pool().prepare(Lane::kCompute)) return napi_generic_failure;
    work->stage = std::make_shared<std::atomic<napi_async_work__::Stage>>(kQueued);
    env->realm.pool().submit(Lane::kCompute, [env, job = *work, request = Request(env->realm.loop())]() mutable {
      auto expected = kQueued;
      const bool runs = job.stage->compare_exchange_strong(expected, kStarted);
      if (runs) job.execute(env, job.data);
      std::move(request).answer([env, runs, job = std::move(job)] {
        if (job.complete == nullptr) return;
        env->enter(*job.way_in, [&] { job.complete(env, runs ? napi_ok : napi_cancelled, job.data); });
      });
    });
    return napi_ok;
  };
  return checked_call(env, body, work);
}

napi_status napi_cancel_async_work(napi_env env, napi_async_work work) {
  auto body = [&] {
    auto expected = kQueued;
    return work->stage != nullptr && work->stage->compare_exchange_strong(expected, kCancelled) ? napi_ok
                                                                                                : napi_generic_failure;
  };
  return checked_call(env, body, work);
}
