#include <algorithm>
#include <numeric>

#include "kernels/cpu/draws.hpp"
#include "kernels/cpu/executor.hpp"

namespace cumetrics::kernels::cpu {
namespace {

/// Unweighted cells are 32 bits, which keeps a table of 100 classes in the L1 cache.
constexpr std::int64_t most_task_rows = 0xffffffff;

/// Each row of one tile as the cells that it adds its weight to.
class CellTile {
 public:
  CellTile(const Rows& rows, const CellRule& rule) : rows_(rows), rule_(rule) {}

  void read(std::int64_t begin, int count) {
    const bool odd_weights =
        rows_.weighted() && load_weights(rows_.weights, begin, count, weights).empty();
    if (odd_weights || any_incomplete(rows_, begin, count) || !locate(begin, count)) {
      screen_rows(begin, count);
    }
  }

  Faults faults;
  CellTally tally;
  TileArray<std::int32_t> first;
  TileArray<std::int32_t> second;
  /// Written only if the rows are weighted.
  TileArray<double> weights;

 private:
  /// Returns whether every label has a class or is ignored.
  bool locate(std::int64_t begin, int count) {
    if (!load_classes(rows_.truth, begin, count, rule_, first) ||
        !load_classes(rows_.prediction, begin, count, rule_, second)) {
      return false;
    }
    const int ignored = vectorized([this, count, rule = rule_] {
      int found = 0;
      for (int i = 0; i < count; ++i) {
        const std::int32_t truth = first[i];
        const std::int32_t predicted = second[i];
        const bool skipped = truth == rule.classes;
        found += skipped;
        first[i] = skipped ? rule.spare_cell() : rule.first_cell(truth, predicted);
        if (!rule.full) second[i] = rule.second_cell(skipped ? predicted : truth, predicted);
      }
      return found;
    });
    tally.rows = merge(tally.rows, {count - ignored, 0, ignored});
    return true;
  }

  void screen_rows(std::int64_t begin, int count) {
    load_values(rows_.truth, begin, count, truths_);
    load_values(rows_.prediction, begin, count, predictions_);
    const std::uint8_t* incomplete = incomplete_flags(rows_, begin);
    for (int i = 0; i < count; ++i) {
      const CellRow row =
          screen_cells(rule_, truths_[i], predictions_[i], rows_.weighted() ? weights[i] : 1,
                       incomplete != nullptr && incomplete[i], rows_.drop_nan, tally);
      if (row.faults != 0) faults.add(row.faults, begin + i);
      first[i] = row.first;
      second[i] = row.second;
    }
  }

  const Rows& rows_;
  CellRule rule_;
  TileArray<double> truths_;
  TileArray<double> predictions_;
};

void add(std::uint32_t& cell, const double*, int) { ++cell; }
/// A cell may take millions of equal weights, whose rounding would not cancel.
void add(Exact& cell, const double* weights, int row) { cell = moved(cell, weights[row]); }

double value_of(std::uint32_t cell) { return cell; }
double value_of(Exact cell) { return cell.value + cell.residue; }

template <class Cell>
CellStatistics count(Workers& workers, const Rows& rows, const CellRule& rule) {
  // The padding keeps the tasks' tables on different cache lines.
  const std::int64_t stride = rule.cells() + 16;
  const std::int64_t tasks = larger(workers.tasks_for(rows.count(), stride * sizeof(Cell)),
                                    divide_up(rows.count(), most_task_rows));
  const Buffer<Cell> tables = workers.pool.take<Cell>(tasks * stride);
  std::vector<CellStatistics> parts(tasks);
  workers.for_each_share(rows.count(), tasks, [&](auto task, auto begin, auto end) {
    Cell* table = &tables[task * stride];
    std::fill_n(table, stride, Cell{});
    CellTile tile(rows, rule);
    for_each_tile(begin, end, [&](std::int64_t first, int size) {
      tile.read(first, size);
#pragma GCC unroll 4
      for (int i = 0; i < size; ++i) add(table[tile.first[i]], tile.weights, i);
      if (rule.full) return;
      for (int i = 0; i < size; ++i) add(table[tile.second[i]], tile.weights, i);
    });
    parts[task] = {tile.faults, tile.tally, nullptr};
  });

  CellStatistics result{{}, {}, allocate_result(rule.cells())};
  for (const CellStatistics& part : parts) {
    result.faults = merge(result.faults, part.faults);
    result.tally = merge(result.tally, part.tally);
  }
  workers.for_each_range(rule.cells(), [&](std::int64_t begin, std::int64_t end) {
    double* cells = result.cells.get();
    std::fill(cells + begin, cells + end, 0);
    for (std::int64_t task = 0; task < tasks; ++task) {
      for (std::int64_t i = begin; i < end; ++i) cells[i] += value_of(tables[task * stride + i]);
    }
  });
  return result;
}

}  // namespace

std::vector<CellStatistics> CpuExecutor::count_cells(std::span<const Rows> segments,
                                                     const CellRule& rule) {
  std::vector<CellStatistics> results(segments.size());
  const auto size = [](const Rows& rows) { return rows.count(); };
  workers.for_each_segment(segments, size, [&](std::int64_t index) {
    const Rows& rows = segments[index];
    results[index] = rows.weighted() ? count<Exact>(workers, rows, rule)
                                     : count<std::uint32_t>(workers, rows, rule);
  });
  return results;
}

std::vector<double> CpuExecutor::resample_cells(const Rows& rows, const CellRule& rule,
                                                const std::uint64_t* units, const Draws& draws) {
  // A task takes an octet, whose replicates' entries for a cell are one cache line.
  using Entry = std::array<double, 8>;
  const std::int64_t cells = rule.cells();
  const std::int64_t tasks = smaller<std::int64_t>(4, workers.tasks_for(rows.count(), cells * 8));
  std::vector<double> result(cells * draws.count);
  workers.for_each(draws.count / 8, [&](std::int64_t octet) {
    const Buffer<Entry> tables = workers.pool.take<Entry>(tasks * cells);
    workers.for_each_share(rows.count(), tasks, [&](auto task, auto begin, auto end) {
      Entry* table = &tables[task * cells];
      std::fill_n(table, cells, Entry{});
      CellTile tile(rows, rule);
      TileArray<std::uint64_t> positions;
      TileArray<std::uint64_t> words;
      if (!rows.weighted()) std::fill_n(tile.weights.values, tile_rows, 1);
      for_each_tile(begin, end, [&](std::int64_t first, int size) {
        tile.read(first, size);
        if (units == nullptr) std::iota(positions.values, positions.values + size, first);
        fill_words(draws, units != nullptr ? units + first : positions.values, size, octet, words);
        vectorized([table, size, own = &tile, word = words.values] {
          for (int i = 0; i < size; ++i) {
            alignas(64) Entry drawn;
            for (std::uint64_t lane = 0; lane < 8; ++lane) {
              drawn[lane] = draw_in(word[i], lane) * own->weights[i];
            }
            for (Entry* entry : {table + own->first[i], table + own->second[i]}) {
              for (int lane = 0; lane < 8; ++lane) (*entry)[lane] += drawn[lane];
            }
          }
        });
      });
    });
    for (std::int64_t entry = 0; entry < tasks * cells; ++entry) {
      double* out = &result[entry % cells * draws.count + 8 * octet];
      for (int lane = 0; lane < 8; ++lane) out[lane] += tables[entry][lane];
    }
  });
  return result;
}

}  // namespace cumetrics::kernels::cpu
