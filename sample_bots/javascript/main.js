// Connects to the referee and passes each request to the strategy in strategy.js.
import { fileURLToPath } from "node:url";
import grpc from "@grpc/grpc-js";
import protoLoader from "@grpc/proto-loader";
import { Strategy } from "./strategy.js";

const { HANSA_ADDRESS: address, HANSA_TOKEN: token } = process.env;
if (!address || !token) {
  console.error(
    "Set HANSA_ADDRESS and HANSA_TOKEN as `hansa play external greedy greedy` prints them.",
  );
  process.exit(1);
}

// Fields are in camelCase and always present, and enum values are names such as "VERB_PLACE".
const definition = protoLoader.loadSync("hansa/v1/referee.proto", {
  includeDirs: [fileURLToPath(new URL("proto", import.meta.url))],
  enums: String,
  defaults: true,
});
const { Referee } = grpc.loadPackageDefinition(definition).hansa.v1;
const referee = new Referee(address, grpc.credentials.createInsecure(), {
  "grpc.enable_http_proxy": 0, // a local address must not go through a proxy
});
const metadata = new grpc.Metadata();
metadata.set("hansa-keep-setup", "1"); // the large setup is sent again only if it changes
const stream = referee.play(metadata);

let setup, strategy;
stream.on("data", ({ gameStart, request }) => {
  if (gameStart) {
    setup = gameStart.setup ?? setup;
    strategy = new Strategy({ ...gameStart, setup });
  } else if (request) {
    stream.write({ reply: { number: request.number, actions: [strategy.choose(request)] } });
  }
});
stream.on("error", (error) => {
  const refereeLeft =
    strategy && [grpc.status.UNAVAILABLE, grpc.status.CANCELLED].includes(error.code);
  if (!refereeLeft) {
    console.error(`Cannot play at ${address}: ${error.details}`);
    process.exitCode = 1;
  }
});
stream.on("status", () => referee.close());
stream.write({ hello: { protocol: 1, token } });
