// Passes each line of standard input to Google's SQL analyzer, as a method and a request, and prints the answer.
// The analyzer is a server, which this starts on a free port of the loopback address.
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { createServer } = require("node:net");
const { dirname, join } = require("node:path");
const { createInterface } = require("node:readline");
const { promisify } = require("node:util");
const grpc = require("@grpc/grpc-js");
const { loadSync } = require("@grpc/proto-loader");

const HOST = "127.0.0.1";
const PACKAGE = join(dirname(require.resolve("@fivetrandevelopers/zetasql")), "zetasql");

async function freePort() {
  const listener = createServer().listen(0, HOST);
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

async function main() {
  const port = await freePort();
  const server = spawn(join(PACKAGE, "remote_server.so"), [HOST, `${port}`], { stdio: "ignore" });
  process.on("exit", () => server.kill());
  const definition = loadSync("local_service.proto", { enums: String, includeDirs: [join(PACKAGE, "protos")] });
  const Service = grpc.loadPackageDefinition(definition).zetasql.local_service.ZetaSqlLocalService;
  const settings = { "grpc.enable_http_proxy": 0, "grpc.initial_reconnect_backoff_ms": 100 };
  const client = new Service(`${HOST}:${port}`, grpc.credentials.createInsecure(), settings);
  const call = (method, request) => promisify(client[method]).call(client, request);
  await call("waitForReady", Date.now() + 60_000);
  for await (const line of createInterface({ input: process.stdin })) {
    const { method, request } = JSON.parse(line);
    const answer = await call(method, request).catch((error) => {
      if (error.code === grpc.status.UNAVAILABLE) throw error;
      return { refusal: error.details };
    });
    console.log(JSON.stringify(answer));
  }
  process.exit();
}

main();
