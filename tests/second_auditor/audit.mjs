// A second auditor, written from protocol/SPEC.md, docs/rules.md and docs/boards.md alone. It shares no code
// with the first, and needs only Node's own modules.
//
//   node audit.mjs FILE...         prints {"outcomes": […]}, one for each of up to two logs and any proofs
//   node audit.mjs --index INDEX   prints one such line for each vector of the index

import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { audit } from "./verdicts.mjs";

function report(paths) {
  const outcomes = audit(paths.map((path) => readFileSync(path)));
  // A proof may name an entry beyond 2⁵³, which JSON.stringify can only write as a string.
  console.log(JSON.stringify({ outcomes }, (_, value) => (typeof value === "bigint" ? `${value}` : value)));
}

const args = process.argv.slice(2);
if (args.length === 2 && args[0] === "--index") {
  for (const { files, proofs = [] } of JSON.parse(readFileSync(args[1], "utf8"))) {
    report([...files, ...proofs].map((file) => join(dirname(args[1]), file)));
  }
} else if (args.length > 0) {
  report(args);
} else {
  console.error("usage: node audit.mjs FILE... | --index INDEX");
  process.exitCode = 2;
}
