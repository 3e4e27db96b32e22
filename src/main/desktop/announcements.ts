import { plural } from '../../shared/format';
import type { Announcement } from '../../shared/ipc';
import type { Workspaces } from './workspaces';

export function submissionsAre(count: number): string {
  return count === 1 ? '1 submission is' : `${String(count)} submissions are`;
}

/** What the window should say on every screen. The text is the id, so a changed one shows even after a dismissal. */
export function announcementsOf(workspaces: Workspaces): Announcement[] {
  const announcements = workspaces.preferences.view().notices.map((message) => announce('warning', message));
  if (!workspaces.practising) return announcements;

  const { active, needsYou, unread } = workspaces.realWork();
  if (needsYou > 0) {
    announcements.push(
      announce(
        'warning',
        `Outside practice mode, ${plural(needsYou, 'thing needs', 'things need')} you. Leave practice mode and open Today.`,
      ),
    );
  } else if (active > 0) {
    announcements.push(
      announce('info', `${submissionsAre(active)} still being sent to your real service while you practise.`),
    );
  }
  if (unread > 0) {
    const events = plural(unread, 'event is', 'events are');
    announcements.push(
      announce(
        'info',
        `Outside practice mode, ${events} unread. Leave practice mode and open Alerts, on Today.`,
      ),
    );
  }
  const failure = workspaces.realFailure();
  if (failure)
    announcements.push(announce('warning', `Nothing is being sent to your real service. ${failure.message}`));
  return announcements;
}

export function announce(tone: Announcement['tone'], message: string): Announcement {
  return { id: message.slice(0, 200), tone, message };
}
