/**
 * `--rotations-only` on seeded random values: no edit passes, and no plain rotation is refused.
 *
 * Each value is a tree of maps, lists, JSON texts and long texts that holds a rotating secret somewhere.
 * `EDIT_SEEDS=1,2,3` tries others.
 */
import * as fs from "fs";
import { isDeepStrictEqual } from "util";
import fc from "fast-check";
import { nightly, refused, releasedNightly } from "./support";
import { ALL_TOOLS, CONTROL, scenario, Workspace } from "../../lab";

const SEEDS = (process.env.EDIT_SEEDS ?? "1").split(",").map(Number);
const COUNT = 40;

/** `wrap` says how a map or a list reaches the argument: as it is, as one expression, or as a JSON text. */
type Tree = string | number | boolean | { wrap: "none" | "expression" | "json"; keys?: string[]; items: Tree[] };

const SECRET = "<secret>";
const KEYS = ["a", "b", "c", "d"];

const leaf = fc.constantFrom<Tree>("", "x", "y", 0, 443, 8443, false, true, "a b", "x".repeat(70_000));
const { tree } = fc.letrec<{ tree: Tree; child: Tree }>((tie) => ({
  tree: fc.record({
    wrap: fc.constantFrom("none" as const, "expression" as const, "json" as const),
    keys: fc.constantFrom(KEYS, undefined),
    items: fc.array(tie("child"), { minLength: 1, maxLength: 3 }),
  }),
  child: fc.oneof({ maxDepth: 3 }, leaf, tie("tree")),
}));

type Branch = Exclude<Tree, string | number | boolean>;

const branchesOf = (node: Tree): Branch[] =>
  typeof node === "object" ? [node, ...node.items.flatMap(branchesOf)] : [];

const EDITS: ((branch: Branch, other: Tree) => unknown)[] = [
  ({ items }) => items.reverse(),
  ({ items }, other) => items.push(other),
  ({ items }) => items.some((item, i) => typeof item !== "object" && item !== SECRET && items.splice(i, 1)),
  ({ items }, other) => items.splice(0, Number(typeof items[0] !== "object" && items[0] !== SECRET), other),
];

function cases(seed: number): { before: Tree; after: Tree }[] {
  const one = fc
    .tuple(tree, fc.nat(), fc.nat(), fc.constantFrom(...EDITS), leaf)
    .map(([sample, holding, edited, edit, other]) => {
      const before: Tree = JSON.parse(JSON.stringify(sample));
      const pick = (root: Tree, n: number) => branchesOf(root)[n % branchesOf(root).length];
      pick(before, holding).items.push(SECRET);
      const after: Tree = JSON.parse(JSON.stringify(before));
      edit(pick(after, edited), other);
      return { before, after };
    })
    .filter(({ before, after }) => !isDeepStrictEqual(before, after));
  return fc.sample(one, { seed, numRuns: COUNT });
}

const keyOf = ({ keys }: Branch, i: number) => keys?.[i] ?? `k${i}`;

function native(node: Tree, secret: string): string {
  if (typeof node !== "object") {
    return node === SECRET ? secret : JSON.stringify(node);
  }
  const items = node.items
    .map((item, i) => (node.keys ? `${keyOf(node, i)} = ` : "") + native(item, secret))
    .join(", ");
  const value = node.keys ? `{${items}}` : `[${items}]`;
  return node.wrap === "json" ? `jsonencode(${value})` : value;
}

function json(node: Tree, secret: string): unknown {
  if (node === SECRET || (typeof node === "object" && node.wrap !== "none")) {
    return `\${${native(node, secret)}}`;
  }
  const items = typeof node === "object" ? node.items.map((item) => json(item, secret)) : [];
  return typeof node !== "object"
    ? node
    : node.keys
      ? Object.fromEntries(items.map((item, i) => [keyOf(node, i), item]))
      : items;
}

/** The values stand in the stack's JSON, every other one in a block with `for_each`. With `inModule`, in a module of HCL. */
function write(ws: Workspace, values: Tree[], { trigger = "", inModule = false }): void {
  const bodies = values.map((value, i) => [
    `v${i}`,
    i % 2
      ? { input: json(value, "random_password.p.result") }
      : { for_each: { k: "${nonsensitive(random_password.p.result)}" }, input: json(value, "each.value") },
  ]);
  fs.mkdirSync(ws.file("m"), { recursive: true });
  const blocks = values.map((value, i) => `resource "terraform_data" "v${i}" { input = ${native(value, "var.p")} }`);
  fs.writeFileSync(ws.file("m/main.tf"), ['variable "p" {}', ...blocks].join("\n"));
  ws.configure({
    terraform: { required_providers: { random: {}, time: {} } },
    module: inModule ? { m: { source: "./m", p: "${random_password.p.result}" } } : undefined,
    resource: {
      time_rotating: { clock: { rotation_days: 30 } },
      random_password: { p: { length: 20, keepers: { due: "${time_rotating.clock.id}", trigger } } },
      terraform_data: inModule ? undefined : Object.fromEntries(bodies),
    },
  });
}

for (const seed of SEEDS) {
  const all = cases(seed);
  const plain = all.map(({ before }) => before);
  /** Half of the values are edited, and the other half the next time. */
  const half = (which: number) => all.map(({ before, after }, i) => (Math.floor(i / 2) % 2 === which ? after : before));
  const namesOf = (which: number) => all.flatMap((_, i) => (Math.floor(i / 2) % 2 === which ? [`v${i}`] : [])).sort();
  const blamed = async (ws: Workspace) => (await refused(ws)).map((line) => /(\w+): /.exec(line)?.[1]).sort();

  scenario(
    `seed ${seed}: with a schedule, a trigger or in a module, exactly the edited values are refused`,
    async (ws) => {
      write(ws, plain, {});
      await ws.apply();
      for (const trigger of ["", "1"]) {
        ws.age(trigger ? 0 : 31);
        for (const which of [0, 1]) {
          write(ws, half(which), { trigger });
          expect(await blamed(ws)).toEqual(namesOf(which));
        }
        write(ws, plain, { trigger });
        expect(await nightly(ws)).toMatch(/rotated +random_password.p/);
      }

      write(ws, plain, { trigger: "1", inModule: true });
      await ws.apply();
      ws.age(31);
      for (const which of [0, 1]) {
        write(ws, half(which), { trigger: "1", inModule: true });
        expect(await blamed(ws)).toEqual(namesOf(which));
      }
      write(ws, plain, { trigger: "1", inModule: true });
      expect(await nightly(ws)).toMatch(/rotated +random_password.p/);

      // Nothing shows that a module's values are unedited while a trigger changes.
      write(ws, plain, { trigger: "2", inModule: true });
      expect(await refused(ws)).toContain(
        "module.m.terraform_data.v0: input may have been edited, which this plan cannot show",
      );
    },
    ALL_TOOLS,
  );
}

scenario(
  "not so in 1.1.0: an edit beside a long value is applied",
  async (ws) => {
    const value = (port: number): Tree => ({ wrap: "json", items: [SECRET, port, "x".repeat(70_000)] });
    write(ws, ["x", value(443)], {});
    await ws.apply();
    ws.age(31);
    write(ws, ["x", value(8443)], {});
    expect(await refused(ws)).toEqual(["terraform_data.v1: input would change"]);
    expect(await releasedNightly(ws)).toBe(0);
  },
  CONTROL,
);
