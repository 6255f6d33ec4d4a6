#include <gtest/gtest.h>

#include <algorithm>
#include <iomanip>
#include <set>
#include <sstream>

#include "reference/multiclass.hpp"
#include "reference/multilabel.hpp"
#include "support/oracle.hpp"

namespace cumetrics::testing {
namespace {

using reference::Value;

Names class_names(const std::vector<Number>& labels, const Names& label_names) {
  Names names;
  for (const Number label : labels) {
    std::ostringstream text;
    text << std::setprecision(20) << label;
    const bool coded = label >= 0 && label < label_names.size();
    names.push_back(coded ? label_names[static_cast<std::size_t>(label)] : text.str());
  }
  return names;
}

/// The classes of a call, which are decided on all its rows.
class MulticlassCall {
 public:
  MulticlassCall(const Sample& sample, const MulticlassOptions& options)
      : sample_(sample), labels_(options.classes) {
    if (labels_.empty())
      labels_ = has_scores() ? sequence(sample.predictions.columns).values : occurring(options);
    if (options.ignore) {
      if (!has_scores() && index_of(*options.ignore) == labels_.size())
        labels_.push_back(*options.ignore);
      if (index_of(*options.ignore) < labels_.size()) settings_.ignored = index_of(*options.ignore);
    }
    settings_.names = class_names(labels_, options.label_names);
    settings_.logits = options.logits;
  }

  [[nodiscard]] const reference::MulticlassSettings& settings() const { return settings_; }

  [[nodiscard]] std::vector<Number> classes() const {
    std::vector<Number> labels = labels_;
    if (settings_.ignored) std::erase(labels, labels_[*settings_.ignored]);
    return labels;
  }

  [[nodiscard]] reference::MulticlassRows rows(const Positions& positions) const {
    reference::MulticlassRows result;
    for (const std::size_t position : positions) {
      reference::MulticlassRow& row = result.emplace_back();
      row.truth = index_of(sample_.truth.at(position));
      if (has_scores()) row.scores = sample_.predictions.row(position);
      row.predicted = has_scores() ? reference::top_class(row.scores)
                                   : index_of(sample_.predictions.at(position));
      row.weight = weight_at(sample_, position);
    }
    return result;
  }

 private:
  [[nodiscard]] bool has_scores() const { return sample_.predictions.columns > 1; }

  [[nodiscard]] std::size_t index_of(Number label) const {
    return std::ranges::find(labels_, label) - labels_.begin();
  }

  [[nodiscard]] std::vector<Number> occurring(const MulticlassOptions& options) const {
    std::set<Number> found;
    for (const std::size_t row : select_rows(sample_, options.ignore).evaluated) {
      found.insert({sample_.truth.at(row), sample_.predictions.at(row)});
    }
    return {found.begin(), found.end()};
  }

  const Sample& sample_;
  /// With the ignored label, if it can be predicted.
  std::vector<Number> labels_;
  reference::MulticlassSettings settings_;
};

reference::MultilabelRows multilabel_rows(const Sample& sample, const Positions& positions) {
  reference::MultilabelRows rows;
  for (const std::size_t position : positions) {
    reference::MultilabelRow& row = rows.emplace_back();
    for (std::size_t label = 0; label < sample.truth.columns; ++label) {
      row.labels.push_back(
          {sample.truth.at(position, label) == 1, sample.predictions.at(position, label)});
    }
    row.weight = weight_at(sample, position);
  }
  return rows;
}

reference::MultilabelSettings settings_of(const Sample& sample, const MultilabelOptions& options) {
  return {{options.threshold.value_or(options.logits ? 0 : 0.5), options.logits},
          class_names(sequence(sample.truth.columns).values, options.label_names)};
}

void expect_class_counts(const Report& report, const reference::Classes& classes) {
  ASSERT_EQ(report.class_confusion.size(), classes.size());
  for (std::size_t i = 0; i < classes.size(); ++i) {
    SCOPED_TRACE("class " + classes[i].name);
    expect_counts(report.class_confusion[i], classes[i].counts);
    if (::testing::Test::HasFailure()) return;
  }
}

void expect_class_curves(const Report& report, const Names& kinds,
                         const reference::Classes& classes) {
  for (const std::string& kind : kinds) {
    for (const reference::OneVsRest& member : classes) {
      SCOPED_TRACE("class " + member.name);
      expect_curve(report.curve(kind + '[' + member.name + ']'), kind,
                   reference::operating_points(member.rows));
    }
    expect_curve(report.curve(kind + "_micro"), kind,
                 reference::operating_points(reference::pooled(classes).rows));
  }
}

void expect_matrix(const Series& actual, const std::vector<Real>& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t cell = 0; cell < expected.size(); ++cell) {
    ASSERT_TRUE(close(actual[cell], expected[cell]))
        << "cell " << cell << " is " << actual[cell] << ", not " << expected[cell];
  }
}

}  // namespace

std::vector<Value> reference_values(const Sample& sample, const MulticlassOptions& options) {
  const MulticlassCall call(sample, options);
  return reference::multiclass(call.rows(select_rows(sample, options.ignore).evaluated),
                               options.metrics.value_or(Names{}), call.settings());
}

std::vector<Value> reference_values(const Sample& sample, const MultilabelOptions& options) {
  return reference::multilabel(multilabel_rows(sample, select_rows(sample).evaluated),
                               options.metrics.value_or(Names{}), settings_of(sample, options));
}

void expect_reference(const Report& report, const Sample& sample,
                      const MulticlassOptions& options) {
  const MulticlassCall call(sample, options);
  ASSERT_EQ(report.classes, call.classes());
  Oracle oracle = {options.metrics, options.ci, options.ignore};
  oracle.evaluate = [&](const Names& names, const Positions& drawn, const Positions&) {
    return reference::multiclass(call.rows(drawn), names, call.settings());
  };
  oracle.expect_details = [&](const Report& part, const Positions& positions) {
    ASSERT_EQ(part.classes, report.classes);
    const reference::MulticlassRows rows = call.rows(positions);
    const reference::Classes classes = reference::one_vs_rest(rows, call.settings());
    expect_class_counts(part, classes);
    expect_class_curves(part, options.curves, classes);
    if (options.confusion_matrix.value_or(classes.size() <= 1000)) {
      expect_matrix(part.confusion_matrix, reference::confusion_matrix(rows, call.settings()));
    } else {
      EXPECT_TRUE(part.confusion_matrix.empty());
    }
  };
  expect_oracle(report, sample, oracle);
}

void expect_reference(const Report& report, const Sample& sample,
                      const MultilabelOptions& options) {
  ASSERT_EQ(report.classes, sequence(sample.truth.columns).values);
  const reference::MultilabelSettings settings = settings_of(sample, options);
  Oracle oracle = {options.metrics, options.ci};
  oracle.evaluate = [&](const Names& names, const Positions& drawn, const Positions&) {
    return reference::multilabel(multilabel_rows(sample, drawn), names, settings);
  };
  oracle.expect_details = [&](const Report& part, const Positions& positions) {
    const reference::Classes classes =
        reference::one_vs_rest(multilabel_rows(sample, positions), settings);
    if (report.settings.threshold) expect_class_counts(part, classes);
    expect_class_curves(part, options.curves, classes);
  };
  expect_oracle(report, sample, oracle);
}

}  // namespace cumetrics::testing
