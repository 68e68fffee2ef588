/** How `keepPrevious` remembers its generations: with few resources, whatever the hash chooses, and from 1.1.0's state. */
import { TerraformOutput } from "cdktf";
import { collide } from "./site";
import * as lib from "../../../lib";
import { ALL_TOOLS, BOTH_TOOLS, CONTROL, scenario, Workspace } from "../../lab";
import { lastRelease, Library } from "../../releases/releases";
import { mended } from "../defaults/support";

interface Props {
  trigger?: string;
  revoke?: string;
  bytes?: number;
  /** In days. With 0, the secret rotates in place. */
  duration?: number;
  activateAfter?: number;
}

/** A generated secret whose props a scenario edits step by step. */
class Secret {
  private props: Props = {};
  private rotations = 0;

  constructor(
    private readonly ws: Workspace,
    public library: Library = lib,
  ) {}

  get current(): string {
    return this.ws.output("value");
  }

  /** The value of each live generation, newest first. */
  get all(): string[] {
    return JSON.parse(this.ws.output("all_value"));
  }

  edit(props: Props = {}): Workspace {
    const { Duration, RotatingSecret, RotationStrategy } = this.library;
    const { duration = 7, activateAfter, ...rest } = (this.props = { ...this.props, ...props });
    const waits = {
      duration: Duration.days(duration),
      activateAfter: activateAfter ? Duration.days(activateAfter) : undefined,
    };
    this.ws.synth((stack) => {
      const strategy = duration ? RotationStrategy.keepPrevious(waits) : undefined;
      const secret = new RotatingSecret(stack, "Secret", { ...rest, strategy });
      for (const field of duration ? ["value", "all_value"] : ["value"]) {
        new TerraformOutput(stack, field, { value: secret.field(field).unsafeUnwrap(), sensitive: true });
      }
    });
    return this.ws;
  }

  rotate(props: Props = {}): Workspace {
    return this.edit({ ...props, trigger: `${++this.rotations}` });
  }

  /** How many instances in state have an address that matches. */
  count(pattern: RegExp): number {
    const resources: { type: string; name: string; instances: unknown[] }[] = this.ws.state().resources;
    return resources.filter(({ type, name }) => pattern.test(`${type}.${name}`)).flatMap(({ instances }) => instances)
      .length;
  }
}

scenario(
  "a new secret has at most 25 instances, and at most 12 that are not terraform_data",
  async (ws) => {
    const secret = new Secret(ws);
    await secret.edit({ activateAfter: 1 }).apply();
    expect(secret.count(/./)).toBeLessThanOrEqual(25);
    expect(secret.count(/^(?!terraform_data)/)).toBeLessThanOrEqual(12);
  },
  CONTROL,
);

scenario(
  "rotations that all choose the same latch keep the previous value, after any gap",
  async (ws) => {
    const secret = new Secret(ws);
    collide(ws);
    await secret.edit().apply();
    const places = [];
    for (const gap of [0, 8, 0, 400, 0, 8, 0, 31, 0, 3000]) {
      ws.advance(gap);
      const before = secret.all.slice(0, gap ? 1 : 2);
      await secret.rotate().converge();
      expect(secret.all.slice(1)).toEqual(before);
      places.push(secret.count(/_(Link\d|History)_/));
    }
    expect(places).toEqual([1, 2, 3, 4, 5, 6, 39, 39, 39, 39]);

    // The next rotation chooses the other latch, and the chain starts again.
    const before = secret.current;
    ws.advance(8);
    ws.rewrite = (text) => text.replace(/(?<=count\.index == )parseint.*?, 16\) % 2/, "1");
    await secret.rotate().converge();
    expect([secret.all.slice(1), secret.count(/_(Link\d|History)_/)]).toEqual([[before], 1]);

    await secret.edit({ revoke: "leak" }).converge();
    expect([secret.all.length, secret.count(/_(Link\d|History)_/)]).toEqual([1, 0]);
  },
  ALL_TOOLS,
);

scenario(
  "with a link that forgets, such a rotation loses the previous value",
  async (ws) => {
    const secret = new Secret(ws);
    collide(ws);
    await secret.edit().apply();
    await secret.rotate().apply();
    const before = secret.current;
    secret.rotate().editConfig((body) => (body("terraform_data", "Secret_Rotation_Link1").lifecycle = {}));
    await ws.apply();
    expect(secret.all).not.toContain(before);
  },
  CONTROL,
);

scenario("a rotation that is called off after it has removed the links ends no generation", async (ws) => {
  const secret = new Secret(ws);
  collide(ws);
  await secret.edit().apply();
  await secret.rotate().apply();
  ws.advance(8);
  await secret.rotate().apply();
  const before = secret.all;
  await ws.run("state", "rm", ...ws.addresses().filter((address) => /_Link\d_/.test(address)));
  expect(secret.count(/_Link\d_/)).toBe(0);
  await ws.converge();
  expect(secret.all).toEqual(before);
  await secret.rotate().converge();
  expect(secret.all.slice(1)).toEqual(before);
});

for (const alive of [1, 2, 3]) {
  scenario(
    `state of 1.1.0 with ${alive} alive keeps them, and sheds its latches with the next rotation`,
    async (ws) => {
      const secret = new Secret(ws, lastRelease());
      await secret.edit().apply();
      await secret.rotate().apply();
      ws.advance(8);
      await ws.apply();
      for (let i = 1; i < alive; i++) {
        await secret.rotate().apply();
      }
      const before = secret.all;
      expect([before.length, secret.count(/^time_offset/)]).toEqual([alive, 37]);

      secret.library = lib;
      await secret.edit().converge();
      expect(secret.all).toEqual(before);
      if (alive === 3) {
        expect(await secret.rotate().failedPlan()).toContain("needs the place of an older credential");
        ws.advance(8);
      }
      await secret.rotate().converge();
      expect(secret.all.slice(1)).toEqual(alive === 3 ? [before[0]] : before);
      expect(secret.count(/^time_offset/)).toBe(5);
    },
    ALL_TOOLS,
  );
}

scenario(
  "state of 1.1.0 that has never rotated sheds its latches at once",
  async (ws) => {
    const secret = new Secret(ws, lastRelease());
    await secret.edit().apply();
    const before = secret.all;
    secret.library = lib;
    await secret.edit().converge();
    expect([secret.all, secret.count(/^time_offset/)]).toEqual([before, 5]);
  },
  BOTH_TOOLS,
);

scenario(
  "state of 1.1.0 can rotate in the apply that upgrades it",
  async (ws) => {
    const secret = new Secret(ws, lastRelease());
    await secret.edit().apply();
    await secret.rotate().apply();
    secret.library = lib;
    for (const gap of [0, 8]) {
      ws.advance(gap);
      const before = secret.all.slice(0, gap ? 1 : 2);
      await secret.rotate().converge();
      expect(secret.all.slice(1)).toEqual(before);
    }
    expect(secret.count(/^time_offset/)).toBe(5);
  },
  BOTH_TOOLS,
);

scenario(
  "a value that became current along with the next rotation under 1.1.0 stays current",
  async (ws) => {
    const secret = new Secret(ws, lastRelease());
    await secret.edit({ activateAfter: 2 }).apply();
    await secret.rotate().apply();
    ws.advance(3);
    await secret.rotate().apply();
    const before = secret.all;
    expect(secret.current).toBe(before[1]);
    secret.library = lib;
    await secret.edit({ activateAfter: 6 }).converge();
    expect([secret.all, secret.current]).toEqual([before, before[1]]);
  },
  ALL_TOOLS,
);

scenario(
  "an edit that would lose a live value is stopped during and after an upgrade, and along with a switch",
  async (ws) => {
    const secret = new Secret(ws, lastRelease());
    const requireStop = async () => {
      expect(await secret.edit({ bytes: 32 }).failedPlan()).toContain("encoding: cannot be changed in this way");
      secret.edit({ bytes: undefined });
    };
    await secret.edit().apply();
    secret.library = lib;
    await requireStop();
    await ws.apply();
    const former = [];
    for (let i = 0; i < 2; i++) {
      await requireStop();
      ws.advance(8);
      await secret.rotate().converge();
      former.push(secret.count(/_(Stored|AtIssue)/));
    }
    expect(former).toEqual([4, 0]);
    await requireStop();

    await secret.edit({ duration: 0 }).run("destroy", "-auto-approve");
    await ws.apply();
    secret.edit({ duration: 7 });
    await requireStop();
    await ws.apply();
    await secret.edit({ bytes: 32, revoke: "1" }).converge();
    expect(secret.all).toEqual([secret.current]);
  },
  ALL_TOOLS,
);

scenario(
  "another resource can be imported while most links have no instance",
  async (ws) => {
    const secret = new Secret(ws);
    await secret.edit().apply();
    await secret.rotate().apply();
    const config = ws.config();
    ws.configure({ ...config, resource: { ...config.resource, random_string: { other: { length: 3 } } } });
    expect((await ws.run("import", "random_string.other", "abc")).output).toContain("Import successful");
  },
  ALL_TOOLS,
);

scenario("activateAfter can be added, also along with a rotation, and removed", async (ws) => {
  const secret = new Secret(ws);
  await secret.edit().apply();
  await secret.rotate().apply();
  const before = secret.current;
  await secret.edit({ activateAfter: 2 }).converge();
  expect(secret.current).toBe(before);
  await secret.edit({ activateAfter: undefined }).apply();
  await secret.rotate({ activateAfter: 2 }).converge();
  expect([secret.current, secret.all[1]]).toEqual([before, before]);
  await secret.edit({ activateAfter: undefined }).converge();
  expect(secret.current).toBe(secret.all[0]);
});

mended("after a switch to the strategy, a longer duration does not bring back the generation that has ended", {
  async steps(ws, library) {
    const secret = new Secret(ws, library);
    await secret.edit({ duration: 0 }).apply();
    await secret.edit({ duration: 7 }).apply();
    ws.advance(2);
    await secret.edit({ duration: 1 }).apply();
    await secret.edit({ duration: 7 }).run("apply", "-auto-approve");
    return secret.all.length;
  },
  released: 2,
  now: 1,
});
