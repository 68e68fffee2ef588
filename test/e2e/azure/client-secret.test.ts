/** A client secret's end date, adoption and revocation, on the real azuread provider against a fake of Entra ID. */
import { TerraformOutput, TerraformStack, TerraformVariable } from "cdktf";
import { azure, days, STRATEGIES } from "./support";
import {
  Duration,
  Hcl,
  Moved,
  RawResource,
  RotatingClientSecret,
  RotatingClientSecretProps,
  RotationSchedule,
  RotationStrategy,
} from "../../../lib";
import { ONCE_IN_GRID, GRID_ONLY, remedies, scenario, Workspace } from "../../lab";
import { azuread } from "../../lab/fakes/entra";

/** Secrets of the applications of the same names. Each one's fields are an output. */
function site(ws: Workspace) {
  const { entra, advance } = azure(ws);
  const create = (stack: TerraformStack, name: string, props: Partial<RotatingClientSecretProps>, id = name) => {
    const secret = new RotatingClientSecret(stack, id, {
      application: entra.application(name),
      acceptExpiry: !props.schedule,
      ...props,
    });
    const value = Object.fromEntries(Object.entries(secret.fields).map(([key, field]) => [key, field.unsafeUnwrap()]));
    new TerraformOutput(stack, `${name}_env`, { value, sensitive: true });
    return secret;
  };
  const held = (...names: string[]) => names.map((name) => ws.output(`${name}_env`));
  return { entra, advance, create, held, logins: (envs: Record<string, string>[]) => envs.map((e) => entra.login(e)) };
}

const names = Object.keys(STRATEGIES);
const each = Object.entries(STRATEGIES);

scenario(
  "a secret outlasts a period that is lengthened, and survives a move",
  async (ws) => {
    const { entra, advance, create, held, logins } = site(ws);
    const synth = (every: number, validity: number, { moved = false, revoke = undefined as string | undefined } = {}) =>
      ws.synth((stack) => {
        const provider = azuread(stack, "tenant");
        const number = (id: string, value: number) => new TerraformVariable(stack, id, { default: value }).numberValue;
        const schedule = new RotationSchedule(stack, "Schedule", { every: days(number("every", every)), revoke });
        const props = {
          provider,
          schedule,
          validity: days(number("validity", validity)),
          displayName: `${every} days`,
        };
        for (const [name, strategy] of each) {
          const all = { ...props, strategy, propagationDelay: Duration.seconds(1) };
          const secret = create(stack, name, all, moved ? `new-${name}` : name);
          if (moved) {
            Moved.from(secret, name);
          }
        }
      });
    synth(30, 60);
    await ws.converge();
    const first = held(...names);

    advance(20);
    synth(50, 60, { moved: true });
    await ws.converge();
    expect(held(...names)).toEqual(first);

    synth(90, 60, { moved: true });
    expect(await ws.failedPlan()).toContain(
      "Stack/new-inplace: validity: a client secret would expire while it is in use",
    );

    synth(90, 120, { moved: true });
    await ws.converge();
    const second = held(...names);
    expect(names.map((name) => entra.daysLeft(name))).toEqual([[120], [120], [40, 120]]);
    expect(entra.application("kept").passwords.map(({ displayName }) => displayName)).toEqual(["30 days", "90 days"]);

    synth(90, 120, { moved: true, revoke: "leak" });
    await ws.converge();
    expect(logins([...first, ...second])).toEqual(Array(6).fill("AADSTS7000215"));

    // One that is deleted by hand comes back with the whole validity.
    advance(10);
    names.forEach((name) => (entra.application(name).passwords = []));
    await ws.converge();
    expect(names.map((name) => entra.daysLeft(name))).toEqual([[120], [120], [120]]);
    expect(logins(held(...names))).toEqual(["ok", "ok", "ok"]);
  },
  GRID_ONLY,
);

scenario(
  "with no period, plans warn before the end and stop after it; with one, a late apply rotates",
  async (ws) => {
    const { advance, create, held, logins } = site(ws);
    const staged = RotationStrategy.keepPrevious({ duration: days(7), activateAfter: days(1) });
    const all = [...names, "staged", "late"];
    ws.synth((stack) => {
      azuread(stack);
      const validity = days(60);
      Object.entries({ ...STRATEGIES, staged }).forEach(([name, strategy]) =>
        create(stack, name, { strategy, validity }),
      );
      const schedule = new RotationSchedule(stack, "Schedule", { every: days(50) });
      create(stack, "late", { schedule, validity, strategy: STRATEGIES.overlap });
    });
    // OpenTofu also warns of the deprecated end_date_relative in ignore_changes.
    expect(await ws.apply()).not.toMatch(/Warning: (?!Deprecated attribute)/);

    advance(45);
    const warned = await ws.run("plan", "-detailed-exitcode");
    expect([warned.code, warned.output.match(/\w+(?=: schedule: the client secret expires at)/g)?.sort()]).toEqual([
      0,
      [...names, "staged"].sort(),
    ]);

    advance(16);
    expect(new Set(logins(held(...all)))).toEqual(new Set(["AADSTS7000222"]));
    const stop = await ws.failedPlan();
    expect(stop).toContain("Stack/inplace: the client secret expired at 20");
    expect(remedies(stop)).toHaveLength(4);
    await ws.plan("-parallelism=1", ...remedies(stop));
    await ws.apply("saved.plan");
    expect(logins(held(...names, "late"))).toEqual(["ok", "ok", "ok", "ok"]);
    advance(2);
    await ws.converge();
    expect(logins(held("staged"))).toEqual(["ok"]);
  },
  GRID_ONLY,
);

scenario(
  "an adopted secret stays, with its own end date, until the next rotation",
  async (ws) => {
    const { entra, create, held, logins } = site(ws);
    const soon = new Date(Date.now() + 10 * 864e5).toISOString().replace(/\.\d+/, "");
    const live = [
      { end_date: soon, display_name: "by hand" },
      { end_date_relative: "2400h", rotate_when_changed: { year: "2026" } },
      { rotate_when_changed: { year: "2026" } },
    ];
    ws.synth((stack) => {
      azuread(stack);
      names.forEach((name, i) => {
        const body = { application_id: `/applications/${entra.application(name).id}`, ...live[i] };
        new RawResource(stack, `old_${name}`, { type: "azuread_application_password", body });
      });
    });
    await ws.apply();
    const before = names.map((name) => entra.application(name).passwords[0].secretText);

    const synth = (adopting: boolean, trigger?: string) =>
      ws.synth((stack) => {
        azuread(stack);
        const schedule = new RotationSchedule(stack, "Schedule", { every: days(30), trigger });
        for (const [name, strategy] of each) {
          const adopt = adopting ? { address: `azuread_application_password.old_${name}` } : undefined;
          const { id, clientId } = entra.application(name);
          const token = new TerraformVariable(stack, `${name}_id`, { default: `/applications/${id}` }).stringValue;
          create(stack, name, { schedule, strategy, adopt, application: { id: token, clientId } });
        }
      });
    synth(true);
    await ws.apply();
    synth(false);
    const { code, output } = await ws.run("plan", "-detailed-exitcode");
    expect([code, output.match(/\w+(?=: schedule: the client secret expires at)/g)]).toEqual([0, ["inplace"]]);
    expect(held(...names).map((env) => env.AZURE_CLIENT_SECRET)).toEqual(before);

    synth(false, "now");
    await ws.converge();
    expect(names.map((name) => entra.daysLeft(name))).toEqual([[730], [730], [730, 730]]);
    expect(logins(held(...names))).toEqual(["ok", "ok", "ok"]);
    expect(held(...names).filter((env) => before.includes(env.AZURE_CLIENT_SECRET))).toEqual([]);
  },
  GRID_ONLY,
);

scenario(
  "another application gets the next secret, and the current one keeps its client ID",
  async (ws) => {
    const { entra, advance, create, held, logins } = site(ws);
    const strategy = RotationStrategy.keepPrevious({ duration: days(7), activateAfter: days(1) });
    const synth = (name: string) =>
      ws.synth((stack) => (azuread(stack), create(stack, "app", { strategy, application: entra.application(name) })));
    synth("one");
    await ws.apply();
    const first = held("app");
    synth("two");
    await ws.converge();
    expect(held("app")).toEqual(first);
    advance(2);
    await ws.converge();
    expect(held("app")[0].AZURE_CLIENT_ID).toBe(entra.application("two").clientId);
    expect(logins([...first, ...held("app")])).toEqual(["ok", "ok"]);
  },
  GRID_ONLY,
);

scenario(
  "raw: an end date from the plan's time never settles, end_date_relative is not sent, and expiry plans nothing",
  async (ws) => {
    const { entra, advance } = azure(ws);
    const ends = {
      moving: { end_date: Hcl.of`timeadd(plantimestamp(), "240h")` },
      relative: { end_date_relative: "240h" },
    };
    ws.synth((stack) => {
      azuread(stack);
      for (const [name, end] of Object.entries(ends)) {
        const body = { application_id: `/applications/${entra.application(name).id}`, ...end };
        new RawResource(stack, name, { type: "azuread_application_password", body });
      }
    });
    await ws.apply();
    expect(entra.daysLeft("relative")).toEqual([730]);
    entra.application("relative").passwords[0].endDateTime = "2020-01-01T00:00:00Z";
    advance(1);
    expect(await ws.plan()).toEqual(["replace azuread_application_password.moving"]);
  },
  ONCE_IN_GRID,
);
