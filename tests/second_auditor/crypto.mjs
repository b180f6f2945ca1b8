// SPEC sections 2 and 4: hashes, signatures and dice.

import { createHash, createPublicKey, verify } from "node:crypto";
import { pack } from "./encoding.mjs";

const P = 2n ** 255n - 19n;
const Y8 = 0x05fc536d880238b13933c6d305acdfd5f098eff289f4c345b027b2c28f95e826n;

export const hash = (value) => createHash("sha256").update(pack(value)).digest();

export function isSound(key) {
  const y = BigInt(`0x${Buffer.from(key).reverse().toString("hex")}`) % 2n ** 255n;
  return y < P && ![0n, 1n, P - 1n, Y8, P - Y8].includes(y);
}

/** Node verifies with OpenSSL, whose rule is the spec's. */
export function isSigned(key, body, signature) {
  const jwk = { kty: "OKP", crv: "Ed25519", x: key.toString("base64url") };
  return verify(null, pack(body), createPublicKey({ key: jwk, format: "jwk" }), signature);
}

export const commitmentOf = (nonce, key, secret) => hash(["speedmade commitment", nonce, key, secret]);

function* stream(tag, game, secrets) {
  for (let block = 0; ; block++) yield* hash([tag, game, secrets, block]);
}

function below(bytes, n) {
  for (;;) {
    const byte = bytes.next().value;
    if (byte < 256 - (256 % n)) return byte % n;
  }
}

export const dieOf = (game, secrets) => 1 + below(stream("speedmade die", game, secrets), 6);

export function drawOf(game, secrets, seats) {
  const bytes = stream("speedmade draw", game, secrets);
  const order = [...Array(seats).keys()];
  for (let i = seats - 1; i >= 1; i--) {
    const j = below(bytes, i + 1);
    [order[i], order[j]] = [order[j], order[i]];
  }
  return order;
}
