// Turns JSON Lines into one JSON array as they pass, which is the format json.
#pragma once

#include "io/output/sink.hpp"

namespace sievekit::detail {

// What ends an array, with rows or without any.
constexpr std::string_view json_array_ending(bool has_rows) { return has_rows ? "\n]\n" : "[]\n"; }

class JsonArraySink final : public Sink {
 public:
  explicit JsonArraySink(std::unique_ptr<Sink> inner) : inner_(std::move(inner)) { resume_at(inner_->at()); }

  void finish(std::string_view /*late_header*/) override {
    inner_->write_ending(json_array_ending(has_rows()));
    inner_->finish({});
  }
  void abandon() override { inner_->abandon(); }
  [[nodiscard]] bool writes_later() const override { return false; }
  [[nodiscard]] u64 finished_body_bytes() const override {
    return inner_->at().body_bytes + json_array_ending(has_rows()).size();
  }

 private:
  [[nodiscard]] bool has_rows() const { return inner_->at().body_bytes != 0; }

  // A row comes with the separator before it, so that a chunk needs no word from the next.
  Write place(std::span<const Chunk> chunks) override {
    for (const Chunk& chunk : chunks) {
      text_.clear();
      for (std::string_view lines = chunk.body; !lines.empty();) {
        const size_t row_size = lines.find('\n');
        text_.append(",\n").append(lines.substr(0, row_size));
        lines.remove_prefix(row_size + 1);
      }
      if (!has_rows() && !text_.empty()) text_.front() = '[';
      inner_->write({text_, inner_->checksum_of(text_), chunk.covered, chunk.rows});
    }
    return {};
  }

  std::unique_ptr<Sink> inner_;
  std::string text_;
};

}  // namespace sievekit::detail
