import type { StoredSignIn } from '../../shared/sign-in';
import type { Auth, Owner } from '../auth/auth';

type Ports = {
  auth: Pick<Auth, 'stored'>;
  submissions: { open(): { owner: Owner; name: string }[] };
  folders: { inUse(): { owner: Owner | null; path: string }[] };
  jobs: { unfinished(): { owner: Owner }[] };
};

/** Every sign-in that this computer holds, with the work that depends on it. */
export async function storedSignIns({ auth, submissions, folders, jobs }: Ports): Promise<StoredSignIn[]> {
  const stored = await auth.stored();
  const [uploads, watched, analyses] = [submissions.open(), folders.inUse(), jobs.unfinished()];
  return stored.map((signIn) => {
    const isOwn = ({ owner }: { owner: Owner | null }): boolean =>
      owner?.service === signIn.service && owner.userId === signIn.userId;
    return {
      ...signIn,
      uploads: uploads.filter(isOwn).map(({ name }) => name),
      folders: watched.filter(isOwn).map(({ path }) => path),
      analyses: analyses.filter(isOwn).length,
    };
  });
}
