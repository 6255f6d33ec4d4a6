#include "host/core/streaming/pieces.hpp"

#include "host/core/streaming/journal.hpp"
#include "host/core/streaming/recipe.hpp"

namespace cumetrics::core {

std::optional<Comparison> evaluate_in_pieces(const Venue& venue, const Arrays& arrays,
                                             const TaskOptions& options) {
  Engine& engine = venue.engine;
  const Recipe recipe(options);
  const Outline outline = outline_of(arrays);
  if (check_shapes(recipe.task, arrays) != host || !recipe.can_fold(outline)) return {};
  // A piece could not count or number the bad rows of the whole.
  Recorder checks;
  evaluate({engine, &checks, &engine.cpu()}, arrays, recipe.for_checks);

  Ledger ledger;
  std::int64_t size = kernels::divide_up(outline.rows, 2);
  for (std::int64_t begin = 0; begin < outline.rows;) {
    const std::int64_t end = std::min(outline.rows, begin + size);
    std::vector<ArrayView> views = views_of(arrays);
    for (ArrayView& view : views) view = view.range(begin, end);
    try {
      Recorder recorder;
      evaluate({engine, &recorder}, NamedViews(views, outline.models).arrays, options);
      ledger = merge(ledger, recorder.ledger);
      begin = end;
    } catch (const kernels::DeviceMemoryError&) {
      size /= 2;
      // Pieces this small mean that the memory is in other hands.
      if (size <= outline.rows >> 12) return {};
    }
  }
  if (ledger.empty()) return {};
  Comparison result = recipe.replay(engine, ledger, outline, venue.reader->class_order);
  for (Report& report : result.reports) report.backend = Backend::cuda;
  return result;
}

}  // namespace cumetrics::core
