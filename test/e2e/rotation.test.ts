/** `Rotation` around a user's own resource, and the wait of an overlap. */
import { Password } from "@cdktf/provider-random/lib/password";
import { TerraformOutput } from "cdktf";
import * as lib from "../../lib";
import { ALL_TOOLS, scenario } from "../lab";
import { lastRelease, Library } from "../releases/releases";

scenario("a resource that does not take the version is refused, since it kept its secret in 1.1.0", async (ws) => {
  const synth = ({ Credential, Rotation, SecretValue }: Library, trigger: string) =>
    ws.synth((scope) => {
      const rotation = new Rotation(scope, "Rotation", { trigger });
      const resource = new Password(scope, "Token", { length: 20 });
      const secrets = { token: SecretValue.fromToken(resource.result) };
      const { version } = new Credential(scope, "App", { resource, rotation, secrets });
      new TerraformOutput(scope, "seen", { value: { version, token: resource.result }, sensitive: true });
    });
  const outputs = [];
  for (const trigger of ["1", "2"]) {
    synth(lastRelease(), trigger);
    await ws.apply();
    outputs.push(ws.output("seen"));
  }
  expect(outputs[1]).toEqual({ token: outputs[0].token, version: expect.not.stringContaining(outputs[0].version) });
  expect(() => synth(lib, "2")).toThrow("so its secret never changes");
});

scenario(
  "the first apply of an overlap does not wait, and each rotation does",
  async (ws) => {
    const waits = async (library: Library, trigger: string) => {
      const { DbEngine, Duration, RotatingDbUser, RotationStrategy } = library;
      ws.synth((stack) => {
        const strategy = RotationStrategy.overlap({ grace: Duration.seconds(2) });
        new RotatingDbUser(stack, "A", { engine: DbEngine.postgreSql(), username: ws.id, trigger, strategy });
        new library.RotatingSecret(stack, "B", { trigger, strategy });
      });
      await ws.converge();
      const sleeps = ws.state().resources.filter(({ type }: { type: string }) => type === "time_sleep");
      return sleeps.map((sleep: ReturnType<typeof ws.state>) => sleep.instances[0].attributes.create_duration);
    };
    expect(await waits(lib, "1")).toEqual(["0s", "0s"]);
    expect(await waits(lib, "2")).toEqual(["2s", "2s"]);
    await ws.destroy();
    expect(await waits(lastRelease(), "1")).toEqual(["0s", "2s"]);
  },
  ALL_TOOLS,
);
