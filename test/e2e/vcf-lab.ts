/** What the VCF scenarios share. The stand-in refuses a write while another is in flight. */
import { TerraformOutput, TerraformStack } from "cdktf";
import { ICredential, VcfProvider } from "../../lib";
import { Workspace } from "../lab";

export const OLD = "0.10.0";
export const NEW = "0.18.1";

export interface Held {
  resource_name: string;
  resource_type?: string;
  user_name?: string;
  credential_type?: string;
  account_type?: string;
  creation_time?: string;
  password?: string;
  auto_rotate_days?: number;
  modification_time?: string;
  incomplete?: boolean;
}

export class Vcf {
  private seen = 0;
  private readonly passwords = new Set<string>();

  constructor(
    private readonly ws: Workspace,
    private readonly version = NEW,
  ) {}

  get service() {
    return this.ws.standIn("vcf");
  }

  seed(...accounts: (string | Held)[]): this {
    const added = accounts.map((account) => (typeof account === "string" ? { resource_name: account } : account));
    this.service.edit((service) => (service.accounts = [...(service.accounts ?? []), ...added]));
    return this;
  }

  held(name: string, user = "root"): Held {
    return this.service.read().accounts.find((a: Held) => a.resource_name === name && a.user_name === user);
  }

  changeOutside(name: string, change: Partial<Held>): void {
    this.service.edit((service) =>
      Object.assign(
        service.accounts.find((a: Held) => a.resource_name === name),
        change,
      ),
    );
  }

  /** Lets the task that a `task-pending` fault left running take effect. */
  finishTask(): void {
    this.service.edit((service) => {
      service.accounts = service.pending_accounts;
      delete service.pending_accounts;
    });
  }

  /** The writes since the last call. Also requires that no password that was ever live has been printed. */
  newWrites(): string[] {
    this.service.read().accounts.forEach(({ password }: Held) => password && this.passwords.add(password));
    this.passwords.forEach((password) => expect(this.ws.transcript).not.toContain(password));
    const writes = this.service.writes().slice(this.seen);
    this.seen += writes.length;
    return writes;
  }

  synth<T>(build: (stack: TerraformStack) => T): T {
    return this.ws.synth((stack) => {
      new VcfProvider(stack, "vcf", { version: this.version });
      return build(stack);
    });
  }
}

/** Makes a credential's fields the output `fields`, and its version the output `version`, which is not sensitive. */
export function expose(stack: TerraformStack, credential: ICredential): void {
  const fields = Object.entries(credential.fields).map(([name, secret]) => [name, secret.unsafeUnwrap()]);
  new TerraformOutput(stack, "fields", { value: Object.fromEntries(fields), sensitive: true });
  new TerraformOutput(stack, "version", { value: credential.version });
}

export const rotated = (...names: string[]) => names.map((name) => `rotate ${name}`);
export const vcenter = (resourceName: string) => ({ resourceType: "VCENTER", resourceName, username: "root" });
