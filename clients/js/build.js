// Starts dist/ with the module that the server serves. The `build` script then adds the contract's types, and tsc
// writes the module's own declarations from its JSDoc. tsc fails if the module does not agree with the contract.

import { copyFileSync, mkdirSync, rmSync } from "node:fs";

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
copyFileSync("../../api/blackjack/web/static/client.js", "dist/client.js");
