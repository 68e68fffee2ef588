/** Windows, freezes, the spread and holds, under plain Terraform and in the nightly job. */
import * as fs from "fs";
import { TerraformOutput, TerraformVariable } from "cdktf";
import { dayIn, STRATEGIES, Team, windowIn } from "./team";
import * as lib from "../../../lib";
import { ALL_TOOLS, BOTH_TOOLS, postgres, scenario } from "../../lab";
import { nightly } from "../apply/support";

const { Duration, Weekday } = lib;

scenario(
  "a window that is added when a rotation is due delays it, and the end of the previous login",
  async (ws) => {
    const team = new Team(ws);
    team.more = (stack, _, schedule) => new TerraformOutput(stack, "raw", { value: schedule.version });
    await team.start();
    const [first, version] = [await team.held("keepPrevious"), ws.output("raw")];
    ws.age(31);
    const window = windowIn(2);
    expect([await team.converge({ window }), ws.output("raw")]).toEqual([[], version]);

    ws.advance(2);
    expect(await team.converge()).toEqual(STRATEGIES);
    expect(ws.output("raw")).not.toBe(version);
    // The duration is over on the eighth day, and the window opens on the fourteenth.
    ws.advance(8);
    expect([await team.converge(), await postgres.logsIn(first)]).toEqual([[], true]);
    ws.advance(6);
    expect([await team.converge(), await postgres.logsIn(first)]).toEqual([[], false]);
    expect(await team.converge({})).toEqual([]);
  },
  ALL_TOOLS,
);

scenario(
  "a trigger and a revocation wait for no window, hold or spread, and the open window does not repeat them",
  async (ws) => {
    const team = new Team(ws);
    team.members.overlap.hold = true;
    const waits = { window: windowIn(2), spread: Duration.days(1) };
    await team.start(waits);
    ws.age(31);
    expect(await team.converge({ ...waits, trigger: "1" })).toEqual(STRATEGIES);
    team.members.overlap.trigger = "own";
    expect(await team.converge()).toEqual(["overlap"]);
    expect(await team.converge({ ...waits, trigger: "1", revoke: "leak" })).toEqual(STRATEGIES);
    ws.advance(9);
    expect(await team.converge()).toEqual([]);
  },
  BOTH_TOOLS,
);

scenario(
  "holds and a freeze keep what is due, status says so, and their end lets it happen once",
  async (ws) => {
    const team = await new Team(ws, { A: {}, B: { strategy: "overlap" } }).start();
    ws.age(31);
    team.members.B.hold = true;
    expect(await team.converge()).toEqual(["A"]);
    const held = { held: true, overdue: true, waits: { cause: "hold", until: null }, violations: ["overdue"] };
    expect(await team.status("--max-age", "90d")).toMatchObject({ code: 4, A: { waits: null }, B: held });
    expect(await nightly(ws)).toMatch(/waiting +Stack\/B: due since \S+ waits until the hold is removed/);

    team.members.B.hold = false;
    const freezes = [{ from: dayIn(-1), to: dayIn(2) }];
    expect(await team.converge({ freezes })).toEqual([]);
    ws.age(31);
    await nightly(ws);
    const waits = { cause: "freeze", until: `${dayIn(3)}T00:00:00Z` };
    expect(await team.status()).toMatchObject({ A: { waits, overdue: false }, B: { waits } });
    expect(await team.converge({ hold: true })).toEqual([]);
    expect(await team.converge({})).toEqual(["A", "B"]);
  },
  BOTH_TOOLS,
);

scenario(
  "the spread gives each secret a night of its own, and none is passed over when applies are rare",
  async (ws) => {
    const ids = ["A", "B", "C", "D"];
    const build = (days?: number) =>
      ws.synth((stack) => {
        const hold = new TerraformVariable(stack, "hold", { type: "bool", default: false }).booleanValue;
        const spread = days === undefined ? undefined : Duration.days(days);
        const schedule = new lib.RotationSchedule(stack, "Monthly", { every: Duration.days(30), spread, hold });
        const versions = ids.map((id) => new lib.RotatingSecret(stack, id, { schedule }).version);
        new TerraformOutput(stack, "versions", { value: versions });
      });
    const after = async (days: number, apply: () => Promise<unknown> = () => nightly(ws)) => {
      const before = ws.output("versions");
      ws.advance(days);
      await apply();
      return ids.filter((_, i) => ws.output("versions")[i] !== before[i]);
    };
    build();
    await ws.apply();
    build(14);
    expect(await after(0, () => ws.converge())).toEqual([]);
    expect(await after(31)).toEqual([]);
    const [early, late] = [await after(7), await after(7.1)];
    expect([early.length > 0, late.length > 0, [...early, ...late].sort()]).toEqual([true, true, ids]);
    build(28);
    expect(await after(0, () => ws.converge())).toEqual([]);

    expect([await after(31), await after(31)]).toEqual([[], ids]);
    ws.env.TF_VAR_hold = "true";
    expect(await after(29, () => ws.converge())).toEqual([]);
  },
  BOTH_TOOLS,
);

scenario("the nightly job waits for the window, and fails once a rotation has missed a whole one", async (ws) => {
  const window = windowIn(2);
  const team = await new Team(ws, { A: {} }).start({ window });
  ws.backdate(31);
  ws.age(31);
  expect(await nightly(ws)).toMatch(/waiting +Stack\/Monthly: due since \S+ waits for its window, until /);
  expect(await team.status("--max-age", "40d")).toMatchObject({ code: 0, A: { waits: { cause: "window" } } });
  expect(await team.status("--max-age", "35d", "--due-within", "1d")).toMatchObject({ code: 2 + 64 });

  const state = JSON.stringify(ws.state());
  const seen = ws.state().resources.find(({ name }: { name: string }) => name.includes("_Seen_")).instances[0]
    .attributes.id;
  const earlier = new Date(Date.parse(seen) - 7 * 864e5).toISOString().replace(".000", "");
  fs.writeFileSync(ws.file("terraform.tfstate"), state.replaceAll(seen, earlier));
  expect(await nightly(ws, 35)).toContain("MISSED a whole window");
  expect(await team.status("--max-age", "40d")).toMatchObject({ code: 4 });
  ws.advance(2);
  expect(await nightly(ws)).toMatch(/rotated +Stack\/A \(\w+\): schedule due/);
  expect(await team.rotated()).toEqual(["A"]);
});

scenario(
  "Terraform opens a window at the hours that the zone's clocks show, also on the nights when they change",
  async (ws) => {
    const windows = [
      { days: [Weekday.SATURDAY], from: "22:00", to: "02:30", timeZone: "Europe/Berlin" },
      { days: [Weekday.SUNDAY, Weekday.MONDAY], from: "1:30", to: "03:00", timeZone: "Australia/Lord_Howe" },
      { days: [Weekday.SUNDAY], timeZone: "America/St_Johns" },
    ];
    const changes = ["2031-03-30", "2031-10-26", "2031-04-06", "2031-10-05", "2031-03-09", "2031-11-02"];
    const times = changes.flatMap((day) =>
      Array.from({ length: 100 }, (_, i) => new Date(Date.parse(day) + (i - 30) * 18e5)),
    );
    ws.synth((stack) => windows.forEach((window, i) => new lib.RotationSchedule(stack, `S${i}`, { window })));
    const config = ws.config();
    const list = JSON.stringify(times);
    const outputs = Object.values<string>(config.locals).map(
      (text) => `\${[for now in ${list} : ${text.slice(2, -1).replaceAll("plantimestamp()", "now")}]}`,
    );
    ws.configure({ terraform: {}, output: { open: { value: outputs } } });
    await ws.apply();

    const expected = windows.map(({ days, from = "00:00", to = "24:00", timeZone }) =>
      times.map((time) => {
        const day = (at: number) => new Date(at).toLocaleString("en-GB", { timeZone, weekday: "long" }).toUpperCase();
        const now = time.toLocaleString("en-GB", { timeZone, timeStyle: "short" });
        const opens = from.padStart(5, "0");
        const isOn = (at: number) => days.includes(day(at) as lib.Weekday);
        return to > opens
          ? isOn(+time) && opens <= now && now < to
          : (isOn(+time) && opens <= now) || (isOn(+time - 12 * 36e5) && now < to);
      }),
    );
    expect(expected.map((all) => all.includes(true))).not.toContain(false);
    expect(ws.output("open")).toEqual(expected);
  },
  ALL_TOOLS,
);
