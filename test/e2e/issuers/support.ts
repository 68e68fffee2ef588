/** What the scenarios of the credentials from Vault, Keycloak, GitLab, ElastiCache and Cloud SQL share. */
import { TerraformStack } from "cdktf";
import { Delivery, ICredential, Moved, RawResource, RotationOptions, RotationSchedule } from "../../../lib";
import { Workspace } from "../../lab";
import { days, Keys } from "../generated/support";
import { command, windowIn } from "../policy/team";

/** A stack with one credential, `It`, that is delivered to the Secret `it`. */
export class Site<Props extends RotationOptions> {
  constructor(
    readonly ws: Workspace,
    private readonly create: (stack: TerraformStack, id: string, props: Partial<Props>) => ICredential,
    readonly works: (keys: Keys) => Promise<boolean> | boolean,
  ) {}

  synth(props: Partial<Props> = {}, id = "It", window?: ReturnType<typeof windowIn>): Workspace {
    this.ws.synth((stack) => {
      const schedule = new RotationSchedule(stack, "Monthly", { every: days(30), window });
      const credential = this.create(stack, id, { schedule, ...props });
      credential.deliverTo(Delivery.kubernetesSecret({ namespace: this.ws.id, name: "it" }));
      if (id !== "It") {
        Moved.fromId(credential, "It");
      }
    });
    return this.ws;
  }

  /** What the Secret holds. Requires that it works. */
  async held(): Promise<Keys> {
    const keys = await this.ws.kubernetes.secret(this.ws.id, "it");
    expect(await this.works(keys)).toBe(true);
    return keys;
  }

  async converge(props: Partial<Props> = {}): Promise<Keys> {
    await this.synth(props).converge();
    return this.held();
  }

  async status() {
    const { credentials } = JSON.parse((await this.ws.cli("status", "-f", "json")).stdout);
    expect(credentials).toHaveLength(1);
    return credentials[0];
  }

  /**
   * Takes a live credential through a move, a closed window, the nightly job and both commands.
   *
   * @returns what `revoke` printed
   */
  async live(props: Partial<Props> = {}): Promise<string> {
    const { ws } = this;
    const first = await this.held();
    this.synth(props, "Renamed", windowIn(33));
    await ws.apply();
    ws.advance(31);
    await command(ws, 0, "apply", "--rotations-only");
    expect(await this.held()).toEqual(first);

    ws.advance(2);
    let [old, output] = [first, ""];
    for (const args of [
      ["apply", "--rotations-only"],
      ["rotate", "Renamed"],
      ["revoke", "Renamed", "--reason=leak"],
    ]) {
      output = await command(ws, 0, ...args);
      expect([args[0], await this.works(old)]).toEqual([args[0], false]);
      old = await this.held();
    }
    await ws.requireEmptyPlan();
    return output;
  }
}

/** Replaces the configuration with one raw resource, `raw`. */
export function raw(
  ws: Workspace,
  provider: (stack: TerraformStack) => unknown,
  type: string,
  body: Record<string, unknown>,
): Workspace {
  ws.synth((stack) => {
    provider(stack);
    new RawResource(stack, "raw", { type, body });
  });
  return ws;
}

/** The attributes of that resource. */
export const rawState = (ws: Workspace) =>
  ws.state().resources.find(({ name }: { name: string }) => name === "raw").instances[0].attributes;
