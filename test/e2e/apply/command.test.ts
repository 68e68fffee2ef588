/** `credential-lifecycle apply` as a program: its question, its options, Ctrl-C, and what it leaves on the disk. */
import { spawn } from "child_process";
import { once } from "events";
import * as fs from "fs";
import * as path from "path";
import { setTimeout as sleep } from "timers/promises";
import { TerraformOutput, TerraformVariable } from "cdktf";
import { apply, ovhProvider, ovhUser, ovhUsers } from "./support";
import { Duration, Hcl, RawResource, RotationSchedule, RotationStrategy } from "../../../lib";
import { BOTH_TOOLS, scenario, Workspace } from "../../lab";
import { cliPath } from "../../lab/cli";

/** Starts the command from another folder, in a process group of its own as a shell does. */
function start(ws: Workspace, args: string[], variables = {}) {
  const tmp = fs.mkdtempSync(ws.file("tmp-"));
  const env = { ...ws.environment(), TMPDIR: tmp, ...variables };
  const child = spawn(process.execPath, [cliPath(), "apply", ws.id, "-no-color", ...args], {
    cwd: path.dirname(ws.dir),
    env,
    detached: true,
  });
  let output = "";
  [child.stdout, child.stderr].forEach((stream) => stream.on("data", (chunk) => (output += chunk)));
  const closed = once(child, "close");
  const saved = () =>
    fs.readdirSync(tmp).flatMap((name) => (name.startsWith("credential") ? path.join(tmp, name) : []));
  return {
    child,
    saved,
    async shows(text: string) {
      while (!output.includes(text)) {
        expect(child.exitCode === null || output).toBe(true);
        await sleep(50);
      }
    },
    async ends(code: number) {
      // As a shell reports it. A second Ctrl-C can arrive when the command has done all but exit.
      const [status, signal] = await closed;
      expect([signal === "SIGINT" ? 130 : status, saved(), output]).toEqual([code, [], output]);
      return output;
    },
  };
}

const QUESTION = "Only 'yes' approves it";

scenario("it asks first, and keeps the saved plan private for no longer than it runs", async (ws) => {
  ws.synth((stack) => {
    ovhProvider(stack);
    ovhUser(stack, "a");
  });
  expect(await start(ws, []).ends(1)).toContain(`${ws.id}: is not initialised; run`);
  await ws.run("version");
  const missing = start(ws, [], { TERRAFORM_BINARY_NAME: "no-such-program" });
  expect(await missing.ends(1)).toContain("cannot run no-such-program");

  for (const answer of ["y\n", ""]) {
    const declined = start(ws, []);
    declined.child.stdin.end(answer);
    expect(await declined.ends(1)).toContain("pass --auto-approve");
  }
  const interrupted = start(ws, []);
  await interrupted.shows(QUESTION);
  const [folder] = interrupted.saved();
  expect([fs.statSync(folder).mode.toString(8), fs.readdirSync(folder)]).toEqual(["40700", ["plan"]]);
  interrupted.child.kill("SIGTERM");
  await interrupted.ends(143);
  expect(ovhUsers(ws)).toEqual([]);

  // As on a user's machine, where Terraform ends a saved plan with advice to apply it.
  ws.env.TF_IN_AUTOMATION = "";
  const advice = "run the following command to apply";
  expect((await ws.run("plan", "-out=saved.plan")).output).toContain(advice);
  const approved = start(ws, ["--verbose"]);
  approved.child.stdin.write("yes\r\n");
  const output = await approved.ends(0);
  expect(output).toContain("Creation complete");
  expect(output).not.toContain(advice);
  expect(ovhUsers(ws)).toMatchObject([{ password: ws.output("a") }]);
  expect(await start(ws, []).ends(0)).toContain("nothing to apply");
});

scenario(
  "one Ctrl-C reaches Terraform once, and the next run finishes the rotation",
  async (ws) => {
    const user = (trigger: string, seconds: number) =>
      ws.synth((stack) => {
        ovhProvider(stack);
        ovhUser(stack, "a", { trigger, strategy: RotationStrategy.overlap({ grace: Duration.seconds(seconds) }) });
      });
    user("1", 0);
    await ws.converge();
    user("2", 600);
    const running = start(ws, ["--auto-approve"]);
    await running.shows("Applying.");
    while (ovhUsers(ws).length < 2) {
      await sleep(100);
    }
    expect(await start(ws, ["--auto-approve"]).ends(1)).toContain("the state is locked by another run");

    // The terminal signals the whole group, and npx passes the signal on as well.
    process.kill(-running.child.pid!, "SIGINT");
    await sleep(20);
    running.child.kill("SIGINT");
    const output = await running.ends(130);
    expect(output).toContain("Interrupt received");
    expect(output).not.toContain("Two interrupts");

    user("2", 0);
    await apply(ws, 0);
    expect(ovhUsers(ws)).toMatchObject([{ password: ws.output("a") }]);
  },
  BOTH_TOOLS,
);

scenario(
  "options reach Terraform as they were written, and the review and the last plan decide the exit code",
  async (ws) => {
    const build = ({ days = 90, user = true, restless = false }) =>
      ws.synth((stack) => {
        ovhProvider(stack);
        new TerraformOutput(stack, "echo", { value: new TerraformVariable(stack, "text", {}).stringValue });
        stack.addOverride("variable.token", { ephemeral: true });
        const schedule = new RotationSchedule(stack, "Schedule", { every: Duration.days(days) });
        const input = restless ? Hcl.of`plantimestamp()` : "";
        new RawResource(stack, "Note", { type: "terraform_data", body: { input } });
        return user && ovhUser(stack, "a", { schedule });
      });
    const text = "a b; $(touch made) 'c'";
    const variables = ["-var", `text=${text}`, "--var=token=t", "-parallelism=2"];
    build({});
    await apply(ws, 0, ...variables);
    expect([ws.output("echo"), fs.existsSync(ws.file("made"))]).toEqual([text, false]);
    const first = ws.output("a");

    ws.backdate(40);
    build({ days: 30 });
    expect(await apply(ws, 0, ...variables)).toContain("a schedule is now due");
    expect(ws.output("a")).not.toBe(first);

    build({ days: 30, restless: true });
    expect(await apply(ws, 34, ...variables)).toContain("the next plan, shown above, is not empty");

    build({ days: 30, user: false });
    expect(await apply(ws, 4, ...variables)).toContain("--allow-destroy");
    expect(ovhUsers(ws)).toHaveLength(1);
    await apply(ws, 0, ...variables, "--allow-destroy=all");
    expect(ovhUsers(ws)).toEqual([]);
  },
  BOTH_TOOLS,
);
