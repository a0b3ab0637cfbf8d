// Runs tsc, and reports what it finds in the files that Biome checks too.
// tsc cannot leave out a file that another imports, so its findings are filtered instead.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const { includes } = JSON.parse(readFileSync("biome.json", "utf8")).files;
const unchecked = includes.filter((path) => path.startsWith("!")).map((path) => `${path.slice(1)}(`);

const tsc = spawnSync("tsc", ["--checkJs", "--pretty", "false"], { encoding: "utf8", maxBuffer: Infinity });
if (tsc.error) throw tsc.error;
// A finding starts at the margin, and its explanation is indented.
const findings = tsc.stdout.split(/^(?=\S)/m).filter(Boolean);
const reported = findings.filter((finding) => !unchecked.some((path) => finding.startsWith(path)));
process.stderr.write(reported.join("") + tsc.stderr);
process.exitCode = reported.length > 0 || (tsc.status !== 0 && findings.length === 0) ? 1 : 0;
