/** State that a release wrote opens whole: an upgrade issues, ends and restarts only what the release would have. */
import { Program } from "./programs";
import { Library, loadRelease, RELEASES } from "./releases";
import { programsOf } from "./stored-format";
import * as lib from "../../lib";
import { CONTROL, Coverage, ONCE_IN_GRID, ORDINARY, scenario, Workspace } from "../lab";
import { Vault } from "../lab/vault";

/** What exists only in state, and what the upgrade adds: a login's second membership, and MySQL's checks. */
const HARMLESS =
  /^\w+ (terraform_data|time_\w+|mysql_sql|data)\.|^create postgresql_grant_role\.\S+_Membership_|^(update|move) /;

class Upgrade {
  private readonly run: NonNullable<Program["run"]>;

  constructor(
    private readonly ws: Workspace,
    private readonly program: Program,
    private readonly released: Library,
    private readonly vault: Vault,
  ) {
    this.run = program.run!;
  }

  /** Applies the release. With `keepPrevious` it rotates once more, so that the previous credential is alive. */
  async start(): Promise<void> {
    await this.run.prepare?.(this.ws, this.released, this.vault);
    this.synth(this.released, "1");
    if (this.keepsPrevious) {
      this.synth(this.released, "0");
      await this.ws.apply();
      this.synth(this.released, "1");
    }
    await this.ws.apply();
  }

  get keepsPrevious(): boolean {
    return JSON.stringify(this.ws.config()).includes("StartedKeepingPrevious");
  }

  synth(library: Library, trigger: string): void {
    this.ws.synth((stack) => {
      this.run.providers?.(stack, this.vault);
      this.program.build(library, stack, { id: this.ws.id, trigger, ws: this.ws });
    });
  }

  async live(): Promise<string[]> {
    const credentials = await this.run.live(this.ws, this.vault);
    expect(credentials).not.toEqual([]);
    return credentials;
  }

  /** Saves a plan, and returns what it creates, replaces or destroys. A generation's key is left out. */
  async effects(): Promise<string[]> {
    const changes = await this.ws.plan();
    return changes.flatMap((change) => (HARMLESS.test(change) ? [] : change.replace(/\["\d{4}-.*"\]/, "[]"))).sort();
  }

  async rotateAgain(): Promise<void> {
    const before = await this.live();
    this.ws.advance(8);
    this.synth(lib, "2");
    await (this.run.isEdit ? this.ws.converge() : this.nightly());
    expect((await this.live()).filter((credential) => before.includes(credential))).toEqual([]);
  }

  /** The command also requires that the next plan is empty. */
  async nightly(): Promise<void> {
    const { output, ok } = await this.ws.cli("apply", "--auto-approve", "-no-color", "--rotations-only");
    expect(ok ? "" : output.slice(-2000)).toBe("");
  }
}

/** Declares the scenarios of the programs that `wanted` picks, for each release that has a record of them. */
export function upgradeScenarios(wanted: (name: string) => boolean): void {
  const vault = Vault.forThisFile();
  for (const commit of RELEASES) {
    const isLast = commit === RELEASES.at(-1);
    for (const [name, program] of programsOf(commit).filter(([one, { run }]) => run && wanted(one))) {
      const { coverage = ORDINARY, due, fail } = program.run!;
      const declare = (title: string, where: Coverage, body: (ws: Workspace, upgrade: Upgrade) => Promise<void>) =>
        scenario(
          `${name}: an upgrade from ${commit} ${title}`,
          async (ws) => {
            const upgrade = new Upgrade(ws, program, loadRelease(commit), vault);
            await upgrade.start();
            await body(ws, upgrade);
          },
          // The last release opened the state of those before it with no change, so their state is mostly the same.
          isLast ? where : name === "postgresql" ? CONTROL : ONCE_IN_GRID,
        );

      declare("issues, ends and restarts nothing, and the next rotation is good", coverage, async (ws, upgrade) => {
        const before = [await upgrade.live(), await ws.kubernetes.podTemplates(ws.id)];
        upgrade.synth(lib, "1");
        expect(await upgrade.effects()).toEqual([]);
        await ws.converge("saved.plan");
        expect([await upgrade.live(), await ws.kubernetes.podTemplates(ws.id)]).toEqual(before);
        await upgrade.rotateAgain();
        if (isLast && process.env.LAB_GRID) {
          ws.advance(8);
          ws.age(91);
          upgrade.synth(lib, "2");
          await upgrade.nightly();
        }
      });

      if (due && isLast) {
        declare("makes a rotation that is due once, as the release would have", due, async (ws, upgrade) => {
          const before = await upgrade.live();
          ws.advance(91);
          const released = await upgrade.effects();
          upgrade.synth(lib, "1");
          expect(await upgrade.effects()).toEqual(released);
          await ws.converge("saved.plan");
          expect(await upgrade.live()).not.toEqual(before);
        });
      }

      if (fail && isLast) {
        declare("repairs a rotation that has failed", coverage, async (ws, upgrade) => {
          const before = await upgrade.live();
          ws.advance(91);
          const heal = await fail(ws);
          await ws.failedApply();
          await heal?.();
          expect([...ws.aws.heal(), ...ws.kubernetes.heal()]).toEqual([]);

          upgrade.synth(lib, "1");
          const { output, ok } = await ws.cli("apply", "--auto-approve", "-no-color");
          expect(ok ? "" : output.slice(-4000)).toBe("");
          expect((await upgrade.live()).filter((credential) => before.includes(credential))).toEqual([]);
          await upgrade.rotateAgain();
        });
      }
    }
  }
}
