import { version } from '../../../package.json';

/** On every request: firewalls such as AWS WAF refuse one that names no program. It tells nothing of the user. */
export const USER_AGENT = `Readlift/${version} (${process.platform}; ${process.arch})`;
