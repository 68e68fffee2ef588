/** The modules for a PostgreSQL user, a secret and an access key: each example as it stands, and a live resource that moves in. */
import { execSync } from "child_process";
import * as fs from "fs";
import * as path from "path";
import { example, movingIn, reviewedApply, setVariables, withArguments } from "./support";
import { ALL_TOOLS, GRID_ONLY, ONCE_IN_GRID, postgres, remedies, scenario, Workspace } from "../../lab";
import { blocksOf } from "../manual";
import { command } from "../policy/team";

type Held = Record<string, string>;

interface Kind {
  /** The Kubernetes Secret of the example. */
  secret: string;
  /** Whether what that Secret once held still works. */
  works: (ws: Workspace, held: Held) => Promise<boolean>;
  /** The arguments of a raw resource, the attribute of it that the Secret must get, and the arguments for moving it in. */
  raw: [body: string, attribute: string, ...more: string[]];
}

const KINDS: Record<string, Kind> = {
  "postgresql-user": {
    secret: "db",
    works: (_, { username, password }) => postgres.logsIn({ username, password }),
    raw: [
      'name = var.username\nlogin = true\npassword = "the-live-one"',
      "password",
      'current_password = "the-live-one"',
    ],
  },
  secret: {
    secret: "webhook",
    works: async (ws, { value }) => Object.values(await ws.kubernetes.secret(ws.id, "webhook")).includes(value),
    raw: ["length = 20", "result", "adopted = true"],
  },
  "iam-access-key": {
    secret: "aws",
    works: async (ws, held) => (await ws.aws.accessKeys(ws.id)).includes(held.AWS_ACCESS_KEY_ID),
    raw: ["user = aws_iam_user.ci.name", "secret"],
  },
};

const start = (ws: Workspace) => setVariables(ws, { namespace: ws.id, username: ws.id });

describe.each(Object.entries(KINDS))("%s", (kind, { secret, works, raw: [body, attribute, ...more] }) => {
  const held = (ws: Workspace) => ws.kubernetes.secret(ws.id, secret);
  const working = (ws: Workspace, ...all: Held[]) => Promise.all(all.map((one) => works(ws, one)));

  for (const name of [kind, `${kind}-keep-previous`]) {
    const keeps = name !== kind;
    // The aws provider is slow to start.
    const isSlow = kind === "iam-access-key";

    scenario(
      `${keeps ? "with" : "without"} the previous one kept, it rotates in the nightly job, and the old one ends on time`,
      async (ws) => {
        start(ws).writeHcl(example(name));
        await ws.converge();
        const first = await held(ws);
        ws.advance(91);
        await reviewedApply(ws, "--rotations-only");
        const second = await held(ws);
        expect(await working(ws, first, second)).toEqual([keeps, true]);
        if (keeps) {
          ws.advance(8);
          await reviewedApply(ws, "--rotations-only");
          expect(await working(ws, first, second)).toEqual([false, true]);
        }
        ws.writeHcl(withArguments(example(name), 'revoke = "leak"'));
        await ws.converge();
        expect(await working(ws, second, await held(ws))).toEqual([false, true]);
      },
      isSlow || !keeps ? GRID_ONLY : ALL_TOOLS,
    );

    if (name !== "postgresql-user-keep-previous") {
      scenario(
        `a live resource moves into ${name} with no new credential, and rotates later`,
        async (ws) => {
          const { before, after } = movingIn(name, example(name), body);
          start(ws).writeHcl(before);
          await ws.apply();
          const live = ws.state().resources.find((one: { name: string }) => one.name === "live")
            .instances[0].attributes;
          ws.writeHcl(withArguments(after, ...more));
          await reviewedApply(ws);
          const first = await held(ws);
          expect(Object.values(first)).toContain(live[attribute]);
          await command(ws, 0, "rotate", /^module "(\w+)"/m.exec(after)![1].replace(/^/, "module."));
          expect(await held(ws)).not.toEqual(first);
          expect(await working(ws, first, await held(ws))).toEqual([keeps, true]);
        },
        isSlow ? ONCE_IN_GRID : undefined,
      );
    }
  }
});

scenario("a call of postgresql-user switches to keeping the previous login", async (ws) => {
  start(ws).writeHcl(example("postgresql-user"));
  await ws.apply();
  const first = await ws.kubernetes.secret(ws.id, "db");
  ws.writeHcl(example("postgresql-user-keep-previous"));
  await ws.converge();
  const second = await ws.kubernetes.secret(ws.id, "db");
  const { works } = KINDS["postgresql-user"];
  expect([await works(ws, first), await works(ws, second), second.username === first.username]).toEqual([
    true,
    true,
    false,
  ]);
  ws.advance(8);
  await ws.converge();
  expect([await works(ws, first), await works(ws, second)]).toEqual([false, true]);
});

scenario("the previous login outlives a reader that could not be written", async (ws) => {
  const reader = (result: string) => `
    resource "terraform_data" "reader" {
      triggers_replace = module.user.version
      provisioner "local-exec" {
        command = "${result}"
      }
    }`;
  const text = example("postgresql-user-keep-previous").replace(".db.id]", ".db.id, terraform_data.reader.id]");
  start(ws).writeHcl(text + reader("true"));
  await ws.apply();
  const first = await ws.kubernetes.secret(ws.id, "db");
  ws.writeHcl(text + reader("false"));
  for (const days of [91, 8]) {
    ws.advance(days);
    await ws.failedApply();
  }
  const { works } = KINDS["postgresql-user"];
  expect(await works(ws, first)).toBe(true);
  ws.writeHcl(text + reader("true"));
  await ws.converge(...remedies((await ws.failedPlan()).replace(/'MODULE\.(.*?)'/g, "module.user.$1")));
  expect(await works(ws, first)).toBe(true);
  ws.advance(8);
  await ws.converge();
  expect(await works(ws, first)).toBe(false);
});

scenario(
  "an old IAM key outlives a reader that could not be written",
  async (ws) => {
    start(ws).writeHcl(example("iam-access-key"));
    await ws.apply();
    const first = await ws.kubernetes.secret(ws.id, "aws");
    ws.advance(91);
    ws.kubernetes.fail(/^PATCH \S*\/secrets\/aws/);
    await ws.failedApply();
    expect(await ws.aws.accessKeys(ws.id)).toContain(first.AWS_ACCESS_KEY_ID);
    await reviewedApply(ws);
    const { AWS_ACCESS_KEY_ID: second } = await ws.kubernetes.secret(ws.id, "aws");
    expect([await ws.aws.accessKeys(ws.id), second === first.AWS_ACCESS_KEY_ID]).toEqual([[second], false]);
  },
  ONCE_IN_GRID,
);

scenario("the manual's first call works from a git URL, with no Node", async (ws) => {
  const root = path.join(__dirname, "../../..");
  const repository = ws.file("repository");
  fs.cpSync(path.join(root, "modules"), path.join(repository, "modules"), { recursive: true });
  const git =
    "git init -q -b main && git add . && git -c user.name=test -c user.email=test@localhost commit -q -m test";
  execSync(git, { cwd: repository });
  const [{ body }] = blocksOf("docs/start/modules.md");
  const text = body.replace("<repository URL>", `file://${repository}`).replace("<commit>", "main");
  ws.writeHcl(text);
  await ws.converge();
  const first = ws.output("token");
  ws.writeHcl(text.replace("= 90", '= 90\ntrigger = "1"'));
  await reviewedApply(ws);
  expect([first.length, ws.output("token") === first]).toEqual([32, false]);
});

scenario(
  "bad input stops the plan and names the variable",
  async (ws) => {
    const bad: [module: string, variable: string, value: string][] = [
      ["secret", "rotation_days", "0.5"],
      ["secret", "length", "8"],
      ["secret", "window", "{ days = [] }"],
      ["secret", "window", '{ days = ["MONDAY"], from = "9am" }'],
      ["secret", "window", '{ days = ["MONDAY"], time_zone = "Berlin" }'],
      ["secret-keep-previous", "keep_previous_days", "0"],
      ["postgresql-user", "username", '"pg_monitor"'],
    ];
    const head = example("postgresql-user").replace(/^module [^]*/m, "");
    const call = (name: string, lines: string, i = 0) =>
      `module "m${i}" {\nsource = "./modules/${name}"\n${lines}\n}\n`;
    ws.writeHcl(head + bad.map(([name, variable, value], i) => call(name, `${variable} = ${value}`, i)).join(""));
    const output = await ws.failedPlan();
    expect(output.match(/Error: .*/g)).toEqual(bad.map(() => "Error: Invalid value for variable"));
    bad.forEach(([, variable]) => expect(output).toMatch(new RegExp(`${variable}\\S*( and \\S+)? must `)));

    ws.writeHcl(call("secret-keep-previous", "rotation_days = 5"));
    expect(await ws.failedPlan()).toContain("keep_previous_days: is longer than rotation_days");
  },
  ALL_TOOLS,
);
