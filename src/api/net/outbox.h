// Bytes whose writer has been told that they have gone, and which wait to be sent along with others. Their connection
// takes them back and sends them as its callback or phase ends. If the program blocks first, a thread sends them.
#pragma once

#include <pthread.h>

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "api/net/socket_ring.h"
#include "api/net/write_queue.h"

namespace rondo::net {

class Outbox {
 public:
  // The thread looks this often while there is traffic, and sends what it sees twice.
  static constexpr std::chrono::milliseconds kRound{2};

  struct Parcel {
    std::unique_ptr<WriteQueue> queue;
    int error = 0;  // which the thread met
  };

  Outbox() = default;
  Outbox(Outbox&&) = delete;
  ~Outbox();

  // Takes the queue, unless there is no thread to look after it. The socket must stay open until take_back().
  bool keep(int socket, std::unique_ptr<WriteQueue>& queue);
  Parcel take_back(int socket);
  // Sends now what the thread would send later.
  void hurry();
  // From then on, each socket gets a system call of its own.
  void forgo_ring() { uses_ring_ = false; }

 private:
  bool start_thread();
  void watch();
  void send_together();
  void send_all();

  std::mutex mutex_;
  std::condition_variable wake_;
  std::optional<pthread_t> thread_;
  std::vector<Parcel> parcels_;  // by descriptor
  std::vector<int> unsent_;      // their descriptors, oldest first, and some that were taken back since
  SocketRing ring_;
  bool uses_ring_ = true;
  size_t kept_ = 0;
  uint64_t times_emptied_ = 0;
  bool is_watching_ = false;
  bool is_closing_ = false;
};

}  // namespace rondo::net
