#include "kernels/cpu/probability.hpp"

#include "kernels/cpu/vectorized.hpp"

namespace cumetrics::kernels::cpu {

template <class Word>
void ProbabilityTile::prepare(const BinaryTile<Word>& tile, TermNeeds needs) {
  const Word* keys = tile.keys;
  const std::uint32_t* marks = tile.labels;
  const double* labels = labels_;
  const double* scores = scores_;
  const bool logits = tile.rule.logits;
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
  if (needs.loss && logits) {
    tabulate(losses_.values, count_, [=](int i) { return loss_of_logit(labels[i], scores[i]); });
  } else if (needs.loss) {
    tabulate(losses_.values, count_,
             [=](int i) { return loss_of_probability(labels[i], scores[i]); });
  }
}

const double* ProbabilityTile::weighted(const Term& term) {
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
  return vectorized([terms = weighted(term), count = count_] {
    return Lanes{count}.sum([=](int i) { return terms[i]; });
  });
}

template void ProbabilityTile::prepare(const BinaryTile<std::uint32_t>&, TermNeeds);
template void ProbabilityTile::prepare(const BinaryTile<std::uint64_t>&, TermNeeds);

}  // namespace cumetrics::kernels::cpu
