#include "kernels/cpu/probability.hpp"

#include "kernels/cpu/vectorized.hpp"

namespace cumetrics::kernels::cpu {

template <class Word>
void ProbabilityTile::prepare(const BinaryTile<Word>& tile, TermNeeds needs) {
  const Word* keys = tile.keys;
  const std::uint32_t* marks = tile.labels;
  const double* scores = scores_;
  const bool logits = logits_ = tile.rule.logits;
  has_losses_ = false;
  count_ = tile.count;
  weights_ = tile.rows.weighted() ? tile.weights.values : nullptr;
  probabilities_ = logits ? from_logits_.values : scores;

  tabulate(labels_.values, count_, [=](int i) { return static_cast<std::int32_t>(marks[i]); });
  if (needs.predicted) {
    tabulate(predicted_.values, count_, [keys, threshold = tile.rule.threshold](int i) {
      return static_cast<std::int32_t>(threshold.is_reached_by(keys[i]));
    });
  }
  if (needs.score) decode_keys(tile.rule.scores.dtype, keys, count_, scores_);
  if (needs.probability && logits) {
    tabulate(from_logits_.values, count_, [=](int i) { return probability_of_logit(scores[i]); });
  }
}

void ProbabilityTile::compute_losses() {
  const double* labels = labels_;
  const double* scores = scores_;
  if (logits_) {
    tabulate(losses_.values, count_, [=](int i) { return loss_of_logit(labels[i], scores[i]); });
  } else {
    tabulate(losses_.values, count_,
             [=](int i) { return loss_of_probability(labels[i], scores[i]); });
  }
  has_losses_ = true;
}

/// A sum of logarithms is the logarithm of a product, which takes one for each lane and not for
/// each row. Each factor's rounding adds 1e-16 to the sum, so it fails where that would show, and
/// where a product underflows.
std::optional<double> ProbabilityTile::total_loss() const {
  const auto [loss, least] = vectorized([over = Lanes{count_}, logits = logits_,
                                         label = labels_.values, score = scores_.values] {
    alignas(64) double products[Lanes::width];
    double margins = 0;
    if (logits) {
      margins = over.sum([=](int i) { return larger(0., label[i] != 0 ? -score[i] : score[i]); });
      over.multiply(products, [=](int i) { return 1 + decay(magnitude(score[i])); });
    } else {
      over.multiply(products, [=](int i) { return label[i] != 0 ? score[i] : 1 - score[i]; });
    }
    const Lanes across{Lanes::width};
    const double logarithms = across.sum([&](int lane) { return logarithm(products[lane]); });
    return std::pair{logits ? margins + logarithms : -logarithms,
                     -across.max([&](int lane) { return -products[lane]; })};
  });
  if (least > 1e-280 && loss > 0.01 * count_) return loss;
  return {};
}

const double* ProbabilityTile::weighted(const Term& term) {
  if (term.kind == Term::Kind::loss && !has_losses_) compute_losses();
  double* terms = terms_;
  with_constant<term_kinds>(term.kind, [&]<class Kind>(Kind) {
    // A field that was not prepared is not read either.
    tabulate(terms, count_,
             [term, label = labels_.values, predicted = predicted_.values, score = scores_.values,
              probability = probabilities_, loss = losses_.values](int i) {
               return evaluate(Kind::value, term,
                               {label[i], predicted[i], score[i], probability[i], loss[i]});
             });
  });
  if (weights_ != nullptr) {
    vectorized([terms, weights = weights_, count = count_] {
      for (int i = 0; i < count; ++i) terms[i] *= weights[i];
    });
  }
  return terms;
}

double ProbabilityTile::sum(const Term& term) {
  if (term == Term{Term::Kind::loss, 0, infinity} && weights_ == nullptr) {
    if (const std::optional<double> loss = total_loss()) return *loss;
  }
  return vectorized([terms = weighted(term), count = count_] {
    return Lanes{count}.sum([=](int i) { return terms[i]; });
  });
}

template void ProbabilityTile::prepare(const BinaryTile<std::uint32_t>&, TermNeeds);
template void ProbabilityTile::prepare(const BinaryTile<std::uint64_t>&, TermNeeds);

}  // namespace cumetrics::kernels::cpu
