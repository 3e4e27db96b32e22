import { plural } from './format';

/** Where a sign-in is kept. One in `memory` lasts until Readlift quits. */
export type SignInStorage = 'keychain' | 'file' | 'memory';

export const MEMORY_ONLY_NOTICE =
  'Readlift cannot use the keychain on this computer, so sign-in lasts until Readlift quits.';

/** Why somebody who did not sign out is signed out. */
export type SignInLapse = {
  reason: 'revoked' | 'not-kept' | 'unreadable';
  email: string | null;
  message: string;
};

export type SignInStatus =
  | { state: 'not-configured' }
  | {
      state: 'signed-out';
      lapse: SignInLapse | null;
      /** Where a sign-in made now would be kept. */
      storage: SignInStorage;
    }
  | {
      state: 'signed-in';
      userId: string;
      email: string;
      name: string;
      signedInAt: string;
      /** An estimate from the profile's `signInDays`; the service does not say. */
      expectedEnd: string;
      storage: SignInStorage;
    };

/** How long before a sign-in is expected to end its user is warned. */
export const RENEWAL_WARNING_MS = 5 * 86_400_000;

/** A sign-in that this computer holds. Switch user leaves the earlier one stored, so that its work goes on. */
export type SignInEntry = {
  service: string;
  baseUrl: string;
  userId: string;
  email: string;
  name: string;
  signedInAt: string;
  /** Only `current`, whose user is at the desk, and `background` can send. */
  standing: 'current' | 'background' | 'lapsed' | 'other-service';
};

export type SignInWork = {
  /** The names of its unfinished submissions. */
  uploads: string[];
  /** The paths of its watched folders. */
  folders: string[];
  /** How many that it submitted have not ended. */
  analyses: number;
};

export type StoredSignIn = SignInEntry & SignInWork;

/** Such as "2 uploads and 1 watched folder". Empty when there is none. */
export function describeWork({ uploads, folders, analyses }: SignInWork): string {
  return new Intl.ListFormat('en-GB').format([
    ...(uploads.length > 0 ? [plural(uploads.length, 'upload')] : []),
    ...(folders.length > 0 ? [plural(folders.length, 'watched folder')] : []),
    ...(analyses > 0 ? [plural(analyses, 'running analysis', 'running analyses')] : []),
  ]);
}

export function describeStaying(signIn: StoredSignIn): string {
  const work = describeWork(signIn);
  return `${signIn.email} stays signed in on this computer${work && `, for their ${work}`}.`;
}
