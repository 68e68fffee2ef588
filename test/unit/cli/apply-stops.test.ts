/** What `apply` makes of programs and backends that the lab does not have. */
import { spawnSync } from "child_process";
import * as fs from "fs";
import * as os from "os";
import * as path from "path";
import { inCycle } from "../../../lib/cli/apply/stops";

const NODES = ["terraform_data.a (destroy)", "terraform_data.b", "terraform_data.c[0] (destroy)"];

test.each([
  ["on one line", { summary: `Cycle: ${NODES.join(", ")}` }],
  ["with a node on each line", { summary: `Cycle:\n  ${NODES.join("\n  ")}` }],
  ["in the error's detail", { summary: "Cycle", detail: `  ${NODES.join(",\n  ")}` }],
])("a cycle is read %s", (_, error) => {
  const markers = ["a", "b", "c", "d"].map((name) => `terraform_data.${name}`);
  expect(inCycle([{ severity: "error", ...error }], markers)).toEqual([markers[0], markers[2]]);
});

test.each([
  ["cloud", true],
  ["remote", true],
  ["s3", false],
])("with the backend %s, the note on remote runs comes first: %s", (type, isNoted) => {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), "apply-"));
  fs.mkdirSync(path.join(dir, ".terraform"));
  fs.writeFileSync(path.join(dir, "main.tf"), "");
  fs.writeFileSync(path.join(dir, ".terraform/terraform.tfstate"), JSON.stringify({ backend: { type } }));
  const main = path.join(__dirname, "../../../lib/cli/main.ts");
  const env = { ...process.env, TERRAFORM_BINARY_NAME: "false" };
  const { stderr } = spawnSync(process.execPath, ["--require", "tsx/cjs", main, "apply", dir], {
    env,
    encoding: "utf8",
  });
  fs.rmSync(dir, { recursive: true });
  expect(/^[^\n]*execution mode to be Local/.test(stderr)).toBe(isNoted);
  expect(stderr).toContain("the plan failed");
});
