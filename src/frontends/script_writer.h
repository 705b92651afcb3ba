#pragma once

#include <tuple>

#include "frontends/unit.h"

namespace prunelint {

// The script that stands for all that a framework sends for a model. Each view is a view into `text`.
struct ModelScript {
  const DerivedText* text = nullptr;
  Regions regions;
  std::vector<std::string_view> predicates;  // These come from the model's config.
  std::string_view filter;
  std::string_view watermark;  // The framework declares its own watermark in this statement.
};

// Puts such a script together from the framework's own SQL and the user's.
class ScriptWriter {
 protected:
  enum class Part : uint8_t { kBody, kLoad, kMatch, kFilter, kWatermark, kPlumbing, kPredicate };

  // The framework's own SQL is shown at `anchor`.
  ScriptWriter(std::string_view anchor, bool upper_case) : anchor_(anchor), upper_case_(upper_case) {}

  void add(std::string_view sql) { text_.substitute(sql, anchor_); }
  // An edit takes the case of its keywords from the first word of its statement.
  void add_statement(std::string_view word, std::string_view rest) {
    add((upper_case_ ? upper_case(word) : std::string(word)).append(rest));
  }
  void add_job(const DerivedText& job);
  void add_predicate(const DerivedText& predicate);

  // Declares all that `write` adds as that part of the script.
  void mark(Part part, const auto& write) {
    const size_t begin = text_.text().size();
    write();
    marks_.emplace_back(part, begin, text_.text().size());
  }

  ModelScript finish(SourceMap& map);

  DerivedText text_;
  std::string_view anchor_;

 private:
  bool upper_case_;
  std::vector<std::tuple<Part, size_t, size_t>> marks_;
};

}  // namespace prunelint
