import type { Localized } from '../../../core/language.ts';
import { itemsAt, type Path, valueAt } from '../formats/format.ts';
import type { Role } from '../installer.ts';
import type { Part } from './config-file.ts';

/** A plain value, which goes back to what it was. */
export function setting(role: Role, path: Path, value: string | number, why: Localized): Part {
  const name = path.join('.');
  const shown = `${name} = ${JSON.stringify(value)}`;
  return {
    role,
    apply(draft) {
      if (draft.get(path) === value) return;
      draft.set(path, value);
      draft.note({ en: `set ${shown}, ${why.en}`, zh: `设置 ${shown}，${why.zh}` });
    },
    withdraw(draft, original) {
      const before = valueAt(original, path);
      if (draft.get(path) !== value || before === value) return;
      if (before === undefined) draft.prune(path, original);
      else draft.set(path, before);
      draft.note({ en: `put ${name} back as it was`, zh: `将 ${name} 恢复原样` });
    },
  };
}

/** One string in a list that the person also uses. */
export function listItem(role: Role, path: Path, item: string, why: Localized): Part {
  const name = path.join('.');
  return {
    role,
    apply(draft) {
      const items = itemsAt(draft.value, path);
      if (items.includes(item)) return;
      draft.set([...path, items.length], item);
      draft.note({ en: `add ${item} to ${name}, ${why.en}`, zh: `在 ${name} 中加入 ${item}，${why.zh}` });
    },
    withdraw(draft, original) {
      const index = itemsAt(draft.value, path).indexOf(item);
      if (index < 0 || itemsAt(original, path).includes(item)) return;
      draft.prune([...path, index], original);
      draft.note({ en: `remove ${item} from ${name}`, zh: `从 ${name} 中移除 ${item}` });
    },
  };
}

/** Changes nothing, and only looks for what would keep us from working. */
export function watchFor(role: Role, obstacles: (value: unknown) => Localized[]): Part {
  return { role, apply() {}, withdraw() {}, obstacles };
}

/** A switch of the client's that turns every hook off when it has this value. */
export function hooksSwitch(path: Path, off: boolean): Part {
  const shown = `${path.join('.')} = ${off}`;
  const obstacle = { en: `${shown} turns the hooks off`, zh: `${shown} 关闭了钩子` };
  return watchFor('hooks', (value) => (valueAt(value, path) === off ? [obstacle] : []));
}
