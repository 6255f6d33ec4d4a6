#pragma once

#include <boost/context/fiber.hpp>

#include "address_range.hpp"
#include "sanitizer.hpp"

namespace cumetrics::emulator {

/// A stack of execution that the sanitizer knows about. A switch makes no system call.
/// Fibers are reused from block to block, and never destroyed.
class Fiber {
 public:
  /// Until `start` is called, a fiber stands for the host thread that switches away from it.
  bool started() const { return started_; }

  /// The first switch to this fiber will call `entry`, which must not return.
  void start(void (*entry)());

  /// Suspends this fiber, which is the running one, and runs `next`.
  void switch_to(Fiber& next);

  /// Holds every started fiber's stack.
  static AddressRange stacks() { return stacks_; }

 private:
  void arrive(boost::context::fiber&& departed);

  static inline AddressRange stacks_;
  static inline Fiber* departing_ = nullptr;

  boost::context::fiber continuation_;
  sanitizer::Context context_;
  bool started_ = false;
};

}  // namespace cumetrics::emulator
