#include <gtest/gtest.h>

#include <map>

#include "reference/groups.hpp"
#include "reference/regression.hpp"
#include "support/oracle.hpp"

namespace cumetrics::testing {
namespace {

using reference::Value;

reference::BinaryRows binary_rows(const Sample& sample, const BinaryOptions& options,
                                  const Positions& positions) {
  reference::BinaryRows rows;
  rows.reserve(positions.size());
  for (const std::size_t row : positions) {
    rows.push_back({sample.truth.at(row) == options.positive.value_or(1),
                    sample.predictions.at(row), weight_at(sample, row)});
  }
  return rows;
}

reference::BinarySettings settings_of(const BinaryOptions& options) {
  return {options.threshold.value_or(options.logits ? 0 : 0.5), options.logits};
}

std::vector<reference::Group> groups_of(const Sample& sample, const BinaryOptions& options,
                                        const Positions& drawn, const Positions& original) {
  std::map<Real, reference::Group> by_id;
  for (const std::size_t row : original) {
    by_id[sample.group.at(row)].original_weight += weight_at(sample, row);
  }
  const reference::BinaryRows rows = binary_rows(sample, options, drawn);
  for (std::size_t i = 0; i < rows.size(); ++i)
    by_id[sample.group.at(drawn[i])].rows.push_back(rows[i]);
  std::vector<reference::Group> groups;
  groups.reserve(by_id.size());
  for (const auto& [id, group] : by_id) groups.push_back(group);
  return groups;
}

std::vector<Value> binary_values(const Sample& sample, const BinaryOptions& options,
                                 const Names& names, const Positions& drawn,
                                 const Positions& original) {
  const auto over_groups = [](const std::string& name) { return name.starts_with("group_"); };
  Names plain = names;
  std::erase_if(plain, over_groups);
  std::vector<Value> values =
      reference::binary(binary_rows(sample, options, drawn), plain, settings_of(options));
  if (plain.size() == names.size()) return values;
  const std::vector<reference::Group> groups = groups_of(sample, options, drawn, original);
  for (std::ptrdiff_t i = 0; i < std::ssize(names); ++i) {
    if (over_groups(names[i]))
      values.insert(values.begin() + i, reference::group_metric(groups, names[i]));
  }
  return values;
}

Value gain_value(const Sample& sample, const reference::Request& request,
                 const Positions& positions) {
  std::vector<reference::Query> queries;
  queries.reserve(positions.size());
  for (const std::size_t row : positions) {
    queries.push_back({sample.truth.row(row), sample.predictions.row(row), weight_at(sample, row)});
  }
  return reference::gain_metric(queries, request);
}

std::vector<Value> regression_values(const Sample& sample, const Names& names,
                                     const Positions& positions) {
  std::vector<reference::RegressionRows> outputs(sample.truth.columns);
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    for (const std::size_t row : positions) {
      outputs[output].push_back({sample.truth.at(row, output), sample.predictions.at(row, output),
                                 weight_at(sample, row)});
    }
  }
  std::vector<Value> values;
  for (const std::string& name : names) {
    if (const reference::Request request(name); request.name.ends_with("dcg")) {
      values.push_back(gain_value(sample, request, positions));
      continue;
    }
    std::vector<Real> members;
    members.reserve(outputs.size());
    for (const auto& rows : outputs)
      members.push_back(reference::regression(rows, {name})[0].value);
    values.push_back(reference::across_outputs(name, members));
  }
  return values;
}

}  // namespace

reference::BinaryRows reference_rows(const Sample& sample, const BinaryOptions& options) {
  return binary_rows(sample, options, select_rows(sample, options.ignore).evaluated);
}

std::vector<Value> reference_values(const Sample& sample, const BinaryOptions& options) {
  const Positions rows = select_rows(sample, options.ignore).evaluated;
  return binary_values(sample, options, options.metrics.value_or(Names{}), rows, rows);
}

std::vector<Value> reference_values(const Sample& sample, const RegressionOptions& options) {
  return regression_values(sample, options.metrics.value_or(Names{}),
                           select_rows(sample).evaluated);
}

void expect_reference(const Report& report, const Sample& sample, const BinaryOptions& options) {
  Oracle oracle = {options.metrics, options.ci, options.ignore, options.positive.value_or(1)};
  oracle.evaluate = [&](const Names& names, const Positions& drawn, const Positions& original) {
    return binary_values(sample, options, names, drawn, original);
  };
  oracle.expect_details = [&](const Report& part, const Positions& positions) {
    const reference::BinaryRows rows = binary_rows(sample, options, positions);
    if (part.confusion) {
      expect_counts(*part.confusion, reference::confusion(rows, settings_of(options).threshold));
    }
    if (options.curves.empty()) return;
    const reference::OperatingPoints points = reference::operating_points(rows);
    for (const std::string& name : options.curves) expect_curve(part.curve(name), name, points);
  };
  expect_oracle(report, sample, oracle);
}

void expect_reference(const Report& report, const Sample& sample,
                      const RegressionOptions& options) {
  Oracle oracle = {options.metrics, options.ci};
  oracle.evaluate = [&](const Names& names, const Positions& drawn, const Positions&) {
    return regression_values(sample, names, drawn);
  };
  expect_oracle(report, sample, oracle);
}

}  // namespace cumetrics::testing
