/** Starts and stops the whole lab, and tells the test processes where it is. */
import * as fs from "fs";
import { Environment, prepareEnvironment } from "./environment";
import { Servers, startServers, stopServers } from "./servers";

export type Lab = Environment & Servers;

/** Uses the servers of `npm run lab` if `LAB_SERVERS` names their file, and otherwise starts its own. */
export async function startLab(): Promise<Lab> {
  const environment = prepareEnvironment();
  process.env.LAB = JSON.stringify(environment);
  // cdktf asks this program for its version when it validates a stack that has a DataResource or an import.
  Object.assign(process.env, { TERRAFORM_BINARY_NAME: environment.tools.terraform, CHECKPOINT_DISABLE: "1" });
  try {
    const shared = process.env.LAB_SERVERS;
    const servers = shared ? JSON.parse(fs.readFileSync(shared, "utf8")) : await startServers(environment);
    process.env.LAB = JSON.stringify({ ...servers, ...environment });
    return lab();
  } catch (error) {
    await stopLab();
    throw error;
  }
}

export async function stopLab(): Promise<void> {
  await stopServers();
  fs.rmSync(lab().scratch, { recursive: true, force: true, maxRetries: 5 });
}

export function lab(): Lab {
  if (!process.env.LAB) {
    throw new Error("The lab is not running. Run scenarios with: npm run test:e2e");
  }
  return JSON.parse(process.env.LAB);
}
