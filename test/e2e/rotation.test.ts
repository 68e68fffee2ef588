/** `Rotation` around a user's own resource, and the wait of an overlap. */
import { Password } from "@cdktf/provider-random/lib/password";
import { TerraformOutput } from "cdktf";
import * as lib from "../../lib";
import { ALL_TOOLS, scenario } from "../lab";
import { firstRelease, Library } from "../releases/releases";

const { Credential, CredentialAssertions, IdentityScope, Rotation, SecretValue } = lib;

scenario("a resource that does not take the version keeps its secret, as the finding says", async (ws) => {
  const outputs = [];
  for (const trigger of ["1", "2"]) {
    const stack = ws.synth((scope) => {
      const rotation = new Rotation(scope, "Rotation", { trigger });
      const resource = new Password(scope, "Token", { length: 20 });
      const secrets = { token: SecretValue.fromToken(resource.result) };
      const { version } = new Credential(scope, "App", { resource, rotation, secrets });
      new TerraformOutput(scope, "seen", { value: { version, token: resource.result }, sensitive: true });
      return scope;
    });
    expect(CredentialAssertions.findings(stack)).toMatchObject([{ rule: "rotation-not-wired" }]);
    await ws.apply();
    outputs.push(ws.output("seen"));
  }
  expect(outputs[1]).toEqual({ token: outputs[0].token, version: expect.not.stringContaining(outputs[0].version) });
});

scenario("with identityScope, a replacement that keeps the resource's id changes the version", async (ws) => {
  // The id of a random_password is always "none".
  ws.synth((stack) => {
    for (const identityScope of [undefined, IdentityScope.CREDENTIAL]) {
      const id = identityScope ?? "IGNORED";
      const resource = new Password(stack, `${id}Token`, { length: 20 });
      const { version } = new Credential(stack, `${id}App`, {
        resource,
        rotation: new Rotation(stack, `${id}Rotation`),
        replace: true,
        identity: resource.bcryptHash,
        identityScope,
        secrets: { token: SecretValue.fromToken(resource.result) },
      });
      new TerraformOutput(stack, id, { value: version });
    }
  });
  await ws.apply();
  const versions = () => ["IGNORED", "CREDENTIAL"].map((name) => ws.output(name));
  const before = versions();
  // A run that ends after the resources, so that no later one sees their ids as unknown.
  const tokens = ["IGNORED", "CREDENTIAL"].map((id) => `random_password.${id}Token`);
  await ws.apply(...tokens.flatMap((address) => [`-replace=${address}`, `-target=${address}`]));
  await ws.converge();
  expect(versions().map((version, i) => version !== before[i])).toEqual([false, true]);
});

scenario(
  "the first apply of an overlap does not wait, and each rotation does",
  async (ws) => {
    const waits = async (library: Library, trigger: string) => {
      const { DbEngine, Duration, RotatingDbUser, RotationStrategy } = library;
      ws.synth((stack) => {
        const strategy = (skipFirstWait?: boolean) =>
          RotationStrategy.overlap({ grace: Duration.seconds(2), skipFirstWait });
        new RotatingDbUser(stack, "A", {
          engine: DbEngine.postgreSql(),
          username: ws.id,
          trigger,
          strategy: strategy(),
        });
        const rotation = new library.Rotation(stack, "B", { trigger, strategy: strategy(true) });
        const resource = new Password(stack, "Token", { length: 20, keepers: { rotation: rotation.version } });
        const secrets = { token: library.SecretValue.fromToken(resource.result) };
        new library.Credential(stack, "App", { resource, rotation, secrets });
      });
      await ws.converge();
      const sleeps = ws.state().resources.filter(({ type }: { type: string }) => type === "time_sleep");
      return sleeps.map((sleep: ReturnType<typeof ws.state>) => sleep.instances[0].attributes.create_duration);
    };
    expect(await waits(lib, "1")).toEqual(["0s", "0s"]);
    expect(await waits(lib, "2")).toEqual(["2s", "2s"]);
    await ws.destroy();
    expect(await waits(firstRelease(), "1")).toEqual(["2s", "2s"]);
  },
  ALL_TOOLS,
);
