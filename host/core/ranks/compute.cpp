#include "host/core/ranks/compute.hpp"

#include <bit>

#include "host/core/call.hpp"
#include "host/core/keys.hpp"
#include "host/core/ranks/collective.hpp"

namespace cumetrics::core {
namespace {

/// What the ranks must know of each other before they start.
struct Card {
  TaskOptions options;
  IntervalOptions ci;
  Outline outline;
  bool folded = false;
  bool on_gpu = false;
};

template <class Archive>
void fields(Archive& archive, Card& card) {
  archive(card.options, card.ci, card.outline, card.folded, card.on_gpu);
}

/// Every rank reaches the same verdict, so each can simply throw it.
Card joined_cards(const std::vector<Card>& cards) {
  const Recipe recipe(cards[0].options);
  Card all = cards[0];
  for (std::size_t rank = 1; rank < cards.size(); ++rank) {
    try {
      recipe.check_same(cards[rank].options);
      if (to_bytes(cards[rank].ci) != to_bytes(all.ci))
        throw InputError("ci differs from rank 0's");
      all.outline = joined(all.outline, cards[rank].outline, recipe.task, recipe.label_names);
    } catch (const InputError& error) {
      throw InputError("rank " + std::to_string(rank) + ": " + error.what());
    }
    all.folded |= cards[rank].folded;
    all.on_gpu |= cards[rank].on_gpu;
  }
  return all;
}

/// Brings each group's rows to one rank. Their order is lost, but a bootstrap then draws by id.
Sheet regrouped(Engine& engine, Ranks& ranks, const Outline& outline, Task task,
                std::span<const ArrayView> rows) {
  std::vector<std::vector<std::uint64_t>> orders(ranks.size);
  for (std::int64_t row = 0; row < rows[group_field].rows; ++row) {
    const auto id = std::bit_cast<std::uint64_t>(double_at(rows[group_field], row) + 0.);
    orders[((id ^ id >> 32) * 0x9E3779B97F4A7C15 >> 32) % ranks.size].push_back(row);
  }
  std::vector<Bytes> messages;
  for (const std::vector<std::uint64_t>& order : orders) {
    std::vector<kernels::Column> columns;
    std::vector<ArrayView> views;
    for (const ArrayView& view : rows) {
      views.push_back(
          columns.emplace_back(engine.cpu().gather(view, order.data(), std::ssize(order))).view);
    }
    Writer writer;
    write_rows(writer, views);
    messages.push_back(std::move(writer.bytes));
  }
  Sheet sheet;
  for (const Message& message : ranks.exchange(std::move(messages))) {
    Parser parser(message.bytes);
    sheet.append(engine, host, outline, task, read_rows(parser, outline.shapes), {});
  }
  return sheet;
}

Comparison evaluate_kept(State& state, Ranks& ranks, const Outline& all, const TaskOptions& options,
                         std::span<const Number> class_order) {
  Engine& engine = state.engine();
  const Task task = state.recipe.task;
  std::vector<ArrayView> rows = state.outline.rows > 0 ? state.kept_rows() : all.empty_views();
  Sheet copy;
  if (state.outline.rows > 0 && (state.device != host || state.outline.shapes != all.shapes)) {
    copy.append(engine, host, all, task, rows, {});
    rows = copy.views();
  }
  if (all.shapes[group_field].columns > 0) {
    copy = regrouped(engine, ranks, all, task, rows);
    rows = copy.rows() > 0 ? copy.views() : all.empty_views();
  }
  Collective reader(ranks, class_order);
  return evaluate({engine, &reader, &engine.cpu(), &ranks}, NamedViews(rows, all.models).arrays,
                  options);
}

Comparison compute_on(State& state, Ranks& ranks, const ComputeOptions& options) {
  if (const auto* bootstrap = std::get_if<Bootstrap>(&options.ci);
      bootstrap && bootstrap->cluster) {
    throw InputError("over several ranks, cluster must come with each batch");
  }
  state.settle();
  const Card all =
      joined_cards(ranks.gather(Card{state.recipe.options, options.ci, state.outline,
                                     state.folds(state.outline), state.device != host}));
  const TaskOptions settled = state.options_with(options.ci, all.folded);
  Comparison result;
  if (all.folded) {
    state.fold();
    Ledger ledger;
    for (const Ledger& own : ranks.gather(state.ledger)) ledger = merge(ledger, own);
    result = state.recipe.replay(state.engine(), ledger, all.outline, options.class_order);
  } else {
    result = evaluate_kept(state, ranks, all.outline, settled, options.class_order);
  }
  state.restore_settings(result, all.folded && all.on_gpu ? Backend::cuda : Backend::cpu);
  // Until this last meeting, a rank can still tell the others that it has failed.
  ranks.gather(true);
  return result;
}

}  // namespace

Comparison compute_together(State& state, const ComputeOptions& options) {
  Ranks ranks(*options.communicator);
  if (ranks.size == 1) return state.compute(options);
  const TrimOnExit trim(state.engine());
  try {
    return compute_on(state, ranks, options);
  } catch (const std::exception& error) {
    ranks.fail(error);
    throw;
  }
}

}  // namespace cumetrics::core
