/** What reaches a Secret, and what a rotation's own inputs may be. */
import { Password } from "@cdktf/provider-random/lib/password";
import { TerraformOutput, TerraformStack, TerraformVariable } from "cdktf";
import { applies, mended, printed, secret, strategyOf } from "./support";
import * as lib from "../../../lib";
import { ALL_TOOLS, confirmed, scenario, Workspace } from "../../lab";
import { MOUNT as mount, Vault } from "../../lab/vault";
import { lastRelease, Library } from "../../releases/releases";

const vault = Vault.forThisFile();

const text = (stack: TerraformStack, name: string) => new TerraformVariable(stack, name, { default: "" }).stringValue;

function token(ws: Workspace, library: Library, build: (stack: TerraformStack) => [lib.RotatingSecretProps, object?]) {
  ws.synth((stack) => {
    const [props, content] = build(stack);
    new library.RotatingSecret(stack, "Token", props).deliverTo(
      library.Delivery.kubernetesSecret({ namespace: ws.id, name: "db", ...content }),
    );
  });
  return ws;
}

mended("a key that is given an empty value does not keep an old secret", {
  async steps(ws, library) {
    await token(ws, library, () => [{}, { keys: { value: "value", LEGACY: "value" } }]).apply();
    const keys = { value: "value" };
    await applies(
      token(ws, library, (stack) => [{ trigger: "2" }, { keys, extra: { LEGACY: text(stack, "legacy") } }]),
    );
    const { value, LEGACY } = await secret(ws);
    return { isStale: LEGACY !== value && LEGACY !== "", isRefused: printed(ws).includes("is empty") };
  },
  released: { isStale: true, isRefused: false },
  now: { isStale: false, isRefused: true },
});

/** A `RotatingCredential` with `keepPrevious`, whose Secret has a template that is a variable. */
function own(ws: Workspace, library: Library, { trigger = "1", length = 20 }) {
  ws.synth((stack) => {
    const factory: lib.ICredentialFactory = {
      create(scope) {
        const resource = new Password(scope, "Token", { length, special: false });
        return { resource, secrets: { value: library.SecretValue.fromToken(resource.result) } };
      },
    };
    const strategy = strategyOf(library, "keepPrevious");
    const content = { keys: { value: "value" }, templates: { late: text(stack, "template") } };
    new library.RotatingCredential(stack, "Own", { factory, strategy, trigger }).deliverTo(
      library.Delivery.kubernetesSecret({ namespace: ws.id, name: "db", ...content }),
    );
  });
  ws.env.TF_VAR_template = "{{previous_value}}";
  return ws;
}

mended("a template that is a token gets the previous value, and an unknown placeholder stops the plan", {
  async steps(ws, library) {
    await own(ws, library, {}).apply();
    const old = await secret(ws);
    await own(ws, library, { trigger: "2" }).converge();
    const late = (await secret(ws)).late.replace(old.value, "the old value");
    ws.env.TF_VAR_template = "{{pasword}}";
    return { late, plans: (await ws.run("plan")).ok };
  },
  released: { late: "{{previous_value}}", plans: true },
  now: { late: "the old value", plans: false },
});

mended("an edit that forces a replacement does not end the live generations", {
  async steps(ws, library) {
    await own(ws, library, {}).apply();
    await own(ws, library, { trigger: "2" }).apply();
    const { value } = await secret(ws);
    const applied = await applies(own(ws, library, { trigger: "2", length: 30 }));
    return { applied, isKept: JSON.stringify(ws.state()).includes(value) };
  },
  released: { applied: true, isKept: false },
  now: { applied: false, isKept: true },
  async afterwards(ws) {
    expect(await confirmed(ws)).toContain("this plan replaces a live generation");
    expect((await secret(ws)).value).toHaveLength(30);
  },
  coverage: ALL_TOOLS,
});

mended("with an identity, a replacement that keeps the resource's id changes the version", {
  async steps(ws, { Credential, Rotation, SecretValue }) {
    ws.synth((stack) => {
      // The id of a random_password is always "none".
      const resource = new Password(stack, "Token", { length: 20 });
      const { version } = new Credential(stack, "App", {
        resource,
        rotation: new Rotation(stack, "Rotation"),
        replace: true,
        identity: resource.bcryptHash,
        secrets: { token: SecretValue.fromToken(resource.result) },
      });
      new TerraformOutput(stack, "version", { value: version });
    });
    await ws.apply();
    const before = ws.output("version");
    // A run that ends after the resource, so that no later one sees its id as unknown.
    await ws.apply("-replace=random_password.Token", "-target=random_password.Token");
    await ws.converge();
    return { changed: ws.output("version") !== before };
  },
  released: { changed: false },
  now: { changed: true },
});

mended("removing a store does not empty the Secret", {
  async steps(ws, library) {
    for (const passwordStore of [undefined, library.PasswordStore.vault({ mount, path: ws.id }), undefined]) {
      await applies(token(ws, library, (stack) => (vault.provider(stack), [{ passwordStore }])));
    }
    return { keys: Object.keys(await secret(ws)) };
  },
  released: { keys: [] as string[] },
  now: { keys: ["value"] },
  async afterwards(ws) {
    const old = await secret(ws);
    expect(await confirmed(ws)).toContain("the provider empties a Secret when it stops being write-only");
    expect((await secret(ws)).value).toMatch(new RegExp(`^(?!${old.value})\\w+$`));
  },
});

mended("a revoke that is a variable revokes nothing when it is empty again", {
  async steps(ws, library) {
    token(ws, library, (stack) => [{ revoke: text(stack, "revoke") }]);
    const values: string[] = [];
    for (const revoke of ["", "leak", "", "false", "leak"]) {
      ws.env.TF_VAR_revoke = revoke;
      await ws.converge();
      values.push((await secret(ws)).value);
    }
    return values.map((value) => [...new Set(values)].indexOf(value));
  },
  released: [0, 1, 2, 3, 4],
  now: [0, 1, 1, 1, 2],
  coverage: ALL_TOOLS,
});

scenario("after a rotation on a fast clock, the stop says until when to wait", async (ws) => {
  const rotate = (library: Library, trigger: string) =>
    token(ws, library, () => [{ trigger, strategy: strategyOf(library, "keepPrevious") }]);
  const stops = [];
  await rotate(lib, "1").apply();
  rotate(lib, "2").advance(10 / 1440);
  await ws.apply();
  ws.advance(-10 / 1440);
  for (const library of [lastRelease(), lib]) {
    stops.push((await rotate(library, "3").failedPlan()).replace(/\s+/g, " "));
  }
  const [, until] = /wait until after (\S+),/.exec(stops[1])!;
  expect([stops[0].includes("wait until"), Math.round((Date.parse(until) - Date.now()) / 300_000)]).toEqual([false, 2]);
  ws.advance(11 / 1440);
  await ws.converge();
});
