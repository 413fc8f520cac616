// Fills dist/ with the module that the server serves, the contract's types, and the module's own declarations.
// tsc writes those from the module's JSDoc, and fails if the module does not agree with the contract.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import openapiTS, { astToString } from "openapi-typescript";

const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
const contract = new URL("../../openapi.yaml", import.meta.url);

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
copyFileSync("../../api/blackjack/web/static/client.js", "dist/client.js");
writeFileSync("dist/contract.d.ts", astToString(await openapiTS(contract, { silent: true })));
execFileSync(process.execPath, [tsc], { stdio: "inherit" });
