/** The two Electron channels that carry the contract. Apart from it, so that the preload bundles no schemas. */
export const INVOKE = 'readlift:invoke';
export const PUSH = 'readlift:push';
