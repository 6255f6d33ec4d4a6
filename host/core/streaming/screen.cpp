#include "host/core/streaming/screen.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "host/core/keys.hpp"
#include "host/core/text.hpp"

namespace cumetrics::core {
namespace {

using Role = kernels::Transfer::Role;

/// Ascending; none if they are still to be found.
std::vector<double> known_classes(const Recipe& recipe, const Outline& outline) {
  const auto* options = std::get_if<MulticlassOptions>(&recipe.options);
  if (options == nullptr || recipe.finds_classes(outline)) return {};
  std::vector<double> classes(options->classes.begin(), options->classes.end());
  if (classes.empty()) {
    classes.resize(std::ranges::min(outline.predictions(), {}, &Shape::columns).columns);
    std::iota(classes.begin(), classes.end(), 0);
  }
  if (options->ignore) classes.push_back(static_cast<double>(*options->ignore));
  std::ranges::sort(classes);
  return classes;
}

std::string stray_problem(const Recipe& recipe, const Outline& outline) {
  if (recipe.task == Task::multilabel) return " that multilabel labels (0/1 or -1/1) cannot have";
  if (recipe.task == Task::binary) return " beyond the positive one and one negative one";
  if (recipe.finds_classes(outline)) return " other than a whole number";
  const bool given = !std::get<MulticlassOptions>(recipe.options).classes.empty();
  return given ? " not among classes"
               : " outside 0 to " + std::to_string(outline.predictions()[0].columns - 1);
}

}  // namespace

Sheet::Reception reception_for(const Recipe& recipe, const Outline& outline, DType labels) {
  Sheet::Reception reception{{kernels::encoding_of(labels)},
                             std::vector(outline.shapes.size(), Role::scores)};
  kernels::Intake& intake = reception.intake;
  intake.drop_nan = recipe.missing == Missing::drop;
  reception.roles[weights_field] = Role::weights;
  Role& truth = reception.roles[truth_field];
  if (const auto* binary = std::get_if<BinaryOptions>(&recipe.options)) {
    const Number positive = binary->positive.value_or(1);
    if (binary->ignore != positive) intake.positive = key_of(positive, intake.labels);
    intake.ignore = key_of(binary->ignore, intake.labels);
    intake.conventional = !binary->positive;
    truth = Role::indicators;
  } else if (const auto* multiclass = std::get_if<MulticlassOptions>(&recipe.options)) {
    intake.ignore = key_of(multiclass->ignore, intake.labels);
    truth = Role::classes;
  } else if (recipe.task == Task::multilabel) {
    intake.positive = key_of(1, intake.labels);
    intake.conventional = true;
    truth = Role::indicators;
  } else {
    truth = Role::values;
  }
  for (std::size_t field = first_model; field < outline.shapes.size(); ++field) {
    const bool is_label = truth == Role::classes && outline.shapes[field].columns == 1;
    if (is_label || truth == Role::values) reception.roles[field] = truth;
  }
  return reception;
}

Screen::Screen(kernels::DeviceExecutor& executor, const Recipe& recipe, const Outline& outline)
    : executor_(executor), recipe_(recipe) {
  if (outline.shapes.size() > kernels::most_transfers) {
    throw InputError("an accumulator on a GPU takes at most " +
                     counted(kernels::most_transfers - first_model, "model"));
  }
  findings_ = executor.allocate(sizeof(kernels::Findings), true);
  if (const std::vector<double> classes = known_classes(recipe, outline); !classes.empty()) {
    classes_ = executor.place_small(classes);
  }
}

void Screen::attach(kernels::Intake& intake, std::int64_t batch) const {
  intake.findings = reinterpret_cast<kernels::Findings*>(findings_.get());
  intake.batch = batch;
  intake.classes = static_cast<const double*>(classes_.view.data);
  intake.class_count = classes_.view.rows;
}

std::optional<Number> Screen::verdict(const Outline& outline, int device) const {
  const kernels::Column bytes =
      executor_.to_host({findings_.get(), DType::uint8, sizeof(kernels::Findings), device});
  const auto& findings = *static_cast<const kernels::Findings*>(bytes.view.data);

  // Of the problems that began in one batch, the first that a CPU would have named wins.
  std::uint64_t earliest = ~std::uint64_t{0};
  std::string message;
  const auto offer = [&](std::uint64_t count, std::uint64_t inverted_place, auto describe) {
    const std::uint64_t batch = ~inverted_place >> kernels::batch_shift;
    if (count == 0 || batch >= earliest) return;
    earliest = batch;
    message = "batch " + std::to_string(batch) + ": " +
              describe(~inverted_place - (batch << kernels::batch_shift)) +
              (count > 1 ? " (the count includes any later batches)" : "");
  };
  std::vector<std::string> arguments;
  for (std::size_t field = 0; field < outline.shapes.size(); ++field) {
    if (outline.shapes[field].columns > 0)
      arguments.push_back(outline.argument(recipe_.task, field));
  }
  for (std::size_t t = 0; t < arguments.size(); ++t) {
    const kernels::Faults& faults = findings.faults[t];
    for (int kind = 0; kind < kernels::fault_kinds; ++kind) {
      offer(faults.count[kind], faults.inverted_first_row[kind], [&](std::uint64_t row) {
        return fault_text(static_cast<kernels::Fault>(kind), arguments[t], faults.count[kind], row);
      });
    }
  }
  for (std::size_t t = 0; t < arguments.size(); ++t) {
    const kernels::Findings::Strays& strays = findings.strays[t];
    offer(strays.count, strays.inverted_first_row, [&](std::uint64_t row) {
      return arguments[t] + " has " + counted(static_cast<std::int64_t>(strays.count), "label") +
             stray_problem(recipe_, outline) + ", such as " +
             label_text(std::bit_cast<double>(strays.example), recipe_.label_names) +
             ", the first at row " + std::to_string(row);
    });
  }
  if (!message.empty()) throw InputError(message);
  if (findings.negative == 0) return {};
  return number_of_key(findings.negative, kernels::encoding_of(DType::float64));
}

}  // namespace cumetrics::core
