import { EventEmitter } from 'node:events';
import { nameOfImage } from './image.ts';
import { record, requireReady } from './record.ts';

type Item = Electron.MenuItemConstructorOptions;

export const menus: { tray?: Menu; bar?: Menu; icon?: Tray } = {};

export class Menu extends EventEmitter {
  template: Item[] = [];

  static buildFromTemplate(...[template]: Parameters<typeof Electron.Menu.buildFromTemplate>): Menu {
    return Object.assign(new Menu(), { template });
  }

  static setApplicationMenu(menu: Menu): void {
    menus.bar = menu;
  }

  /** As a person would: only an item that is there and enabled. Resolves when its action has finished. */
  async click(id: string): Promise<void> {
    const flatten = (items: Item[]): Item[] =>
      items.flatMap((item) => [item, ...flatten(Array.isArray(item.submenu) ? item.submenu : [])]);
    const item = flatten(this.template).find((each) => each.id === id);
    if (!item?.click || item.enabled === false) throw new Error(`The menu has no ${id} to click`);
    if (item.type === 'checkbox') item.checked = !item.checked;
    await item.click(item as unknown as Electron.MenuItem, undefined, {});
  }
}

type Used = 'setImage' | 'setTitle' | 'setToolTip' | 'destroy' | 'isDestroyed';

export class Tray extends EventEmitter implements Pick<Electron.Tray, Used> {
  #isDestroyed = false;

  constructor(...[image]: ConstructorParameters<typeof Electron.Tray>) {
    super();
    requireReady('Tray');
    this.setImage(image);
    menus.icon = this;
  }

  setImage(image: Electron.NativeImage | string): void {
    record.tray.image = nameOfImage(image);
    record.trayImages.push(record.tray.image);
  }

  setTitle(title: string): void {
    if (process.platform !== 'darwin') throw new Error('tray.setTitle is not a function');
    record.tray.title = title;
  }

  setToolTip(toolTip: string): void {
    record.tray.toolTip = toolTip;
  }

  setContextMenu(menu: Menu): void {
    if (this.#isDestroyed) throw new Error('Tray is destroyed');
    menus.tray = menu;
    record.tray.menusSet += 1;
  }

  destroy(): void {
    this.#isDestroyed = true;
  }

  isDestroyed = () => this.#isDestroyed;
}
