/** What a scenario sees of PostgreSQL. */
import { Client } from "pg";
import { lab } from "./lab";
import { LOOPBACK } from "./servers";

export interface Login {
  username?: string;
  password?: string;
}

/** For what the admin may not do. Terraform never runs as this user. */
export function superuser(): Login {
  return { username: "postgres", password: lab().postgres.password };
}

/** Connects as a user, or as the admin. */
export async function connect(login?: Login, database = "postgres"): Promise<Client> {
  const { port, ...admin } = lab().postgres;
  const account = login ? { user: login.username, password: login.password } : admin;
  const client = new Client({ host: LOOPBACK, port, database, ...account });
  await client.connect();
  return client;
}

export async function sql(statement: string, login?: Login, database?: string) {
  const client = await connect(login, database);
  try {
    return (await client.query(statement)).rows;
  } finally {
    await client.end();
  }
}

/** Whether the server accepts a login. Any failure but a refusal is thrown. */
export async function logsIn(login: Login): Promise<boolean> {
  try {
    await sql("SELECT 1", login);
    return true;
  } catch (error) {
    if (["28P01", "28000"].includes((error as { code: string }).code)) {
      return false;
    }
    throw error;
  }
}

/** The roles whose names start with a prefix. */
export async function roles(prefix: string): Promise<string[]> {
  const rows = await sql("SELECT rolname FROM pg_roles ORDER BY rolname");
  return rows.map((row) => row.rolname).filter((name) => name.startsWith(prefix));
}

/** Runs `action` while another transaction holds a role's row, so that an ALTER ROLE meets the lock timeout. */
export async function withRoleLocked<T>(role: string, action: () => Promise<T>): Promise<T> {
  const client = await connect();
  try {
    await client.query(`BEGIN; ALTER ROLE ${client.escapeIdentifier(role)} CONNECTION LIMIT 99`);
    return await action();
  } finally {
    await client.end();
  }
}

/** The environment in which the provider gives up on a lock after a second. */
export const LOCK_TIMEOUT = { PGOPTIONS: "-c lock_timeout=1000" };

/**
 * Makes the admin's attempts to alter, grant or drop one role fail, until the returned function is called.
 *
 * Unlike a lock, this holds up no other role: the provider writes one role at a time when its admin is a member of all.
 */
export async function denyAdmin(role: string): Promise<() => Promise<unknown>> {
  const set = (allowed: boolean) =>
    sql(
      `UPDATE pg_auth_members SET admin_option = ${allowed} WHERE roleid = '${role}'::regrole AND grantor = 'postgres'::regrole`,
      superuser(),
    );
  await set(false);
  return () => set(true);
}
