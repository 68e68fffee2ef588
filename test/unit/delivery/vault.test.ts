import { TerraformStack, TerraformVariable, Testing } from "cdktf";
import {
  CredentialAssertions,
  CredentialSource,
  DbEngine,
  Delivery,
  Duration,
  PasswordStore,
  RawProvider,
  RotatingDbUser,
  RotatingSecret,
  RotationStrategy,
  StoredCredential,
} from "../../../lib";
import { synth, warnings } from "../synth";

const place = { mount: "secret", path: "shop/db" };
const STRATEGIES = [
  RotationStrategy.overlap({ grace: Duration.seconds(1) }),
  RotationStrategy.keepPrevious({ duration: Duration.days(1) }),
];

const provider = (stack: TerraformStack, alias?: string) =>
  new RawProvider(stack, `vault${alias}`, {
    name: "vault",
    source: "hashicorp/vault",
    version: "5.9.0",
    alias,
    settings: {},
  });

const deliver =
  (options: object = {}) =>
  (stack: TerraformStack) => {
    const delivery = Delivery.vaultKv({ ...place, ...options });
    new RotatingSecret(stack, "Token").deliverTo(delivery);
    return delivery;
  };

test.each([
  [{ mount: "" }, "mount: is empty"],
  [{ mount: undefined }, "mount: is empty"],
  [{ path: "/" }, "path: is empty"],
  [{ path: "shop//db" }, 'path: "shop//db" is not valid'],
  [{ path: "shop/../db" }, 'path: "shop/../db" is not valid'],
  [{ path: "shop/db\n" }, "no control character"],
  [{ path: "e\u0301" }, "path: Terraform would change this text"],
  [{ mount: "secret/data" }, "mount: the provider takes the /data"],
])("%j is refused", (options, message) => {
  expect(() => synth(deliver(options))).toThrow(message);
});

test("slashes at either end change nothing", () => {
  expect(synth(deliver({ mount: "/secret/", path: "/shop/db/" })).source).toBe(synth(deliver()).source);
});

test("the API's data/ and a large text are warned of", () => {
  expect(warnings(deliver())).toEqual([]);
  expect(warnings(deliver({ path: "data/db" }))).toEqual([expect.stringContaining("path: starts with data/")]);
  expect(warnings(deliver({ extra: { a: "x".repeat(2 ** 20 + 1) } }))).toEqual([expect.stringContaining("1 MiB")]);
});

test.each(["shop/*", "shop/db*", "+/db", "shop/+", "{{identity.entity.name}}"])("%s cannot be granted", (path) => {
  expect(() => synth(deliver({ path }))).not.toThrow();
  expect(() => synth((stack) => deliver({ path })(stack).grantRead())).toThrow("grantRead: the secret's path has");
});

test("a secret has one policy", () => {
  const { built, all } = synth((stack) => {
    const delivery = deliver()(stack);
    return [delivery.grantRead(), delivery.grantRead()];
  });
  expect([built[0] === built[1], all("vault_policy").length]).toEqual([true, 1]);
});

test("a delivery or a store is used once, and only after it has a credential", () => {
  expect(() => Delivery.vaultKv(place).grantRead()).toThrow("pass it to deliverTo first");
  expect(() => PasswordStore.vault(place).path).toThrow("pass it as a passwordStore first");
  expect(() => synth((stack) => new RotatingSecret(stack, "Other").deliverTo(deliver()(stack)))).toThrow(
    "create a delivery for each credential",
  );
});

test("a store and a delivery cannot share a secret", () => {
  const build = (stack: TerraformStack) =>
    new RotatingSecret(stack, "Token", { passwordStore: PasswordStore.vault(place) }).deliverTo(
      Delivery.vaultKv({ ...place, mount: "secret/" }),
    );
  expect(() => synth(build)).toThrow("already writes the Vault secret secret/shop/db");
});

test.each(STRATEGIES)("a store whose passwords live side by side is private", (strategy) => {
  const passwordStore = PasswordStore.vault(place);
  synth((stack) => new RotatingSecret(stack, "Token", { passwordStore, strategy }));
  expect(() => passwordStore.grantRead()).toThrow("grantRead: with overlap or keepPrevious the store is private");
});

test("every block goes through the given provider", () => {
  const { json } = synth((stack) => {
    const at = (path: string) => ({ ...place, path, provider: aliased });
    const aliased = provider(stack, "eu");
    const [passwordStore, delivery] = [PasswordStore.vault(at("a")), Delivery.vaultKv(at("b"))];
    new RotatingSecret(stack, "Token", { passwordStore }).deliverTo(delivery);
    [passwordStore, delivery].forEach((secret) => secret.grantRead());
    new StoredCredential(stack, "Read", { source: CredentialSource.vaultKv(at("c")) });
  });
  const blocks = [json.resource, json.data, json.ephemeral]
    .flatMap((kind) => Object.entries<object>(kind))
    .flatMap(([type, named]) => (type.startsWith("vault_") ? Object.values(named) : []));
  expect(blocks.map((block) => block.provider)).toEqual(Array(11).fill("vault.eu"));
});

test("a stack without the provider is refused", () => {
  const stack = new TerraformStack(Testing.app(), "Stack");
  deliver()(stack);
  expect(() => Testing.synth(stack, true)).toThrow(/the following providers: vault/);
});

test("a source that its own stack writes is refused, unless it is on another server", () => {
  const read = (source: (delivery: typeof place, stack: TerraformStack) => typeof place) => () =>
    synth((stack) => {
      const options = source(deliver()(stack), stack);
      new StoredCredential(stack, "Read", { source: CredentialSource.vaultKv(options) });
    });
  expect(read(() => ({ ...place, mount: "secret/" }))).toThrow("writes it in this stack");
  expect(read(({ mount, path }) => ({ mount, path }))).toThrow("writes it in this stack");
  expect(read((_, stack) => ({ ...place, provider: provider(stack, "eu") }))).not.toThrow();
});

test.each([undefined, ...STRATEGIES])("the checks find nothing in a store, a delivery and a source", (strategy) => {
  const { built } = synth((stack) => {
    const mount = new TerraformVariable(stack, "mount", {}).stringValue;
    for (const stored of [true, false]) {
      const at = (name: string) => ({ mount, path: `${name}/${stored}` });
      const passwordStore = stored ? PasswordStore.vault(at("store")) : undefined;
      const props = { engine: DbEngine.postgreSql(), username: `app${stored}`, strategy, passwordStore };
      new RotatingDbUser(stack, `App${stored}`, props).deliverTo(Delivery.vaultKv(at("copy")));
      const source = CredentialSource.vaultKv(at("other"));
      new StoredCredential(stack, `Read${stored}`, { source, writeOnly: stored }).deliverTo(
        Delivery.vaultKv(at("read")),
      );
    }
    return CredentialAssertions.findings(stack);
  });
  expect(built).toEqual([]);
});
