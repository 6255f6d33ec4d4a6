#pragma once

#include <cumetrics/options.hpp>

#include <string>
#include <string_view>
#include <vector>

// Pieces of messages.
namespace cumetrics::core {

/// The shortest digits that identify the number.
std::string text_of(Number number);

std::string quoted(std::string_view text);

/// A label, which may be a code for one of `names`: as a report has it, and as a message does.
std::string label_name(Number label, const std::vector<std::string>& names);
std::string label_text(Number label, const std::vector<std::string>& names);

/// "a", "a and b", "a, b and c".
std::string listed(const std::vector<std::string>& items, std::string_view conjunction = "and");

/// "1 row", "2 rows".
std::string counted(std::int64_t count, std::string_view noun);

}  // namespace cumetrics::core
