/** Modules with `for_each`, `count`, provider aliases and nesting: the commands treat each instance as a construct. */
import * as fs from "fs";
import { App, TerraformOutput, TerraformVariable } from "cdktf";
import { example, reviewedApply, setVariables } from "./support";
import * as lib from "../../../lib";
import { ZONE_RULES } from "../../../lib/calendar/zone-rules";
import { VariableWindow } from "../../../lib/core/waits/variable-window";
import { ALL_TOOLS, BOTH_TOOLS, GRID_ONLY, postgres, scenario, Workspace } from "../../lab";
import { addMissingProviders } from "../../lab/providers";
import { command, windowIn } from "../policy/team";

const HEAD = example("postgresql-user").replace(/^module [^]*/m, "");

const users = (name: string, more = "") => `${HEAD}
provider "postgresql" {
  alias     = "other"
  superuser = false
}
module "user" {
  source        = "./modules/${name}"
  for_each      = toset(["a", "b"])
  providers     = { postgresql = postgresql.other }
  username      = "\${var.username}\${each.key}"
  rotation_days = each.key == "a" ? 30 : 90
  ${more}
}
resource "kubernetes_secret_v1" "db" {
  for_each = toset(["a", "b"])
  metadata {
    namespace = var.namespace
    name      = each.key
  }
  data = { username = module.user[each.key].username, password = module.user[each.key].password }
}`;

/** Returns a function that says whose Secret has changed since its last call, and requires that all hold a live login. */
function watch(ws: Workspace, names = ["a", "b"]): () => Promise<string[]> {
  setVariables(ws, { namespace: ws.id, username: ws.id });
  const known: Record<string, string> = {};
  return async () => {
    const changed = [];
    for (const name of names) {
      const { username, password } = await ws.kubernetes.secret(ws.id, name);
      expect(await postgres.logsIn({ username, password })).toBe(true);
      changed.push(...(known[name] === password ? [] : [name]));
      known[name] = password;
    }
    return changed;
  };
}

const status = async (ws: Workspace) => JSON.parse((await ws.cli("status", "-f", "json")).stdout).credentials;

for (const name of ["postgresql-user", "postgresql-user-keep-previous"]) {
  scenario(
    `each instance of ${name} has its own row, rotation and revocation`,
    async (ws) => {
      const rotated = watch(ws);
      ws.writeHcl(users(name));
      await reviewedApply(ws);
      await rotated();
      expect((await status(ws)).map(({ path }: { path: string }) => path)).toEqual([
        'module.user["a"]/User',
        'module.user["b"]/User',
      ]);

      ws.advance(31);
      await reviewedApply(ws, "--rotations-only");
      expect(await rotated()).toEqual(["a"]);

      expect((await ws.cli("rotate", "User", "--auto-approve")).output).toContain('module.user["b"]/User');
      await command(ws, 0, "rotate", 'module.user["b"]');
      expect(await rotated()).toEqual(["b"]);

      const { username, password } = await ws.kubernetes.secret(ws.id, "a");
      await command(ws, 0, "revoke", 'module.user["a"]', "--reason", "leak");
      expect([await rotated(), await postgres.logsIn({ username, password })]).toEqual([["a"], false]);
      await ws.requireEmptyPlan();

      ws.writeHcl(users(name).replaceAll('["a", "b"]', '["a"]'));
      expect((await ws.cli("apply", "--auto-approve")).code).not.toBe(0);
      await command(ws, 0, "apply", "--allow-destroy", 'module.user["b"]');
      expect(await postgres.roles(`${ws.id}b`)).toEqual([]);
    },
    name.endsWith("keep-previous") ? BOTH_TOOLS : GRID_ONLY,
  );
}

scenario("the nightly job ships no edit of a module's argument", async (ws) => {
  const text = (length: number) =>
    `module "token" {\nsource = "./modules/secret"\nrotation_days = 30\nlength = ${length}\n}`;
  ws.writeHcl(text(20));
  await ws.apply();
  const before = ws.state();
  ws.writeHcl(text(24));
  expect((await ws.cli("apply", "--rotations-only", "--auto-approve")).code).not.toBe(0);
  expect(ws.state()).toEqual(before);
});

scenario(
  "a due rotation waits for the window and the hold, and a trigger does not",
  async (ws) => {
    const rotated = watch(ws);
    const { days, from, to, timeZone } = windowIn(33);
    const window = `window = ${JSON.stringify({ days, from, to, time_zone: timeZone })}`;
    const converge = async (...lines: string[]) => {
      ws.writeHcl(users("postgresql-user", lines.join("\n")));
      await ws.converge();
      return rotated();
    };
    await converge();
    ws.advance(31);
    expect(await converge(window)).toEqual([]);
    expect(await converge(window, 'trigger = each.key == "b" ? "now" : ""')).toEqual(["b"]);
    ws.advance(2);
    expect(await converge(window, 'trigger = each.key == "b" ? "now" : ""', "hold = true")).toEqual([]);
    expect(await converge(window, 'trigger = each.key == "b" ? "now" : ""')).toEqual(["a"]);
  },
  ALL_TOOLS,
);

scenario("a window's variable knows the time in each zone, on both sides of each change of the clocks", async (ws) => {
  const moments = [
    "01-15",
    "03-13",
    "03-15",
    "03-27",
    "03-29",
    "04-02",
    "04-05",
    "09-24",
    "09-27",
    "10-04",
    "10-30",
    "11-01",
    "11-08",
  ];
  const app = new App({ outdir: ws.file("cdktf.out") });
  const module = new lib.CredentialModule(app, "clock");
  new TerraformOutput(module, "open", { value: new VariableWindow(module).isOpen });
  new TerraformVariable(module, "now", { type: "string" });
  app.synth();
  const json = fs.readFileSync(ws.file("cdktf.out/stacks/clock/cdk.tf.json"), "utf8");
  const cases = ZONE_RULES.flatMap(({ names: [timeZone] }) =>
    moments.flatMap((day) => {
      const now = `2027-${day}T12:00:00Z`;
      const at = (minutes: number, options: Intl.DateTimeFormatOptions) =>
        new Date(Date.parse(now) + minutes * 6e4).toLocaleString("en-GB", { timeZone, ...options });
      const [from, to] = [-10, 10].map((minutes) => at(minutes, { timeStyle: "short" }));
      return { now, window: { days: [at(-10, { weekday: "long" })], from, to, time_zone: timeZone } };
    }),
  );
  cases.push({ ...cases[0], now: "2027-01-15T12:10:00Z" });
  ws.writeHcl(`
    locals {
      cases = ${JSON.stringify(cases)}
    }
    module "clock" {
      source = "./modules/clock"
      count  = length(local.cases)
      now    = local.cases[count.index].now
      window = local.cases[count.index].window
    }
    output "closed" {
      value = [for i, one in module.clock : local.cases[i] if !one.open]
    }`);
  ws.writeModule("clock", json.replaceAll("plantimestamp()", "var.now"));
  await ws.apply();
  expect(ws.output("closed")).toEqual(cases.slice(-1));
});

scenario(
  "a team's own module, nested and with count, delivers, and the command repairs the instance that failed",
  async (ws) => {
    const app = new App({ outdir: ws.file("cdktf.out") });
    const module = new lib.CredentialModule(app, "standard");
    const [name, namespace] = ["name", "namespace"].map(
      (id) => new TerraformVariable(module, id, { type: "string" }).stringValue,
    );
    new lib.OvhProvider(module, "ovh", { version: "0.37.0" });
    const engine = lib.DbEngine.ovhMongoDb({ serviceName: "p", clusterId: "c", roles: ["read@shop"] });
    new lib.RotatingDbUser(module, "User", { engine, username: name, schedule: module.addSchedule() }).deliverTo(
      lib.Delivery.kubernetesSecret({ id: "Secret", namespace, name }),
    );
    addMissingProviders(module);
    app.synth();
    ws.writeHcl('module "shop" {\nsource = "./shop"\n}');
    ws.writeModule("standard", fs.readFileSync(ws.file("cdktf.out/stacks/standard/cdk.tf.json"), "utf8"));
    fs.mkdirSync(ws.file("shop"));
    fs.writeFileSync(
      ws.file("shop/main.tf"),
      `module "user" {
        source        = "../modules/standard"
        count         = 2
        name          = "app\${count.index}"
        namespace     = "${ws.id}"
        rotation_days = 90 - 60 * count.index
      }`,
    );
    const service = ws.standIn("ovh");
    const expectLive = async (resets: string[]) => {
      for (const { name: user, password } of service.read().users) {
        expect((await ws.kubernetes.secret(ws.id, user.split("@")[0])).password).toBe(password);
      }
      expect(service.writes("reset").map((write) => /app\d/.exec(write)?.[0])).toEqual(resets);
    };
    await reviewedApply(ws);
    await expectLive([]);

    ws.advance(31);
    service.fail({ op: "reset", mode: "fail-after" });
    await ws.failedApply();
    // The nightly job cannot evaluate a module's expressions, so it cannot tell this repair from an edit.
    await command(ws, 33, "apply", "--rotations-only");
    expect(await command(ws, 0, "apply")).toMatch(/Ran the remedy .*module\.shop\.module\.user\[1\]/);
    await expectLive(["app1", "app1"]);
    await command(ws, 0, "rotate", "module.shop.module.user[0]");
    await expectLive(["app1", "app1", "app0"]);
  },
  BOTH_TOOLS,
);
