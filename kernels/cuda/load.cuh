#pragma once

#include "kernels/math/confusion.hpp"
#include "kernels/math/probability.hpp"
#include "kernels/math/regression.hpp"

// A thread's consecutive rows, converted in registers. The dtype is chosen at run time, the same
// way in every thread, so nothing is instantiated for it.
namespace cumetrics::kernels::gpu {

template <class T, class Word, int Count>
__device__ __forceinline__ void load_elements(const ArrayView& view, std::int64_t first,
                                              Word (&bits)[Count]) {
  struct alignas(Count * sizeof(T) < 16 ? Count * sizeof(T) : 16) Wide {
    T elements[Count];
  };
  const std::int64_t valid = view.rows - first;
  if (valid <= 0) first = 0;
  const char* address = static_cast<const char*>(view.data) + first * view.stride;
  if (valid >= Count && view.stride == sizeof(T) &&
      reinterpret_cast<std::uintptr_t>(address) % alignof(Wide) == 0) {
    const Wide wide = *reinterpret_cast<const Wide*>(address);
#pragma unroll
    for (int i = 0; i < Count; ++i) bits[i] = wide.elements[i];
    return;
  }
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    bits[i] = i < valid ? *reinterpret_cast<const T*>(address + i * view.stride) : 0;
  }
}

/// Rows past the end read as zero. `Word` is at least as wide as the dtype.
template <class Word, int Count>
__device__ __forceinline__ void load_bits(const ArrayView& view, std::int64_t first,
                                          Word (&bits)[Count]) {
  const int size = size_of(view.dtype);
  if (size == 1) {
    load_elements<std::uint8_t>(view, first, bits);
  } else if (size == 2) {
    load_elements<std::uint16_t>(view, first, bits);
  } else if (size == 4 || sizeof(Word) == 4) {
    load_elements<std::uint32_t>(view, first, bits);
  } else {
    load_elements<Word>(view, first, bits);
  }
}

template <int Count>
__device__ __forceinline__ void decode_all(const std::uint64_t (&bits)[Count], DType dtype,
                                           Exact (&values)[Count]) {
  with_constant<dtype_count>(dtype, [&](auto type) {
#pragma unroll
    for (int i = 0; i < Count; ++i) values[i] = decode(bits[i], decltype(type)::value);
  });
}

template <int Count>
__device__ __forceinline__ void load_values(const ArrayView& view, std::int64_t first,
                                            Exact (&values)[Count]) {
  std::uint64_t bits[Count];
  load_bits(view, first, bits);
  decode_all(bits, view.dtype, values);
}

__device__ __forceinline__ double value_at(const ArrayView& view, std::int64_t row) {
  Exact value[1];
  load_values(view, row, value);
  return value[0].value;
}

__device__ __forceinline__ std::uint64_t key_at(const ArrayView& view, const Encoding& encoding,
                                                std::int64_t row) {
  std::uint64_t bits[1];
  load_bits(view, row, bits);
  return sort_key(bits[0], encoding);
}

/// What every task reads beside the truth and the prediction. Without `Weighted` the compiler drops
/// the float64 work, which is slow on consumer cards.
template <int Count, bool Weighted>
struct RowExtras {
  double weight[Count];
  std::uint32_t incomplete[Count] = {};

  __device__ __forceinline__ RowExtras(const Rows& rows, std::int64_t first) {
    Exact weights[Count];
    const bool weighted = Weighted && rows.weighted();
    if (weighted) load_values(rows.weights, first, weights);
    if (rows.incomplete.data != nullptr) {
      load_elements<std::uint8_t>(rows.incomplete, first, incomplete);
    }
#pragma unroll
    for (int i = 0; i < Count; ++i) weight[i] = weighted ? weights[i].value : 1;
  }
};

/// Bad rows are rare, so these go straight to global memory.
__device__ __forceinline__ void record(Faults* faults, unsigned flags, std::int64_t row) {
  using Counter = unsigned long long;
  for (; flags != 0; flags &= flags - 1) {
    const int kind = __ffs(static_cast<int>(flags)) - 1;
    atomicAdd(reinterpret_cast<Counter*>(&faults->count[kind]), Counter{1});
    atomicMax(reinterpret_cast<Counter*>(&faults->inverted_first_row[kind]),
              ~static_cast<Counter>(row));
  }
}

template <class Word>
struct BinaryRow {
  /// Rows past the end are `weightless`.
  Verdict verdict;
  std::uint64_t label;
  Word key;
  double weight;
  bool positive;

  __device__ __forceinline__ bool used() const { return verdict.fate == Fate::used; }
};

/// Calls `body(position, row)` for `Count` rows from `first`, past the end too.
template <class Word, int Count, bool Weighted, class Body>
__device__ __forceinline__ void for_each_binary_row(const Rows& rows, const BinaryRule& rule,
                                                    std::int64_t first, Body body) {
  Word scores[Count];
  std::uint64_t labels[Count];
  load_bits(rows.prediction, first, scores);
  load_bits(rows.truth, first, labels);
  const RowExtras<Count, Weighted> extras(rows, first);
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    const std::uint64_t label = sort_key(labels[i], rule.labels);
    const Word key = sort_key(scores[i], rule.scores);
    const Verdict verdict =
        first + i < rows.count()
            ? screen_binary(rule, label, key, extras.weight[i], extras.incomplete[i], rows.drop_nan)
            : Verdict{Fate::weightless};
    body(first + i,
         BinaryRow<Word>{verdict, label, key, extras.weight[i], rule.positive.is(label)});
  }
}

/// One row's inputs to its terms. A row that is not used has no weight and finite terms.
struct WeightedRow {
  ProbabilityRow fields;
  double weight;
};

__device__ __forceinline__ WeightedRow load_probability_row(const Rows& rows,
                                                            const BinaryRule& rule, TermNeeds needs,
                                                            std::int64_t position) {
  WeightedRow result{};
  for_each_binary_row<std::uint64_t, 1, true>(rows, rule, position, [&](auto, const auto& row) {
    if (!row.used()) return;
    const double label = row.positive;
    const double score = value_of_key(row.key, rule.scores);
    result = {{label, rule.threshold.is_reached_by(row.key) ? 1. : 0., score, score}, row.weight};
    if (needs.probability && rule.logits) result.fields.probability = probability_of_logit(score);
    if (needs.loss) {
      result.fields.loss =
          rule.logits ? loss_of_logit(label, score) : loss_of_probability(label, score);
    }
  });
  return result;
}

/// A thread's rows of one output, as `sum_regression` reads them. A row that is not used has no
/// weight, and values on which every formula is finite. Only `General` has weights and residues.
template <int Count, bool General>
struct RegressionRows {
  Exact targets[Count];
  Exact predictions[Count];
  double weights[Count];
  RowCounts counts;

  /// `faults` may be null for rows that are known to have none.
  __device__ __forceinline__ RegressionRows(const Rows& rows, std::int64_t first, Faults* faults) {
    std::uint64_t target_bits[Count];
    std::uint64_t prediction_bits[Count];
    load_bits(rows.truth, first, target_bits);
    load_bits(rows.prediction, first, prediction_bits);
    const RowExtras<Count, General> extras(rows, first);
    decode_all(target_bits, rows.truth.dtype, targets);
    decode_all(prediction_bits, rows.prediction.dtype, predictions);
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const Verdict verdict =
          first + i < rows.count()
              ? screen_regression(targets[i].value, predictions[i].value, extras.weight[i],
                                  extras.incomplete[i], rows.drop_nan)
              : Verdict{Fate::weightless};
      counts.add(verdict.fate);
      if (faults != nullptr) record(faults, verdict.faults, first + i);
      weights[i] = verdict.fate == Fate::used ? extras.weight[i] : 0;
      if (verdict.fate != Fate::used) targets[i] = predictions[i] = {unused_value};
    }
  }

  __device__ __forceinline__ Exact target(int i) const {
    return {targets[i].value, General ? targets[i].residue : 0};
  }
  __device__ __forceinline__ Exact prediction(int i) const {
    return {predictions[i].value, General ? predictions[i].residue : 0};
  }
  __device__ __forceinline__ double error(int i) const { return target(i) - prediction(i); }
  __device__ __forceinline__ double relative(int i) const {
    return relative_error(targets[i].value, error(i));
  }
  __device__ __forceinline__ double logarithmic(int i) const {
    return squared_log_error(targets[i].value, predictions[i].value);
  }
};

/// Reduces a formula of the index below `Count` within one thread, for `sum_regression`.
template <int Count>
struct Serial {
  template <class Body>
  __device__ __forceinline__ static void visit(Body body) {
    // Arrays in registers need constant indices.
#pragma unroll 8
    for (int i = 0; i < Count; ++i) body(i);
  }

  template <class Formula>
  __device__ __forceinline__ double sum(Formula formula) const {
    double total = 0;
    visit([&](int i) { total += formula(i); });
    return total;
  }

  template <class Formula>
  __device__ __forceinline__ double max(Formula formula) const {
    double best = -infinity;
    visit([&](int i) { best = larger(best, formula(i)); });
    return best;
  }

  template <class Formula>
  __device__ __forceinline__ std::array<double, 2> sums(Formula formula) const {
    std::array<double, 2> totals = {};
    visit([&](int i) {
      const std::array<double, 2> terms = formula(i);
      totals = {totals[0] + terms[0], totals[1] + terms[1]};
    });
    return totals;
  }

  template <class Weight, class Value>
  __device__ __forceinline__ Exact first_weighted(Weight weight, Value value) const {
    Exact first;
    visit([&](int i) {
      if (weight(Count - 1 - i) > 0) first = value(Count - 1 - i);
    });
    return first;
  }
};

}  // namespace cumetrics::kernels::gpu
