#include "frontends/script_writer.h"

namespace prunelint {

void ScriptWriter::add_job(const DerivedText& job) {
  text_.copy_from(job);
  add("\n;\n");
}

void ScriptWriter::add_predicate(const DerivedText& predicate) {
  const DerivedText::Ends ends = predicate.origins_of(predicate.text());
  text_.substitute("(", ends.first.substr(0, 0));
  mark(Part::kPredicate, [&] { text_.copy_from(predicate); });
  text_.substitute(")", ends.last.substr(ends.last.size()));
}

ModelScript ScriptWriter::finish(SourceMap& map) {
  ModelScript script{&map.adopt(std::move(text_))};
  for (const auto& [part, begin, end] : marks_) {
    const std::string_view view = script.text->text().substr(begin, end - begin);
    switch (part) {
      case Part::kBody: script.regions.body = view; break;
      case Part::kLoad: script.regions.load = view; break;
      case Part::kMatch: script.regions.match = view; break;
      case Part::kFilter: script.filter = view; break;
      case Part::kWatermark: script.watermark = view; break;
      case Part::kPlumbing: script.regions.plumbing.push_back(view); break;
      case Part::kPredicate: script.predicates.push_back(view); break;
    }
  }
  return script;
}

}  // namespace prunelint
