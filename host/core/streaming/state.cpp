#include "host/core/streaming/state.hpp"

#include <algorithm>

#include "host/core/call.hpp"
#include "host/core/streaming/journal.hpp"
#include "host/core/streaming/pieces.hpp"

namespace cumetrics::core {
namespace {

/// A GPU's passes cost more to start, and its memory is read faster.
constexpr std::int64_t device_fold_factor = 16;

void check_ids(Engine& engine, const Arrays& batch, Missing missing) {
  for (const auto& [name, view] :
       {std::pair{"by", &batch.by}, {"group", &batch.group}, {"cluster", &batch.cluster}}) {
    if (!*view || missing == Missing::drop) continue;
    if (kernels::encoding_of((*view)->dtype).kind != kernels::Encoding::Kind::floating) continue;
    refuse_faults(engine.cpu().rank(**view, false, {}).faults, name, name);
  }
}

}  // namespace

State::State(TaskOptions options, ContextOptions context)
    : context_(std::move(context)), recipe(std::move(options)), outline(recipe.blank_outline()) {}

State::~State() { release_batches(true); }

bool State::folds(const Outline& of) const {
  return !ledger.empty() || !backlog_.empty() || (of.rows > 0 && recipe.folds_small(of));
}

std::int64_t State::fold_bytes() {
  // A fold costs at least as much as what it adds to.
  return std::max(engine().tuning.fold_bytes, bytes_in(ledger));
}

void State::update(const Arrays& batch, std::shared_ptr<const void> owner) {
  try {
    take(batch, std::move(owner));
  } catch (const InputError& error) {
    throw InputError("batch " + std::to_string(outline.batches) + ": " + error.what());
  }
}

void State::take(const Arrays& batch, std::shared_ptr<const void> owner) {
  const int given = check_shapes(recipe.task, batch);
  Outline own = outline_of(batch);
  if (recipe.codes_labels()) {
    own.shapes[truth_field].dtype = recipe.missing == Missing::drop ? DType::float16 : DType::int8;
  }
  if (own.rows == 0) {
    outline = joined(outline, own, recipe.task, recipe.label_names);
    return;
  }
  if (outline.rows == 0) {
    // This finds what is wrong with the options and the shapes, long before `compute` would.
    Recorder nothing;
    const bool folded = recipe.folds_small(own);
    evaluate({engine(), folded ? &nothing : &Reader::direct(), &engine().cpu()},
             NamedViews(own.empty_views(), own.models).arrays, recipe.options);
  }
  if (given != host && device != host && given != device) {
    throw InputError("its arrays are on device " + std::to_string(given) +
                     ", and the accumulator is on device " + std::to_string(device));
  }

  // Kept rows from the host stay there, where there is more room.
  const bool stays = given == host && !folds(own);
  const int place = device != host || stays ? device : engine().device_for(given);
  if (place == host) {
    std::vector<kernels::Column> copies;
    if (given == host) return take_on_host(batch, std::move(own));
    std::vector<ArrayView> views = views_of(batch);
    for (ArrayView& view : views)
      view = copies.emplace_back(engine().place(engine().cpu(), view)).view;
    return take_on_host(NamedViews(views, own.models).arrays, own);
  }

  kernels::DeviceExecutor& executor = engine().cuda(place);
  const std::shared_ptr<void> on_device = executor.enter();
  const std::shared_ptr<void> held = executor.hold_scratch();
  release_batches(false);
  if (owner) borrowed_.emplace_back(std::move(owner), nullptr);
  take_on_device(batch, own, place);
  try {
    // A mark covers all earlier work, so one that fails is made up for by the next.
    if (!borrowed_.empty() && !borrowed_.back().second) borrowed_.back().second = executor.mark();
  } catch (const std::exception&) {
    return;
  }
}

void State::take_on_host(const Arrays& batch, Outline own) {
  Outline next = joined(outline, own, recipe.task, recipe.label_names);
  const bool is_large =
      folds(next) && own.rows * own.row_bytes() >= fold_bytes() && recipe.can_fold(own);
  Recorder recorder;
  evaluate({engine(), &recorder, &engine().cpu()}, batch,
           is_large ? recipe.options : recipe.for_checks);
  check_ids(engine(), batch, recipe.missing);
  if (recipe.codes_labels() && recorder.negative != next.negative) {
    own.negative = recorder.negative;
    next = joined(outline, own, recipe.task, recipe.label_names);
  }

  if (is_large) {
    ledger = merge(ledger, recorder.ledger);
  } else {
    if (folds(next) && sheet_.bytes() >= fold_bytes()) fold_sheet();
    sheet_.append(engine(), host, next, recipe.task, views_of(batch),
                  reception_for(recipe, next, batch.truth.dtype));
  }
  outline = std::move(next);
}

void State::take_on_device(const Arrays& batch, const Outline& own, int place) {
  Outline next = joined(outline, own, recipe.task, recipe.label_names);
  // One that a failed first batch left behind may be for other shapes.
  if (!screen_ || device == host) screen_.emplace(engine().cuda(place), recipe, next);
  // The backlog's keys and tables are of one dtype.
  if (!backlog_.empty() && next.shapes != outline.shapes) collect();

  // Each column of scores takes a table, which must be smaller than its rows.
  const bool is_full = sheet_.bytes() >= device_fold_factor * engine().tuning.fold_bytes &&
                       (!recipe.sorts(next) || sheet_.rows() >= 8 * engine().tuning.table_rows);
  if (is_full && sheet_.device() == place && sheet_.shapes() == next.shapes &&
      Backlog::accepts(recipe, next)) {
    backlog_.fold(engine(), place, recipe, NamedViews(sheet_.views(), outline.models).arrays);
    sheet_.clear();
  }

  Sheet::Reception reception = reception_for(recipe, next, batch.truth.dtype);
  screen_->attach(reception.intake, outline.batches);
  sheet_.append(engine(), place, next, recipe.task, views_of(batch), reception);
  device = place;
  outline = std::move(next);
}

void State::release_batches(bool wait) {
  while (true) {
    const auto marked = std::ranges::find_if(borrowed_, [](auto& own) { return bool(own.second); });
    if (marked == borrowed_.end() || !marked->second(wait)) return;
    borrowed_.erase(borrowed_.begin(), std::next(marked));
  }
}

void State::collect() {
  if (!backlog_.empty()) ledger = merge(ledger, backlog_.collect(engine(), device));
  backlog_.clear();
}

void State::fold_sheet() {
  if (sheet_.rows() == 0) return;
  Recorder recorder;
  kernels::Executor* executor = sheet_.device() == host ? &engine().cpu() : nullptr;
  evaluate({engine(), &recorder, executor}, NamedViews(sheet_.views(), outline.models).arrays,
           recipe.for_codes);
  ledger = merge(ledger, recorder.ledger);
  sheet_.clear();
}

void State::settle() {
  // Scratch that the last fold freed would be allocated again by the next epoch's updates.
  const std::shared_ptr<void> held =
      device != host ? engine().cuda(device).hold_scratch() : nullptr;
  if (device != host) {
    const std::shared_ptr<void> on_device = engine().cuda(device).enter();
    if (screen_) {
      Outline found = outline;
      found.negative = screen_->verdict(outline, device);
      outline.negative = joined(outline, found, recipe.task, recipe.label_names).negative;
      borrowed_.clear();
    }
    collect();
  }
  if (folds(outline)) fold_sheet();
}

void State::fold() {
  settle();
  fold_sheet();
}

void State::add(const Outline& theirs, const Ledger& folded, std::span<const ArrayView> rows,
                int place) {
  Outline next = joined(outline, theirs, recipe.task, recipe.label_names);
  if (theirs.rows > 0) {
    if (folds(next) && sheet_.bytes() >= fold_bytes()) settle();
    Ledger both = merge(ledger, folded);
    const int target = outline.rows > 0 || place == host ? device : engine().device_for(place);
    sheet_.append(engine(), target, next, recipe.task, rows, {});
    if (target != host) {
      // The other's rows are ordered by another stream.
      const std::shared_ptr<void> on_device = engine().cuda(target).enter();
      engine().cuda(target).mark()(true);
    }
    ledger = std::move(both);
    device = target;
  }
  outline = std::move(next);
}

std::vector<ArrayView> State::kept_rows() const {
  return sheet_.rows() > 0 ? sheet_.views() : outline.empty_views();
}

TaskOptions State::options_with(const IntervalOptions& ci, bool folded) const {
  TaskOptions options = recipe.for_codes;
  if (std::holds_alternative<std::monostate>(ci)) return options;
  if (folded) {
    throw InputError(
        "ci needs the rows, and this accumulator has kept only their sums; give ci= when you make "
        "it");
  }
  std::visit([&](auto& own) { own.ci = ci; }, options);
  return options;
}

void State::restore_settings(Comparison& result, Backend backend) const {
  const auto* binary = std::get_if<BinaryOptions>(&recipe.options);
  const auto restore = [&](Report& report) {
    report.backend = backend;
    if (binary == nullptr) return;
    report.settings.positive = binary->positive.value_or(1);
    report.settings.ignore = binary->ignore;
  };
  for (Report& report : result.reports) {
    restore(report);
    for (Slice& slice : report.slices) restore(slice.report);
  }
}

Comparison State::compute(const ComputeOptions& options) {
  const TrimOnExit trim(engine());
  settle();
  const TaskOptions settled = options_with(options.ci, folds(outline));
  Comparison result;
  if (folds(outline)) {
    result = recipe.replay(engine(), ledger, outline, options.class_order);
  } else {
    NamedViews rows(kept_rows(), outline.models);
    if (const auto* bootstrap = std::get_if<Bootstrap>(&options.ci);
        bootstrap && bootstrap->cluster) {
      rows.arrays.cluster = bootstrap->cluster;
    }
    Reader reader(options.class_order);
    result = evaluate_anyhow({engine(), &reader}, rows.arrays, settled);
  }
  const bool on_gpu = folds(outline) ? device != host : result.reports[0].backend == Backend::cuda;
  restore_settings(result, on_gpu ? Backend::cuda : Backend::cpu);
  return result;
}

void State::reset() {
  outline = recipe.blank_outline();
  ledger.clear();
  sheet_.clear();
  backlog_.clear();
  screen_.reset();
  device = host;
}

std::int64_t State::bytes() const { return sheet_.bytes() + bytes_in(ledger) + backlog_.bytes(); }

}  // namespace cumetrics::core
