#pragma once

#include "host/core/catalog.hpp"

// What the parser of names reads from the catalog.
namespace cumetrics::core {

/// In the order of the documentation.
const std::vector<Definition>& definitions();

const std::vector<std::string>& default_metrics(Task task);

}  // namespace cumetrics::core
