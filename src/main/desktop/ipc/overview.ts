import type { Context } from './context';
import type { HandlersOf } from './dispatch';

export function overviewHandlers({ workspaces }: Context): HandlersOf<'overview'> {
  const overview = () => workspaces.engine().overview;
  return {
    'overview:needs': () => overview().needs(),
    'overview:runs': ({ page }) => overview().runs(page),
    'overview:run': ({ key }) => overview().run(key),
    'overview:key-of': (mention) => overview().keyOf(mention),
    'overview:acknowledge': ({ id }) => overview().acknowledge([id]),
  };
}
