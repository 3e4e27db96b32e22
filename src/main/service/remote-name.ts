/** The names that the service may be given. Only this file makes one, so handing it any other string is a type error. */
import { z } from 'zod';
import { submitJobRequest } from '../../shared/service/requests';

/** For reading back from the ledger what a plan made. */
export const storedRemoteName = z.string().brand<'RemoteName'>();
export type RemoteName = z.infer<typeof storedRemoteName>;

/** A job's request before its files are stored. */
export const jobRequest = submitJobRequest
  .omit({ file_ids: true })
  .extend({ user_provided_name: storedRemoteName.nullish() });
export type JobRequest = z.infer<typeof jobRequest>;

const code = z
  .string()
  .regex(/^[AS][0-9A-Z]{13}$/)
  .brand<'RemoteName'>();

export function asCode(text: string): RemoteName {
  return code.parse(text);
}

/** The lab's own name, on purpose: only where it is known that names are not coded. */
export function uncoded(name: string): RemoteName {
  return name as RemoteName;
}

/** An ending is Readlift's own: a lane or batch, a mate, an extension. */
export function withEnding(stem: RemoteName, ending: string): RemoteName {
  return (stem + ending) as RemoteName;
}

/** A stem holds no dot. */
export function withoutExtension(filename: RemoteName): RemoteName {
  return filename.replace(/\..*/s, '') as RemoteName;
}
