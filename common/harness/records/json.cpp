#include "harness/records/json.hpp"

#include <map>

#include "core/text/text.hpp"

namespace amasia {
namespace {

/// The library's own builders search an object for each name that they add. The one that can limit the depth also goes
/// through a whole list for each object in it.
class JsonBuilder final : public Json::json_sax_t {
 public:
  explicit JsonBuilder(std::size_t text_bytes) : text_bytes_(text_bytes) {}

  Json take() { return std::move(open_.front().items.front()); }

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& value) override { return add(std::move(value)); }

  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_array() override { return add(close().items); }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool end_object() override { return add(object_of(close().members)); }

  bool key(string_t& name) override {
    open_.back().members.emplace_back(std::move(name), nullptr);
    return true;
  }

  bool parse_error(std::size_t byte, const std::string& /*token*/, const Json::exception& error) override {
    throw InputError(byte > text_bytes_ ? "it is truncated" : "it is malformed JSON: " + cause_of(error));
  }

 private:
  /// An array or an object.
  struct Container {
    Json::array_t items;
    JsonMembers members;
  };

  bool add(Json value) {
    auto& [items, members] = open_.back();
    (members.empty() ? items.emplace_back() : members.back().second) = std::move(value);
    return true;
  }

  bool open() {
    constexpr std::size_t kDeepest = 32;
    if (open_.size() > kDeepest) throw InputError("it is nested too deeply");
    open_.emplace_back();
    return true;
  }

  Container close() {
    Container last = std::move(open_.back());
    open_.pop_back();
    return last;
  }

  std::size_t text_bytes_;
  std::vector<Container> open_{1};  ///< the first gets the whole document
};

}  // namespace

Json object_of(JsonMembers members) {
  Json::object_t object;
  object.reserve(members.size());
  std::map<std::string_view, Json*> values;
  for (auto& [name, value] : members) {
    Json*& place = values[name];
    if (place == nullptr) place = &object.emplace_back(name, nullptr).second;
    *place = std::move(value);
  }
  return object;
}

Json parse_json(std::string_view text) {
  if (text.empty()) throw InputError("it is empty");
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) throw InputError("it is UTF-16: save it as UTF-8");
  JsonBuilder builder(text.size());
  Json::sax_parse(text, &builder);
  return builder.take();
}

std::string cause_of(const std::exception& error) {
  constexpr std::size_t kLongest = 400;
  const std::string_view message = error.what();
  return abridged(message.starts_with("[json") ? message.substr(message.find("] ") + 2) : message, kLongest);
}

}  // namespace amasia
