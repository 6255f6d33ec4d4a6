#include "reference/multiclass.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace cumetrics::reference {
namespace {

using Row = MulticlassRow;
using Rows = MulticlassRows;
using Settings = MulticlassSettings;

Value mean(const Rows& rows, const std::function<Real(const Row&)>& term) {
  Mean sum;
  for (const Row& row : rows) sum.add(term(row), row.weight);
  return sum.result();
}

Real hit(const Row& row) { return row.truth == row.predicted ? 1 : 0; }
Real miss(const Row& row) { return 1 - hit(row); }

/// The share of the weight that each class has as the truth, or as the prediction.
std::vector<Real> shares(const Rows& rows, const Settings& settings, std::size_t Row::*side) {
  std::vector<Real> weights(settings.names.size());
  Real total = 0;
  for (const Row& row : rows) {
    weights[row.*side] += row.weight;
    total += row.weight;
  }
  for (Real& weight : weights) weight = ratio(weight, total);
  return weights;
}

/// The chance that independent draws from two distributions differ.
Real chance_of_differing(const std::vector<Real>& a, const std::vector<Real>& b) {
  Real chance = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) chance += i == j ? 0 : a[i] * b[j];
  }
  return chance;
}

/// Cohen's kappa and Gorodkin's correlation scale the same gain over chance.
Value agreement(const Rows& rows, const Settings& settings, bool correlation) {
  const std::vector<Real> truth = shares(rows, settings, &Row::truth);
  const std::vector<Real> predicted = shares(rows, settings, &Row::predicted);
  const Real by_chance = chance_of_differing(truth, predicted);
  const Real spread =
      std::sqrt(chance_of_differing(truth, truth) * chance_of_differing(predicted, predicted));
  return {ratio(by_chance - mean(rows, miss).value, correlation ? spread : by_chance)};
}

Real rank_of_truth(const Row& row) {
  const Real own = row.scores.at(row.truth);
  Real ahead = 0;
  for (std::size_t i = 0; i < row.scores.size(); ++i) {
    if (row.scores[i] > own || (row.scores[i] == own && i < row.truth)) ahead += 1;
  }
  return ahead;
}

Real hinge(const Row& row) {
  Real loss = 0;
  for (std::size_t i = 0; i < row.scores.size(); ++i) {
    if (i != row.truth) loss = std::max(loss, 1 + (row.scores[i] - row.scores[row.truth]));
  }
  return loss;
}

std::vector<Real> probabilities(const Row& row, bool logits) {
  if (!logits) return row.scores;
  std::vector<Real> softmax = row.scores;
  Real sum = 0;
  for (Real& score : softmax) {
    score = std::exp(score - row.scores[row.predicted]);
    sum += score;
  }
  for (Real& score : softmax) score /= sum;
  return softmax;
}

Real brier(const Row& row, bool logits) {
  Real sum = 0;
  for (std::size_t i = 0; const Real p : probabilities(row, logits)) {
    sum += square(p - (i++ == row.truth ? 1 : 0));
  }
  return sum;
}

/// For each row, the probability of its true or its predicted class, and whether that is right.
BinaryRows claims(const Rows& rows, bool logits, std::size_t Row::*side) {
  BinaryRows result;
  result.reserve(rows.size());
  for (const Row& row : rows) {
    result.push_back(
        {row.*side == row.truth, probabilities(row, logits).at(row.*side), row.weight});
  }
  return result;
}

/// The AUC of class `a`'s scores, on the rows of `a` and `b`.
Real directed_auc(const Rows& rows, std::size_t a, std::size_t b) {
  BinaryRows pair;
  for (const Row& row : rows) {
    if (row.truth == a || row.truth == b)
      pair.push_back({row.truth == a, row.scores.at(a), row.weight});
  }
  return binary(pair, {"roc_auc"})[0].value;
}

Value one_vs_one_auc(const Rows& rows, const Settings& settings, bool weighted) {
  const std::vector<Real> truth = shares(rows, settings, &Row::truth);
  Mean pairs;
  for (std::size_t a = 0; a < truth.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      if (a == settings.ignored || b == settings.ignored) continue;
      pairs.add((directed_auc(rows, a, b) + directed_auc(rows, b, a)) / 2,
                weighted ? truth[a] + truth[b] : 1);
    }
  }
  return pairs.result();
}

std::optional<Value> whole_metric(const Rows& rows, const Settings& settings,
                                  const Request& request) {
  const std::string& name = request.name;
  const bool logits = settings.logits;
  if (name == "accuracy") return mean(rows, hit);
  if (name == "error_rate" || name == "hamming_loss") return mean(rows, miss);
  if (name == "mcc" || name == "cohen_kappa") return agreement(rows, settings, name == "mcc");
  if (name == "top_k_accuracy") {
    return mean(rows,
                [&](const Row& row) { return rank_of_truth(row) < request.parameter ? 1 : 0; });
  }
  if (name == "hinge_loss") return mean(rows, hinge);
  if (name == "roc_auc_ovo_macro") return one_vs_one_auc(rows, settings, false);
  if (name == "roc_auc_ovo_weighted") return one_vs_one_auc(rows, settings, true);
  if (name == "brier") return mean(rows, [&](const Row& row) { return brier(row, logits); });
  if (name == "log_loss")
    return probability_metric(claims(rows, logits, &Row::truth), false, request);
  if (name == "ece")
    return probability_metric(claims(rows, logits, &Row::predicted), false, request);
  return std::nullopt;
}

}  // namespace

std::size_t top_class(const std::vector<Real>& scores) {
  return std::ranges::max_element(scores) - scores.begin();
}

Classes one_vs_rest(const Rows& rows, const Settings& settings) {
  Classes classes;
  for (std::size_t index = 0; index < settings.names.size(); ++index) {
    if (index == settings.ignored) continue;
    OneVsRest& member = classes.emplace_back();
    member.name = settings.names[index];
    for (const Row& row : rows) {
      const bool positive = row.truth == index;
      if (row.predicted == index) {
        (positive ? member.counts.tp : member.counts.fp) += row.weight;
      } else {
        (positive ? member.counts.fn : member.counts.tn) += row.weight;
      }
      if (!row.scores.empty()) member.rows.push_back({positive, row.scores[index], row.weight});
    }
  }
  return classes;
}

std::vector<Real> confusion_matrix(const Rows& rows, const Settings& settings) {
  const std::size_t size = settings.names.size() - (settings.ignored ? 1 : 0);
  const auto place = [&](std::size_t index) {
    return index > settings.ignored.value_or(index) ? index - 1 : index;
  };
  std::vector<Real> cells(size * size);
  for (const Row& row : rows) {
    if (row.predicted == settings.ignored) continue;
    cells[place(row.truth) * size + place(row.predicted)] += row.weight;
  }
  return cells;
}

std::vector<Value> multiclass(const Rows& rows, const std::vector<std::string>& metrics,
                              const Settings& settings) {
  ClassMetrics classes(one_vs_rest(rows, settings), settings.logits);
  std::vector<Value> values;
  for (const std::string& name : metrics) {
    std::optional<Value> value = whole_metric(rows, settings, Request(name));
    if (name == "balanced_accuracy") value = Value{classes.evaluate("recall_macro").value};
    values.push_back(value ? *value : classes.evaluate(name));
  }
  return values;
}

}  // namespace cumetrics::reference
