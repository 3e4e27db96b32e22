import { z } from 'zod';

/** One user of one service. `service` is a `serviceKey`. */
export type Owner = z.infer<typeof ownerRow>;
export const ownerRow = z.object({ service: z.string(), userId: z.string(), email: z.string() });

export type TokenSource = {
  /** Throws a Failure of kind `sign-in` when a person is needed, and a RequestFailure when a retry may do. */
  accessToken(signal?: AbortSignal): Promise<string>;
  /** Says that the service refused this token, so that the next call gets a new one. */
  rejected(token: string): void;
};

export function ownerOf({ service, userId, email }: Owner): Owner {
  return { service, userId, email };
}
