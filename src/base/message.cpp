#include "base/message.hpp"

#include <sstream>

namespace margent {

std::string message_of(std::initializer_list<MessagePart> parts) {
  std::ostringstream text;
  text.precision(8);
  for (const MessagePart& part : parts) {
    std::visit([&](auto value) { text << value; }, part.value);
  }
  return text.str();
}

}  // namespace margent
