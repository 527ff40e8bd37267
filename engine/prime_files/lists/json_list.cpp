// The reader of JSON and JSON Lines, on nlohmann-json's streaming parser.
//
// A value's path is the keys and arrays that lead to it. The members are the numbers that stand in an array or
// under the key "prime", and they must all have one path. Any other value goes to the guard.
#include <charconv>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "io/rows/prime_rows.hpp"
#include "prime_files/lists/builder.hpp"
#include "prime_files/lists/numeral.hpp"
#include "prime_files/lists/readers.hpp"

namespace sievekit::detail::inline prime_files_layer {
namespace {

constexpr size_t kMaxJsonDepth = 100;

// The byte that the parser took last.
struct LastByte {
  char value = '\n';
  u64 line = 1;
};

// An input iterator over the text. A default one stands for its end.
struct TextCursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  TextInput* input = nullptr;
  LastByte* last = nullptr;

  char operator*() const { return input->waiting().front(); }
  bool operator==(const TextCursor& /*end*/) const { return input->peek() == TextInput::kEnd; }
  TextCursor& operator++() {
    *last = {**this, input->line()};
    input->skip();
    return *this;
  }
};

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

class JsonReader {
 public:
  JsonReader(TextInput& input, const Input& request, ListStore& store)
      : input_(input),
        wanted_key_(lower_case(request.column)),
        list_(input, request.pattern, store, "remove it, or name the list's key with --column") {}

  ListFindings read() {
    u64 documents = 0;
    bool is_array = false;
    while (input_.has_word()) {
      ++documents;
      is_array = input_.peek() == '[';
      const bool is_number = is_digit(static_cast<char>(input_.peek()));
      nlohmann::json::sax_parse(TextCursor{&input_, &last_}, TextCursor{}, this,
                                nlohmann::json::input_format_t::json,
                                /*strict=*/false);
      // The parser has taken one byte more, to find the end of the number.
      if (is_number && !is_space(last_.value) && !is_digit(last_.value)) refuse("this is not valid JSON");
      if (row_depth_ == 1) take_our_lines();
    }
    if (list_.is_empty() && documents != 0 && !(has_empty_array_ && !stray_)) {
      input_.refuse_at(1, wanted_key_.empty()
                              ? "this JSON has neither an array of numbers nor rows with the key 'prime'"
                              : formatted("this JSON has no numbers under the key {}", quote(wanted_key_)));
    }
    list_.finish();
    return {documents == 1 && (is_array || !is_our_row_) ? Format::json : Format::jsonl};
  }

  // The parser's events.
  bool null() { return take_value({}, "null"); }
  bool boolean(bool value) { return take_value({}, value ? "true" : "false"); }
  bool number_integer(i64 value) { return take_value({}, std::to_string(value)); }
  bool number_unsigned(u64 value) { return take_value({Numeral::Kind::whole, value}, {}); }
  bool number_float(double /*value*/, const std::string& text) { return take_value(read_numeral(text), text); }
  bool string(std::string& text) { return take_value(read_numeral(text), text); }
  static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }  // text has none

  bool start_array(size_t /*size*/) { return open(true); }
  bool start_object(size_t /*size*/) { return open(false); }

  bool key(std::string& name) {
    path_.resize(levels_.back().path_size);
    key_ = lower_case(name);
    path_.append("/").append(key_);
    return true;
  }

  bool end_array() {
    has_empty_array_ = has_empty_array_ || !levels_.back().has_values;
    close();
    return true;
  }

  // In a row, the other values are other columns. Anywhere else they may hold a member that was left out.
  bool end_object() {
    const Level& object = levels_.back();
    const bool is_row = levels_.size() == 1 || levels_[levels_.size() - 2].is_array;
    const bool has_members = members_ != object.members_before;
    if (is_row && has_members) row_depth_ = levels_.size();
    if (!has_members && row_depth_ == levels_.size() &&
        list_path_->starts_with(path_.substr(0, object.path_size) + "/"))
      refuse("this row has no prime");
    if (!(is_row && object.has_member_value)) {
      for (const auto& [word, line] : object.other_values) list_.guard().note(word, line);
    }
    close();
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& token, const nlohmann::json::exception& /*error*/) {
    if (input_.peek() == TextInput::kEnd && !levels_.empty())
      refuse("the JSON does not close; the file may be cut short");
    constexpr size_t kShown = 20;
    refuse(formatted("this is not valid JSON, near {}",
                     quote(token.substr(token.size() - std::min(token.size(), kShown)))));
  }

 private:
  // An array or object that is open.
  struct Level {
    bool is_array;
    size_t path_size;  // of the path that leads to it
    std::string key;   // the last one in that path
    u64 members_before;
    bool has_values = false;
    bool has_member_value = false;
    std::vector<std::pair<std::string, u64>> other_values{};  // with their lines
  };

  // A value that stands in an array and is no number.
  struct Stray {
    std::string path;
    u64 line;
    std::string fault;
  };

  [[noreturn]] void refuse(const std::string& cause) const { input_.refuse_at(last_.line, cause); }

  bool open(bool is_array) {
    if (levels_.size() == kMaxJsonDepth) refuse("the JSON is nested too deeply");
    if (!levels_.empty()) levels_.back().has_values = true;
    levels_.push_back({is_array, path_.size(), key_, members_});
    if (is_array) path_ += '[';
    return true;
  }

  void close() {
    path_.resize(levels_.back().path_size);
    key_ = std::move(levels_.back().key);
    levels_.pop_back();
  }

  // `text` may be empty for a whole number.
  bool take_value(const Numeral& numeral, std::string_view text) {
    const bool is_field = !levels_.empty() && !levels_.back().is_array;
    const bool may_be_member = wanted_key_.empty() ? !is_field || key_ == "prime" : key_ == wanted_key_;
    if (!levels_.empty()) levels_.back().has_values = true;
    if (may_be_member && numeral.is_whole()) {
      add_member(numeral.value);
      if (is_field) levels_.back().has_member_value = true;
    } else if (may_be_member) {
      take_stray(text, is_field);
    } else if (wanted_key_.empty()) {
      take_other_field(numeral.is_whole() ? to_string(numeral.value) : std::string(text));
    }
    return true;
  }

  void add_member(u128 member) {
    if (!list_path_) {
      if (stray_ && stray_->path == path_) input_.refuse_at(stray_->line, stray_->fault);
      list_path_ = path_;
      is_our_row_ = path_ == (list_.pattern().members() == 1 ? "/prime" : "/primes[");
    }
    if (path_ != *list_path_) refuse("a second list begins here; name the key of the primes with --column");
    list_.add(member, last_.line);
    ++members_;
  }

  void take_stray(std::string_view text, bool is_field) {
    if (is_field || path_ == list_path_) refuse(numeral_fault(text));
    stray_ = {path_, last_.line, numeral_fault(text)};
    list_.guard().note(text, last_.line);
  }

  void take_other_field(std::string text) {
    constexpr size_t kMaxRowFields = 1000;
    if (!has_digit(text)) return;
    auto& values = levels_.back().other_values;
    if (values.size() < kMaxRowFields) {
      values.emplace_back(std::move(text), last_.line);
    } else {
      list_.guard().note(text, last_.line);
    }
  }

  // Takes lines that are byte for byte what sievekit writes, several times as fast as the parser would.
  void take_our_lines() {
    if (!is_our_row_) return;
    std::array<u64, Pattern::kMaxMembers> storage{};
    const std::span row = std::span(storage).first(list_.pattern().members());
    const auto take_row_in = [&](const RowFormat& format, std::string_view& text) {
      std::string_view rest = text;
      for (size_t column = 0; column < row.size(); ++column) {
        if (!take_prefix(rest, format.before(column))) return false;
        const auto [stop, error] = std::from_chars(rest.data(), rest.data() + rest.size(), row[column]);
        if (error != std::errc{}) return false;
        rest.remove_prefix(static_cast<size_t>(stop - rest.data()));
      }
      if (!take_prefix(rest, trim(format.after()))) return false;
      text = rest;
      return true;
    };
    const auto take_row = [&](std::string_view& text) {
      return take_row_in(our_numbers_, text) || take_row_in(our_strings_, text);
    };
    while (input_.has_word()) {
      std::string_view text = input_.waiting();
      if (!take_row(text)) return;
      for (const u64 member : row) list_.add(member, input_.line());
      input_.skip(input_.waiting().size() - text.size(), 0);
    }
  }

  TextInput& input_;
  std::string wanted_key_;
  ListBuilder list_;
  RowFormat our_numbers_ = prime_row_format({Format::jsonl}, list_.pattern().members(), 0);
  RowFormat our_strings_ = prime_row_format({Format::jsonl}, list_.pattern().members(), kMax128);
  LastByte last_;
  std::vector<Level> levels_;
  std::string path_;
  std::string key_;  // the last one in the path
  std::optional<std::string> list_path_;
  std::optional<Stray> stray_;
  u64 members_ = 0;
  size_t row_depth_ = 0;  // of the objects that each hold a row, once there is one
  bool is_our_row_ = false;
  bool has_empty_array_ = false;
};

}  // namespace

ListFindings read_json_list(TextInput& input, const Input& request, ListStore& store) {
  return JsonReader(input, request, store).read();
}

}  // namespace sievekit::detail::inline prime_files_layer
