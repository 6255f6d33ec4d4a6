#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

struct CUstream_st;

namespace cumetrics {

/// `automatic` computes device arrays on their device and host arrays on the CPU.
enum class Backend { automatic, cpu, cuda };

/// "auto", "cpu" or "cuda".
std::string_view name_of(Backend backend);

struct ContextOptions {
  Backend backend = Backend::automatic;
  /// The most CPU threads to use; 0 is every core that the process may run on.
  int threads = 0;
  /// The `cudaStream_t` that all device work is queued on. A call returns when its work is done.
  CUstream_st* stream = nullptr;
  /// Called on the caller's thread with the finished fraction of a bootstrap, several times a
  /// second. An exception thrown from it abandons the call and reaches the caller.
  std::function<void(double)> progress = {};
};

class Engine;

/// Threads or a stream, and scratch memory that later calls reuse. It serves one call at a time
/// and stays usable after any exception.
class Context {
 public:
  /// Throws `BackendError`, with the cause, if `Backend::cuda` has no usable GPU.
  explicit Context(ContextOptions options = {});
  Context(Context&&) noexcept;
  Context& operator=(Context&&) noexcept;
  ~Context();

  /// Returns the scratch memory to the system.
  void release_memory();

  /// The library's own handle.
  Engine& engine() { return *engine_; }

 private:
  std::unique_ptr<Engine> engine_;
};

struct SystemInfo {
  std::string version;
  /// The vector instruction set that the CPU backend chose.
  std::string instruction_set;
  int threads = 0;
  bool built_with_cuda = false;
  /// The current GPU's name; empty if there is none, and then `gpu_problem` says why.
  std::string gpu;
  std::string gpu_problem;
};

SystemInfo system_info();

}  // namespace cumetrics
