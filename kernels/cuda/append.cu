// One launch copies and checks a batch. Its arrays are described in the launch's own parameters, so
// that nothing else is queued and the host waits for nothing.

#include <algorithm>

#include "kernels/cuda/block.cuh"
#include "kernels/cuda/executor.hpp"
#include "kernels/cuda/load.cuh"

namespace cumetrics::kernels::gpu {
namespace {

using Counter = unsigned long long;
using Role = Transfer::Role;

struct Transfers {
  Transfer all[most_transfers];
  int count;
};

__device__ __forceinline__ Counter* counter(std::uint64_t& word) {
  return reinterpret_cast<Counter*>(&word);
}

__device__ __forceinline__ void store(const Transfer& transfer, std::int64_t element,
                                      std::uint64_t bits) {
  const auto as = [&](auto type) {
    reinterpret_cast<decltype(type)*>(transfer.to)[element] = static_cast<decltype(type)>(bits);
  };
  const int size = size_of(transfer.dtype);
  if (size == 1) as(std::uint8_t{});
  if (size == 2) as(std::uint16_t{});
  if (size == 4) as(std::uint32_t{});
  if (size == 8) as(std::uint64_t{});
}

/// Only a value that looks bad makes a thread read the rest of its row.
class Checker {
 public:
  __device__ __forceinline__ Checker(const Transfers& transfers, const Intake& intake,
                                     std::uint64_t negative)
      : transfers_(transfers), intake_(intake), negative_(negative) {}

  __device__ __forceinline__ void check(Role role, std::int64_t row, double value, bool negative) {
    const std::int64_t place = intake_.batch << batch_shift | row;
    const bool weight = role == Role::weights;
    const unsigned faults = screen(flag(Fault::truth_nan, !weight && is_nan(value)) |
                                       flag(Fault::truth_infinite,
                                            role == Role::values && magnitude(value) == infinity),
                                   weight ? value : 1, false, intake_.drop_nan)
                                .faults;
    if (faults != 0 && !ignored(row)) record(&intake_.findings->faults[blockIdx.y], faults, place);
    if (is_nan(value)) return;
    if (role == Role::classes ? !is_class(value) && used(row) : negative && is_third(row, value)) {
      Findings::Strays& strays = intake_.findings->strays[blockIdx.y];
      atomicAdd(counter(strays.count), Counter{1});
      atomicMax(counter(strays.inverted_first_row), ~static_cast<Counter>(place));
      atomicMax(counter(strays.example), bits_as<Counter>(value));
    }
  }

 private:
  __device__ __forceinline__ bool ignored(std::int64_t row) const {
    return intake_.ignore.is(key_at(transfers_.all[0].from, intake_.labels, row));
  }

  __device__ __forceinline__ bool used(std::int64_t row) const {
    for (int t = 0; t < transfers_.count; ++t) {
      const Transfer& transfer = transfers_.all[t];
      for (std::int64_t j = 0; j < transfer.from.columns; ++j) {
        const double value = value_at(transfer.from.column(j), row);
        if (is_nan(value) || (transfer.role == Role::weights && value == 0)) return false;
      }
    }
    return !ignored(row);
  }

  __device__ __forceinline__ bool is_class(double label) const {
    if (intake_.class_count == 0) return magnitude(label) < infinity && label == floor(label);
    return intake_.classes[last_at_most(intake_.classes, intake_.class_count, label)] == label;
  }

  /// The first negative label that any thread offers becomes the one.
  __device__ __forceinline__ bool is_third(std::int64_t row, double label) {
    const std::uint64_t key = sort_key(bits_as<std::uint64_t>(label), encoding_of(DType::float64));
    if (key == negative_ || !used(row)) return false;
    if (intake_.conventional && label != 0 && label != -1) return true;
    negative_ = atomicCAS(counter(intake_.findings->negative), Counter{0}, Counter{key});
    if (negative_ == 0) negative_ = key;
    return negative_ != key;
  }

  const Transfers& transfers_;
  const Intake& intake_;
  std::uint64_t negative_;
};

/// The grid has a row of blocks for each transfer.
__global__ void __launch_bounds__(block_threads)
    copy_batch(const __grid_constant__ Transfers transfers, const __grid_constant__ Intake intake) {
  const Transfer& transfer = transfers.all[blockIdx.y];
  const ArrayView& from = transfer.from;
  const bool coded = transfer.role == Role::indicators;
  __shared__ std::uint64_t negative;
  if (threadIdx.x == 0) {
    negative = coded && intake.findings != nullptr
                   ? atomicAdd(counter(intake.findings->negative), Counter{0})
                   : 0;
  }
  __syncthreads();
  Checker checker(transfers, intake, negative);
  for (std::int64_t i = grid_index(); i < from.rows * from.columns; i += grid_size()) {
    const std::int64_t row = from.columns == 1 ? i : i / from.columns;
    std::uint64_t bits[1];
    load_bits(from.column(i - row * from.columns), row, bits);
    const double value = decode(bits[0], from.dtype).value;
    const std::uint32_t code = coded ? intake.code_of(sort_key(bits[0], intake.labels)) : 0;
    if (coded) {
      store(transfer, i, transfer.dtype == DType::int8 ? code : half_of_code(code));
    } else {
      store(transfer, i,
            transfer.dtype == from.dtype ? bits[0] : widened_bits(value, transfer.dtype));
    }
    if (intake.findings == nullptr) continue;
    checker.check(transfer.role, row, value, coded && code == negative_code);
  }
}

}  // namespace

void CudaExecutor::append(std::span<const Transfer> transfers, const Intake& intake) {
  while (!transfers.empty()) {
    Transfers some{{}, smaller(most_transfers, static_cast<int>(transfers.size()))};
    std::copy_n(transfers.begin(), some.count, some.all);
    std::int64_t elements = 0;
    for (const Transfer& own : transfers) {
      elements = larger(elements, own.from.rows * own.from.columns);
    }
    launch(device, copy_batch,
           dim3(device.blocks_for(divide_up(elements, block_threads)), some.count), some, intake);
    transfers = transfers.subspan(some.count);
  }
}

}  // namespace cumetrics::kernels::gpu
