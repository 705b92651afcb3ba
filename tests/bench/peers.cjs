// Usage: node peers.cjs bq2cst|zetasql LIST
// Parses the files named in LIST, one to a line, and prints the CPU seconds and how many were accepted.
const { spawn } = require("node:child_process");
const fs = require("node:fs");
const net = require("node:net");
const path = require("node:path");
const { promisify } = require("node:util");

const CLOCK_TICKS_PER_SECOND = 100;

/** @param {string[]} texts @param {(text: string) => unknown} parse */
async function countAccepted(texts, parse) {
  let accepted = 0;
  for (const text of texts) {
    try {
      await parse(text);
      accepted += 1;
    } catch {
      // A refusal still counts towards the time.
    }
  }
  return accepted;
}

/** @param {string[]} texts */
async function bq2cst(texts) {
  const { parse } = require("bq2cst");
  const start = process.cpuUsage();
  const accepted = await countAccepted(texts, parse);
  const { user, system } = process.cpuUsage(start);
  return { seconds: (user + system) / 1e6, accepted };
}

async function freeLoopbackPort() {
  const probe = net.createServer();
  await new Promise((resolve) => probe.listen(0, "127.0.0.1", resolve));
  const { port } = probe.address();
  await new Promise((resolve) => probe.close(resolve));
  return port;
}

/** @param {number} pid */
function cpuSecondsOf(pid) {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) / CLOCK_TICKS_PER_SECOND;
}

/** Only the server's time counts, not that of this client. @param {string[]} texts */
async function zetasql(texts) {
  const { LanguageOptions, ZetaSQLClient } = require("@fivetrandevelopers/zetasql");
  const folder = path.dirname(require.resolve("@fivetrandevelopers/zetasql"));
  const binary = path.join(folder, "zetasql", process.arch === "x64" ? "remote_server.so" : "remote_server_arm.so");
  const port = await freeLoopbackPort();
  const server = spawn(binary, ["127.0.0.1", String(port)], { stdio: "ignore" });
  try {
    ZetaSQLClient.HOST = "127.0.0.1";
    ZetaSQLClient.init(port);
    if (!(await ZetaSQLClient.getInstance().testConnection())) throw new Error("the ZetaSQL server did not start");
    const options = (await new LanguageOptions().enableMaximumLanguageFeatures()).serialize();
    const parse = promisify(ZetaSQLClient.API.parse.bind(ZetaSQLClient.API));
    const start = cpuSecondsOf(server.pid);
    const accepted = await countAccepted(texts, (sqlStatement) => parse({ sqlStatement, options, allowScript: true }));
    return { seconds: cpuSecondsOf(server.pid) - start, accepted };
  } finally {
    ZetaSQLClient.API?.close();
    server.kill();
  }
}

const [peer, list] = process.argv.slice(2);
const files = fs.readFileSync(list, "utf8").split("\n").filter(Boolean);
({ bq2cst, zetasql })[peer](files.map((file) => fs.readFileSync(file, "utf8"))).then((result) => {
  console.log(JSON.stringify(result));
});
