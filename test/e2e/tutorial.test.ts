/**
 * Follows docs/start/tutorial.md in an empty folder. A `ts` block is `main.ts`, a `diff` block edits it, an `sh` block
 * is run, and a `text` block is what the `sh` block before it printed.
 */
import * as fs from "fs";
import * as path from "path";
import { setTimeout as sleep } from "timers/promises";
import { blocksOf, install, shellIn } from "./manual";
import { Coverage, scenario } from "../lab";

/** The pages show Terraform's wording, which OpenTofu does not share. */
const TERRAFORM_ONLY: Coverage = { grid: ["terraform"], always: ["terraform"] };

function edited(program: string, diff: string): string {
  const without = (sign: string) => diff.replace(new RegExp(`^[${sign}].*\n`, "gm"), "").replace(/^./gm, "");
  expect(program).toContain(without("+"));
  return program.replace(without("+"), () => without("-"));
}

/** Blanks times and ids. Tokens are numbered as they first appear, so it still shows which of them are the same. */
function normalizer() {
  const tokens: string[] = [];
  return (text: string): string =>
    text
      .replace(/"[A-Za-z0-9]{32}"/g, (token) => `<token ${tokens.indexOf(token) + 1 || tokens.push(token)}>`)
      .replace(/\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/g, "<id>")
      .replace(/\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\dZ)?)?/g, "<time>")
      .replace(/ +$/gm, "");
}

/** Matches a whole output, in which a line of `...` stands for any lines. */
function pattern(shown: string): RegExp {
  const escaped = shown.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`^\\s*${`${escaped}\n`.replace(/^ *\\\.\\\.\\\.\n/gm, "(?:.*\n)*?")}\\s*$`);
}

scenario(
  "the tutorial, and the plan of a due rotation, print what their pages show",
  async (ws) => {
    const folder = ws.file("tutorial");
    const main = path.join(folder, "main.ts");
    fs.mkdirSync(folder);
    const run = shellIn(ws, folder);
    const [onPage, inRun] = [normalizer(), normalizer()];
    const mismatches: string[] = [];
    const compare = (shown: string, printed: string) => {
      if (!pattern(onPage(shown)).test(inRun(printed))) {
        mismatches.push(`The page shows:\n${shown}\nThe run printed:\n${printed}`);
      }
    };

    const blocks = blocksOf("docs/start/tutorial.md");
    expect(new Set(blocks.map(({ language }) => language))).toEqual(new Set(["ts", "diff", "sh", "text"]));
    let printed = "";
    let firstStack: unknown;
    for (const { language, body } of blocks) {
      if (language === "text") {
        compare(body, printed);
      } else if (language === "sh") {
        const commands = body.replace(/^npm install .*\n/m, "");
        printed = await run(commands);
        if (commands !== body) {
          install(folder);
        } else {
          firstStack ??= JSON.parse(fs.readFileSync(`${folder}/cdktf.out/stacks/tutorial/cdk.tf.json`, "utf8"));
        }
      } else {
        fs.writeFileSync(main, language === "ts" ? body : edited(fs.readFileSync(main, "utf8"), body));
        // No reader edits within the second of the last plan, which the library would take for the same run.
        await sleep(1000);
      }
    }

    // The other page shows the tutorial's first program, once its schedule is due.
    ws.configure(firstStack);
    await ws.apply();
    ws.age(31);
    const [plan, review] = blocksOf("docs/guides/reading-a-plan.md").filter(({ language }) => language === "text");
    compare(plan.body, (await ws.run("plan", "-out=tfplan")).stdout);
    fs.writeFileSync(ws.file("plan.json"), (await ws.run("show", "-json", "tfplan")).stdout);
    compare(review.body, (await ws.cli("review", "plan.json")).stdout);

    expect(mismatches.join("\n")).toBe("");
  },
  TERRAFORM_ONLY,
);
