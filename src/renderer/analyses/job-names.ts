import { fullName } from '../../shared/account';
import type { Named } from '../../shared/jobs';
import type { Job, Lab, User } from '../../shared/service/responses';

type NamedJob = Named<Pick<Job, 'id' | 'user_provided_name'>>;

export function jobCode({ localName, user_provided_name: code }: NamedJob): string | null {
  return localName === undefined ? null : (code ?? null);
}

export function jobName(job: NamedJob): string {
  const name = (job.localName ?? job.user_provided_name)?.trim() ?? '';
  return name === '' ? `Unnamed (${job.id})` : name;
}

export function labName({ org_id: id }: Pick<Job, 'org_id'>, labs: Lab[] = []): string {
  return labs.find((lab) => lab.id === id)?.name ?? id ?? 'No lab';
}

/** By id and in order of name: the user, and every member of their labs. */
export function memberNames(account?: { user: User; labs: Lab[] }): Map<string, string> {
  const people = account ? [account.user, ...account.labs.flatMap(({ members }) => members)] : [];
  return new Map(
    people
      .map((person): [string, string] => [person.id, fullName(person)])
      .sort(([, a], [, b]) => a.localeCompare(b)),
  );
}
