#include "reference/value.hpp"

namespace cumetrics::reference {

Request::Request(const std::string& text) : name(text.substr(0, text.find('@'))) {
  if (name.size() < text.size()) parameter = std::stold(text.substr(name.size() + 1));
}

}  // namespace cumetrics::reference
