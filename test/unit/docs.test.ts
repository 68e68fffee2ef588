/** Every TypeScript block of the manual compiles under `strict`, as a module in which `app` and `stack` exist. */
import * as fs from "fs";
import * as path from "path";
import { TerraformStack, Testing } from "cdktf";
import { compileErrors } from "./compile";
import { DbEngine, Delivery, Duration, RotatingDbUser, RotationSchedule } from "../../lib";

const root = path.join(__dirname, "../..");
const pages = [
  "README.md",
  "CHANGELOG.md",
  "CONTRIBUTING.md",
  ...fs
    .readdirSync(path.join(root, "docs"), { recursive: true, encoding: "utf8" })
    .flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
const read = (page: string) => fs.readFileSync(path.join(root, page), "utf8");

test("every TypeScript block compiles", () => {
  const blocks = pages.flatMap((page) =>
    [...read(page).matchAll(/^ *```(?:ts|typescript)\n(.*?)^ *```/gms)].map((match): [string, string] => [
      `${page}.${read(page).slice(0, match.index).split("\n").length}`,
      match[1],
    ]),
  );
  expect(blocks).not.toEqual([]);
  expect(compileErrors(blocks)).toBe("");
});

test.each(pages)("the links of %s lead somewhere", (page) => {
  const slug = (heading: string) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replace(/ /g, "-");
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].filter(([, file, anchor]) => {
    const target = file ? path.join(path.dirname(page), file) : page;
    const headings = () => [...read(target).matchAll(/^#+ (.*)/gm)].map((match) => slug(match[1]));
    return !fs.existsSync(path.join(root, target)) || (anchor && target !== "API.md" && !headings().includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the JSON in docs/reference/architecture.md is what its program emits", () => {
  const stack = new TerraformStack(Testing.app(), "Stack");
  const schedule = new RotationSchedule(stack, "Monthly", { every: Duration.days(30) });
  const user = new RotatingDbUser(stack, "App", { engine: DbEngine.postgreSql(), username: "app", schedule });
  user.deliverTo(Delivery.kubernetesSecret({ namespace: "shop", name: "db" }));
  const { resource, variable } = JSON.parse(Testing.synth(stack));

  const blocks = [...read("docs/reference/architecture.md").matchAll(/^```json\n(.*?)^```/gms)].map(([, text]) =>
    JSON.parse(text),
  );
  expect(JSON.parse(variable.credential_lifecycle_description.default)).toMatchObject(blocks.pop());
  expect(blocks).not.toEqual([]);
  blocks.forEach((block) => expect(resource).toMatchObject(block));
});
