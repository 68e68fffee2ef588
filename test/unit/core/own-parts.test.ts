/** The bases that users build on, given bad input. `test/e2e/own-parts.test.ts` applies them. */
import { TerraformStack, TerraformVariable, Testing } from "cdktf";
import { Construct } from "constructs";
import { ParameterStore, PlainSecret, PlainSecretOptions } from "../../../examples/stacks/own-delivery";
import {
  Credential,
  CredentialProps,
  DeliveryBase,
  DeliveryBaseOptions,
  DeliveryConfig,
  Duration,
  GeneratedPassword,
  GeneratedPasswordOptions,
  Payload,
  RawResource,
  Rotation,
  RotationStrategy,
  SecretValue,
} from "../../../lib";
import { synth, warnings } from "../synth";

const raw = (scope: Construct, id: string, body = {}) => new RawResource(scope, id, { type: "terraform_data", body });

function credential(stack: TerraformStack, props: Partial<CredentialProps> = {}) {
  const resource = props.resource ?? raw(stack, "key");
  const secrets = { token: SecretValue.fromToken(resource.getStringAttribute("output")) };
  return new Credential(stack, "App", { resource, secrets, attributes: { name: "app" }, ...props });
}

const ephemeral = (stack: TerraformStack) =>
  SecretValue.fromEphemeral(new TerraformVariable(stack, "token", {}).stringValue, "1");

describe("a delivery on DeliveryBase", () => {
  /** Holds one text, and has no write-only argument. */
  class Note extends DeliveryBase {
    constructor(
      options: DeliveryBaseOptions = {},
      private readonly input = (payload: Payload): unknown => payload.text,
    ) {
      super({ name: "Note" }, options);
    }

    protected write(scope: Construct, payload: Payload): DeliveryConfig {
      return { resource: raw(scope, "Resource", { input: this.input(payload) }) };
    }
  }

  test.each<[Partial<PlainSecretOptions>, string]>([
    [{ keys: { A: "tokn" } }, 'keys.A: the credential has no field "tokn"; use one of name, token'],
    [{ templates: { A: "{{token|hex}}" } }, 'templates.A: there is no filter "hex"; use url, json or base64'],
    [{ extra: { token: "x" } }, 'extra: the key "token" is written twice'],
    [{ extra: { A: "e\u0301" } }, "extra.A: Terraform would change this text"],
    [
      { adopt: { address: "kubernetes_secret.db" } },
      'adopt.address: "kubernetes_secret.db" is not a kubernetes_secret_v1',
    ],
  ])("refuses %j", (options, message) => {
    const delivery = new PlainSecret({ namespace: "shop", name: "db", ...options });
    expect(() => synth((stack) => credential(stack).deliverTo(delivery))).toThrow(
      `App/PlainSecret_shop_db: ${message}`,
    );
  });

  test("refuses a second one to the same place", () => {
    const deliver = (stack: TerraformStack) => {
      const app = credential(stack);
      ["A", "B"].forEach((id) => app.deliverTo(new PlainSecret({ id, namespace: "shop", name: "db" })));
    };
    expect(() => synth(deliver)).toThrow("already writes the Secret shop/db");
  });

  test("refuses an ephemeral secret if it has no write-only argument", () => {
    const deliver = (field: string) =>
      synth((stack) => credential(stack, { secrets: { token: ephemeral(stack) } }).deliverTo(new Note({ field })));
    expect(() => deliver("token")).toThrow("App/Note: deliverTo: the credential stays out of state");
    const { built, bodyOf } = deliver("name");
    expect(bodyOf(built).input).toBe('${sensitive("app")}');
  });

  test("that holds one text refuses two contents, and has no keys", () => {
    const deliver = (note: Note) => () => synth((stack) => credential(stack).deliverTo(note));
    expect(deliver(new Note({ field: "token", template: "{{token}}" }))).toThrow("field: a note holds one value");
    expect(deliver(new Note({}, (payload) => payload.keys))).toThrow("keyed: is not set, so the payload has no keys");
  });
});

describe("GeneratedPassword", () => {
  const generate = (options: (stack: TerraformStack) => Partial<GeneratedPasswordOptions>) => () =>
    synth((stack) => {
      const scope = new Construct(stack, "App");
      return GeneratedPassword.of(scope, { rotation: new Rotation(scope, "Rotation"), ...options(stack) });
    });

  test("names the caller's prop for bad rules", () => {
    expect(generate(() => ({ passwordRules: { length: 0 } }))).toThrow("App: passwordRules.length: 0 is out of range");
    expect(generate(() => ({ passwordRules: { length: 0 }, passwordRulesProp: "shape" }))).toThrow(
      "App: shape.length: 0",
    );
  });

  test("refuses plain text as the current password, without printing it", () => {
    expect(generate(() => ({ currentPassword: "hunter2" as never }))).toThrow(
      /^(?!.*hunter2).*currentPassword: is not a SecretValue/,
    );
  });

  test("cannot keep a password that stays out of state", () => {
    const message = "App: currentPassword: a password that stays out of state cannot be kept";
    const current = SecretValue.unsafePlainText("old");
    expect(generate(() => ({ currentPassword: current, passwordStore: new ParameterStore("p") }))).toThrow(message);
    expect(generate((stack) => ({ currentPassword: ephemeral(stack) }))).toThrow(message);
  });
});

describe("a store on PasswordStoreBase", () => {
  const useAll = (...stores: ParameterStore[]) =>
    synth((stack) =>
      stores.map((store, i) => {
        const scope = new Construct(stack, `App${i}`);
        return GeneratedPassword.of(scope, { rotation: new Rotation(scope, "Rotation"), passwordStore: store });
      }),
    );

  test("serves one credential", () => {
    const store = new ParameterStore("p");
    expect(() => useAll(store, store)).toThrow(/App1\/Store: passwordStore: this store already belongs to .*App0/);
  });

  test("shares its place with no other", () => {
    expect(() => useAll(new ParameterStore("p"), new ParameterStore("p"))).toThrow(
      "already writes the SSM parameter p",
    );
  });
});

describe("a Credential", () => {
  test.each([
    [{ url: "{{tokn}}" }, 'App: derived.url: the credential has no field "tokn"'],
    [{ name: "{{token}}" }, "App: derived.name: is the name of another field"],
  ])("refuses the derived field %j", (derived, message) => {
    expect(() => synth((stack) => credential(stack, { derived }))).toThrow(message);
  });

  test.each<[string, (stack: TerraformStack) => unknown]>([
    ["is not a Terraform resource", (stack) => raw(stack, "part").getStringAttribute("id")],
    ["uses count or for_each", (stack) => Object.assign(raw(stack, "part"), { count: 2 })],
    ["is in another stack", () => raw(new TerraformStack(Testing.app(), "other"), "part")],
  ])("refuses a part that %s", (problem, part) => {
    const build = (stack: TerraformStack) => credential(stack, { parts: [part(stack) as RawResource] });
    expect(() => synth(build)).toThrow(new RegExp(`App: parts: .*${problem}`));
  });

  test("with overlap, warns of what a part's create_before_destroy spreads to, but not of its own resources", () => {
    const found = warnings((stack) => {
      const strategy = RotationStrategy.overlap({ grace: Duration.seconds(1) });
      const resource = raw(stack, "key");
      const part = raw(stack, "certificate", { input: [resource.fqn, raw(stack, "authority").fqn] });
      credential(stack, { resource, parts: [part], replace: true, rotation: new Rotation(stack, "R", { strategy }) });
    });
    expect(found).toEqual([expect.stringContaining("authority")]);
    expect(found[0]).not.toMatch(/\bkey\b/);
  });
});
