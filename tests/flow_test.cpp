// What the steps from facts to policy promise, whatever the rule.
#include <doctest/doctest.h>
#include <filesystem>

#include "check/findings.h"
#include "check/fix_loop.h"
#include "support/sandbox.h"
#include "text/encoding.h"
#include "workspace/disk.h"
#include "workspace/overlay.h"

namespace prunelint::testing {
namespace {

void copy_corpus(const std::string& folder) {
  std::filesystem::copy(PRUNELINT_ROOT "/corpus/" + folder, ".", std::filesystem::copy_options::recursive);
}

TEST_CASE("the output is the same for any number of threads") {
  const Sandbox sandbox;
  copy_corpus("");
  for (const std::string command :
       {"check -v", "check --diff --unsafe-fixes", "explain --format json", "graph"}) {
    const Outcome alone = run(command + " --now 2026-06-15 --jobs 1");
    CHECK(alone.out.size() > 1000);
    for (const char* jobs : {"2", "7"})
      CHECK(run(command + " --now 2026-06-15 --jobs " + jobs).out == alone.out);
  }
}

TEST_CASE("the configuration, suppressions and baseline of the first release still hold") {
  const Sandbox sandbox;
  copy_corpus("released");
  CHECK(check("").alarms() == "unbounded-update");
  const Outcome gated = check("--baseline baseline.json");
  CHECK(gated.findings().empty());
  CHECK(gated.summary("baseline_gone") == 0);
}

TEST_CASE("a configured severity holds at a CALL") {
  const Sandbox sandbox;
  write_file("schema.sql", kSchema);
  write_file("forget.sql", "CREATE PROCEDURE d.forget(lost INT64) BEGIN DELETE d.t WHERE id = lost; END;");
  write_file("call.sql", "CALL d.forget(1);");
  const std::string config = "catalog = ['schema.sql', 'forget.sql']\n";
  write_file("prunelint.toml", config);
  CHECK(check("call.sql").findings().at(0).severity == "note");
  write_file("prunelint.toml", config + "rules.unbounded-delete = 'error'");
  CHECK(check("call.sql").findings().at(0).severity == "error");
}

TEST_CASE("a fix may span files and create one, and is taken whole or not at all") {
  const auto model = std::make_shared<SourceFile>("model.sql", "one two");
  const auto config = std::make_shared<SourceFile>("config.yml", "three");
  SourceMap map(model);
  map.add_file(config);
  const auto finding_with = [&map](Edits edits) {
    return Finding{.fix = placed({{Safety::kSafe}, std::move(edits), {{"macros/new.sql", "made\n"}}}, map)};
  };
  Results found;
  found.findings = {finding_with({{model->text().substr(0, 3), "1"}, {config->text(), "3"}}),
                    finding_with({{model->text().substr(4), "clash"}, {config->text(), "clash"}}),
                    finding_with({{model->text().substr(4), "2"}})};
  const FixLoop::Outcome mended =
      FixLoop{.check_again = [](const EditedFiles& /*edited*/) { return Results(); }}.mend(found);
  CHECK(mended.results.fixed == 2);
  CHECK(mended.files.at("model.sql").text.text() == "1 2");
  CHECK(mended.files.at("config.yml").text.text() == "3");
  CHECK(mended.files.at("macros/new.sql").text.diff("macros/new.sql") ==
        "--- /dev/null\n+++ macros/new.sql\n@@ -0,0 +1,1 @@\n+made\n");
  CHECK(finding_with({{"text of no file", ""}}).fix->files.empty());
}

TEST_CASE("a store lists the files that are laid over it, and makes a new file only once") {
  const Sandbox sandbox;
  DiskFiles disk;
  disk.replace({{"macros/old.sql", std::nullopt, "old"}});
  CHECK_THROWS_AS(disk.replace({{"macros/old.sql", std::nullopt, "other"}}), InputError);
  CHECK(disk.read("macros/old.sql") == "old");
  OverlayFiles files(disk);
  files.put("macros/more/new.sql", "new");
  CHECK(files.files_below("macros") == Strings{"more/new.sql", "old.sql"});
}

TEST_CASE("text is the same whether it is decoded whole or in parts") {
  const std::string bytes(
      "\xFF\xFE"
      "a\0\x3D\xD8\x00\xDE"
      "b\0",
      10);
  for (size_t cut = 2; cut < bytes.size(); cut += 2) {
    Decoder decoder;
    const std::string start = decoder.decode("f", bytes.substr(0, cut), false);
    CHECK(start + decoder.decode("f", bytes.substr(cut), true) == "a\U0001F600b");
  }
  CHECK_THROWS_AS(Decoder().decode("f", bytes.substr(0, 6), true), FileError);
}

}  // namespace

}  // namespace prunelint::testing
