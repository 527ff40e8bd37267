// Turns JSON Lines into one JSON array as they pass, which is the format json-array.
#pragma once

#include "formats/output/sink.hpp"

namespace sievekit::detail {

class JsonArraySink final : public Sink {
 public:
  explicit JsonArraySink(std::unique_ptr<Sink> inner) : inner_(std::move(inner)) {}

  void finish(std::string_view /*late_header*/) override {
    send(is_open_ ? "\n]\n" : "[]\n");
    inner_->finish({});
  }
  void abandon() override { inner_->abandon(); }
  [[nodiscard]] bool writes_later() const override { return false; }

 private:
  Write place(std::span<const Chunk> chunks) override {
    text_.clear();
    for (std::string_view lines = body_of(chunks); !lines.empty(); lines.remove_prefix(lines.find('\n') + 1))
      text_.append(std::exchange(is_open_, true) ? ",\n" : "[\n").append(lines.substr(0, lines.find('\n')));
    if (!text_.empty()) send(text_);
    return {};
  }

  void send(std::string_view text) { inner_->write({text, inner_->checksum_of(text), 0, 0}); }

  std::unique_ptr<Sink> inner_;
  std::string text_;
  bool is_open_ = false;
};

}  // namespace sievekit::detail
