#include "host/core/text.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace cumetrics::core {

std::string text_of(Number number) {
  std::array<char, 64> digits{};
  char* const end = digits.data() + digits.size();
  const bool whole = std::fabs(number) <= 0x1p64 && number == std::floor(number);
  const auto result = whole ? std::to_chars(digits.data(), end, number, std::chars_format::fixed)
                            : std::to_chars(digits.data(), end, static_cast<double>(number));
  return {digits.data(), result.ptr};
}

std::string quoted(std::string_view text) { return '"' + std::string(text) + '"'; }

std::string label_name(Number label, const std::vector<std::string>& names) {
  return label >= 0 && label < names.size() ? names[static_cast<std::size_t>(label)]
                                            : text_of(label);
}

std::string label_text(Number label, const std::vector<std::string>& names) {
  return names.empty() ? text_of(label) : quoted(label_name(label, names));
}

std::string listed(const std::vector<std::string>& items, std::string_view conjunction) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += i + 1 < items.size() ? ", " : " " + std::string(conjunction) + " ";
    text += items[i];
  }
  return text;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

}  // namespace cumetrics::core
