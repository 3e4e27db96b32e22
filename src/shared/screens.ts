/** In the order of the sidebar and the Go menu. */
export const SCREEN_LIST = [
  { id: 'today', label: 'Today' },
  { id: 'new-analysis', label: 'New analysis' },
  { id: 'analyses', label: 'Analyses' },
  { id: 'folders', label: 'Watched folders' },
  { id: 'records', label: 'Records' },
  { id: 'account', label: 'Account' },
  { id: 'settings', label: 'Settings' },
] as const;

export type ScreenId = (typeof SCREEN_LIST)[number]['id'];

/** What the native menu asks of the page. */
export type MenuCommand = { type: 'go'; screen: ScreenId } | { type: 'open'; kind: 'files' | 'folders' };
