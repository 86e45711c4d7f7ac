// The only place that knows about threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <functional>
#include <thread>

#if defined(_OPENMP)
#include <omp.h>
#endif

#include "genkern/execution.hpp"

namespace genkern::detail {

inline int default_threads() {
#if defined(_OPENMP)
  return omp_get_max_threads();
#else
  return 1;
#endif
}

/// Runs task(0), ..., task(count - 1) in any order, and rethrows the first exception.
inline void parallel_for(Index count, const Execution& execution,
                         const std::function<void(Index, Worker&)>& task) {
  std::atomic<Index> next{0};
  std::atomic<Index> finished{0};
  std::atomic<bool> cancelled{false};
  std::exception_ptr error;

  const auto work = [&](bool is_caller) {
    // A thread's first exception allocates, and aborts if it cannot; this allocates in good time.
    [[maybe_unused]] const volatile int in_flight = std::uncaught_exceptions();
    try {
      Worker worker(cancelled, is_caller ? execution.interrupt : nullptr);
      for (Index k = next++; k < count; k = next++) {
        worker.poll();
        task(k, worker);
        ++finished;
      }
      // Only the caller can notice an interrupt, so it must not wait at OpenMP's barrier.
      for (int spins = 0; is_caller && finished < count; spins = (std::min)(spins + 1, 4000)) {
        worker.poll();
        if (spins < 4000) {
          std::this_thread::yield();
        } else {
          std::this_thread::sleep_for(std::chrono::microseconds(200));
        }
      }
    } catch (...) {
      if (!cancelled.exchange(true)) error = std::current_exception();
    }
  };

#if defined(_OPENMP)
  const int wanted = execution.threads > 0 ? execution.threads : default_threads();
  const int threads = static_cast<int>(std::min<Index>(wanted, count));
  if (threads <= 1) {
    work(true);
  } else {
#pragma omp parallel num_threads(threads)
    work(omp_get_thread_num() == 0);
  }
#else
  work(true);
#endif
  if (error) std::rethrow_exception(error);
}

/// Runs body(i) for `count` samples that cost `work` simple steps together, in batches that are
/// worth a thread's while.
template <class Body>
void for_each_sample(Index count, Index work, const Execution& execution, const Body& body) {
  const Index batches = std::max<Index>(1, (work + 16 * count) >> 15);
  const Index batch = std::max<Index>(1, ceil_div(count, batches));
  parallel_for(ceil_div(count, batch), execution, [&](Index k, Worker& worker) {
    const Range samples = piece(k, batch, count);
    for (Index i = samples.begin; i < samples.end; ++i) body(i, worker);
  });
}

}  // namespace genkern::detail
