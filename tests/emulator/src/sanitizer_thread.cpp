#include <link.h>
#include <sanitizer/tsan_interface.h>

#include <cstdint>
#include <cstring>
#include <vector>

#include "device.hpp"
#include "emulator/simt.hpp"
#include "fiber.hpp"
#include "memory.hpp"
#include "sanitizer.hpp"

namespace cumetrics::emulator::sanitizer {
namespace {

/// The executable's code and static data, and one host thread's copy of its thread-local data.
struct Program {
  AddressRange image;
  void* thread_locals = nullptr;
  std::size_t thread_local_size = 0;
};

bool in_checked_block = false;
/// Whether this host thread is running one of a checked block's threads.
thread_local bool checking = false;
Program program;
std::vector<std::byte> saved_thread_locals;

Program find_program() {
  Program found;
  const auto read_first_module = [](dl_phdr_info* module, std::size_t /*size*/, void* out) {
    Program& result = *static_cast<Program*>(out);
    for (int i = 0; i < module->dlpi_phnum; ++i) {
      const auto& segment = module->dlpi_phdr[i];
      if (segment.p_type == PT_LOAD) {
        const std::uintptr_t start = module->dlpi_addr + segment.p_vaddr;
        if (result.image.size == 0) result.image.start = start;
        result.image.size = start + segment.p_memsz - result.image.start;
      } else if (segment.p_type == PT_TLS) {
        result.thread_locals = module->dlpi_tls_data;
        result.thread_local_size = segment.p_memsz;
      }
    }
    return 1;
  };
  dl_iterate_phdr(read_first_module, &found);
  return found;
}

/// Whether the race detector should see this access. Host threads synchronise through code that is
/// not instrumented, yet may run an instrumented copy of an inline function, so theirs are dropped.
bool watch(const void* address) {
  if (!checking) return false;
  const bool reachable =
      Fiber::stacks().contains(address) || program.image.contains(address) ||
      AddressRange::of(program.thread_locals, program.thread_local_size).contains(address) ||
      device_address_space().contains(address) || space_of(address, 1) == Space::pinned;
  if (!reachable) {
    checking = false;
    fail("a kernel touched pageable host memory");
  }
  return true;
}

}  // namespace

Context new_context(const void* stack, std::size_t stack_size) {
  return {stack, stack_size, __tsan_create_fiber(0)};
}

void before_switch(Context& from, const Context& to) {
  const bool to_host = to.stack == nullptr;
  checking = in_checked_block && !to_host;
  from.state = __tsan_get_current_fiber();
  __tsan_switch_to_fiber(to.state, __tsan_switch_to_fiber_no_sync);
}

void release(void* tag) { __tsan_release(tag); }
void acquire(void* tag) { __tsan_acquire(tag); }

// Static shared memory is scattered through the thread-local data, so all of that is overwritten.
void begin_checked_block() {
  program = find_program();
  saved_thread_locals.resize(program.thread_local_size);
  std::memcpy(saved_thread_locals.data(), program.thread_locals, program.thread_local_size);
  std::memset(program.thread_locals, garbage_byte, program.thread_local_size);
  checking = false;
  in_checked_block = true;
}

void end_checked_block() {
  in_checked_block = false;
  std::memcpy(program.thread_locals, saved_thread_locals.data(), program.thread_local_size);
}

void after_switch(Context& /*from*/, const Context& /*to*/) {}
void forbid(const void* /*memory*/, std::size_t /*size*/) {}
void allow(const void* /*memory*/, std::size_t /*size*/) {}

}  // namespace cumetrics::emulator::sanitizer

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer and the linker fix these names.

// Calls such as memcpy are intercepted even where the caller's synchronisation is invisible.
// Fibers count as threads that are still running at exit.
extern "C" [[gnu::visibility("default")]] const char* __tsan_default_options() {
  return "halt_on_error=1:ignore_interceptors_accesses=1:report_thread_leaks=0:atexit_sleep_ms=0";
}

// The linker sends the compiler's hooks here (--wrap). Each forwards by a tail call, so that a
// report names the line in the kernel.
#define CUMETRICS_WRAP_HOOK(hook, parameters, arguments)                                \
  extern "C" void __real___tsan_##hook parameters;                                      \
  extern "C" void __wrap___tsan_##hook parameters {                                     \
    if (cumetrics::emulator::sanitizer::watch(address)) __real___tsan_##hook arguments; \
  }
#define CUMETRICS_WRAP_ACCESSES(suffix, parameters, arguments) \
  CUMETRICS_WRAP_HOOK(read##suffix, parameters, arguments)     \
  CUMETRICS_WRAP_HOOK(write##suffix, parameters, arguments)

CUMETRICS_WRAP_ACCESSES(1, (void* address), (address))
CUMETRICS_WRAP_ACCESSES(2, (void* address), (address))
CUMETRICS_WRAP_ACCESSES(4, (void* address), (address))
CUMETRICS_WRAP_ACCESSES(8, (void* address), (address))
CUMETRICS_WRAP_ACCESSES(16, (void* address), (address))
CUMETRICS_WRAP_ACCESSES(_range, (void* address, std::size_t size), (address, size))
CUMETRICS_WRAP_HOOK(vptr_update, (void* address, void* value), (address, value))

// NOLINTEND(bugprone-reserved-identifier)
